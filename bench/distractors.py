"""The steps that agents need to reach 90% of optimal on Stock Trading among distractors.

A step's regret is exact: what its action gives up against the optimal policy's relative values.
A run has reached the goal when its mean regret over the last `WINDOW` steps is a tenth of the gain.
"""

import itertools
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np
from matplotlib.figure import Figure

import fsee
from fsee.agents import FSEE, AutoFSEE, MetRMax, QLearning
from fsee.envs import AddDistractors

COUNTS = (0, 10, 30, 100, 300)
WINDOW, MOST_STEPS, MOST_SECONDS = 100, 4000, 15
FIGURE = Path(__file__).parents[1] / "docs/images/distractors.png"
# Each agent's maker, its seeds, and whether it sees the reward's factors, as its paper assumes.
AGENTS = {
    "AutoFSEE": (AutoFSEE, 5, False),
    "AutoFSEE, select=False": (partial(AutoFSEE, select=False), 2, False),
    "FS-EE, passive": (partial(FSEE, exploration="passive", m=7, steps_per_k=250), 5, True),
    "Met-RMax": (partial(MetRMax, k=2, m=7), 3, True),
    "Q-learning": (QLearning, 3, False),
}


@dataclass(frozen=True)
class Run:
    steps: int
    stopped_by: str = ""  # empty if it reached the goal

    def __str__(self):
        return f"{self.stopped_by} at {self.steps}" if self.stopped_by else str(self.steps)


def relative_regrets(mdp):
    """Regret as a share of the gain, with an axis for each feature and a last for the action."""
    best = fsee.solve(mdp)
    regrets = np.zeros((*mdp.arities, mdp.n_actions))
    dynamics, rewards, _ = mdp._rules.tables()
    for *state, action in np.ndindex(regrets.shape):
        future = best.values
        for rules in dynamics:
            (chances,) = rows(rules, state, action)
            future = np.tensordot(chances, future, 1)
        value = sum(rows(rewards, state, action)) + future
        regrets[*state, action] = best.gain + best.values[*state] - value
    np.testing.assert_allclose(regrets.min(axis=-1), 0, atol=1e-6)
    return regrets / best.gain


def rows(rules, state, action):
    return [table[*(state[i] for i in scope)] for scope, table, taken in rules if action in taken]


def run(make, factored, count, seed, regrets):
    env = AddDistractors(gym.make("fsee/StockTrading-v0"), count, seed)
    agent = make(env.observation_space, env.action_space, seed=seed)
    observation, _ = env.reset(seed=seed)
    deadline, lost = time.process_time() + MOST_SECONDS, []
    for step in range(1, MOST_STEPS + 1):
        action = agent.act(observation)
        real = observation[0] if count else observation
        lost.append(regrets[*real.values(), action])
        following, reward, _, _, info = env.step(action)
        agent.observe(
            observation, action, info["reward_factors"] if factored else reward, following
        )
        observation = following
        if step >= WINDOW and np.mean(lost[-WINDOW:]) <= 0.1:
            return Run(step)
        if time.process_time() > deadline:
            break
    return Run(step, "step limit" if step == MOST_STEPS else "CPU limit")


def draw(results):
    figure = Figure(figsize=(8.5, 5), layout="constrained")
    axes = figure.subplots()
    top = 1.7 * MOST_STEPS
    axes.axhspan(1.15 * MOST_STEPS, 2.5 * MOST_STEPS, color="0.93")
    marks = {"step limit": "^", "CPU limit": "s"}
    for i, name in enumerate(AGENTS):
        places, colour, medians = np.arange(len(COUNTS)) + 0.13 * (i - 2), f"C{i}", []
        for x, count in zip(places, COUNTS, strict=True):
            runs = results[name, count]
            medians.append(np.median([np.inf if r.stopped_by else r.steps for r in runs]))
            for j, r in enumerate(runs):
                y = top * 1.16 ** (j - 1) if r.stopped_by else r.steps
                axes.plot(x, y, marks.get(r.stopped_by, "o"), color=colour, markersize=5)
        axes.plot(places, medians, color=colour, label=name)
    for cause, mark in marks.items():
        axes.plot([], [], mark, color="0.4", label=f"Stopped by the {cause}")
    ticks = [100, 200, 500, 1000, 2000, 4000]
    axes.set(yscale="log", ylim=(WINDOW, 2.5 * MOST_STEPS), xlabel="Distractors", ylabel="Steps")
    axes.set_yticks([*ticks, top], [*(f"{tick:,}" for tick in ticks), "Not\nreached"])
    axes.set_xticks(range(len(COUNTS)), COUNTS)
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title("Steps to 90% of optimal on Stock Trading (marks are runs, lines are medians)")
    figure.legend(loc="outside lower center", ncols=4, fontsize="small")
    figure.savefig(FIGURE, dpi=110)


def main():
    regrets = relative_regrets(gym.make("fsee/StockTrading-v0").unwrapped.mdp)
    results = {}
    for (name, (make, seeds, factored)), count in itertools.product(AGENTS.items(), COUNTS):
        runs = [run(make, factored, count, seed, regrets) for seed in range(seeds)]
        results[name, count] = runs
        print(f"{name}, {count} distractors: {', '.join(map(str, runs))}", flush=True)
    draw(results)


if __name__ == "__main__":
    main()
