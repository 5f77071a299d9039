"""Compares several agents' rewards on one MDP, over many seeds, with the optimal policy's."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._experiments.outcome import Outcome
from fsee._jobs import run_jobs
from fsee._mdp.mdp import FactoredMDP
from fsee._mdp.solution import solve
from fsee._report.plots.curves import mean_and_margin, plot_comparison

Rewards = NDArray[np.float64]
Trial = Callable[[int, int, int], Rewards]  # (steps, agent seed, environment seed)


def compare(
    name: str,
    reward_label: str,
    mdp: FactoredMDP,
    trials: Mapping[str, Trial],
    runs: int,
    steps: int,
    seed: int,
    **where: Any,
) -> Outcome:
    """Runs each agent on the same `runs` seeds. `where` holds `run_jobs` options, like `cache`."""
    best_gain, best_total = solve(mdp).gain or 0.0, solve(mdp, horizon=steps).value(mdp.start)
    seeds = [child.generate_state(2).tolist() for child in np.random.SeedSequence(seed).spawn(runs)]
    jobs = [partial(trial, steps, *pair) for trial in trials.values() for pair in seeds]
    finished = np.reshape(run_jobs(jobs, verbose=True, **where), (-1, runs, steps))
    rewards = dict(zip(trials, finished, strict=True))

    agents, table = {}, [("", f"Total over {steps:,} steps", "A step, in the last quarter")]
    for agent, by_run in rewards.items():
        total, margin = map(float, mean_and_margin(by_run.sum(axis=1)))
        late = float(by_run[:, steps * 3 // 4 :].mean())
        agents[agent] = {"total_reward": total, "margin": margin, "late_reward": late}
        table.append((agent, f"{total:,.1f} +/- {margin:,.1f}", f"{late:.4f}"))
    table.append(("Exact optimum", f"{best_total:,.1f}", f"{best_gain:.4f}"))
    best = {"best_gain": best_gain, "best_total": best_total}
    title = f"{name}: mean of {runs} runs, with 95% confidence bands"
    figure = plot_comparison(title, rewards, reward_label, **best)
    return Outcome(title, {"runs": runs, "steps": steps, "agents": agents, **best}, table, figure)
