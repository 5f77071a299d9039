"""True returns of policies from logs beside boosted fitted Q, and how often verdicts hold."""

import argparse
from collections import Counter

import numpy as np
import pandas as pd
from decisions import PROBLEMS, World, log_of
from sklearn.ensemble import HistGradientBoostingRegressor

import fsee

MAX_LAG = 2
KINDS = {
    "Room to improve": {},
    "Skilled, 3% random": {"skilled": True, "explore": 0.03},
    "Actions do nothing": {"inert": True},
    "No random actions": {"explore": 0},
}


def learned(world, episodes, seed):
    state = fsee.select_state(log_of(world.log(episodes, seed)), max_lag=MAX_LAG)
    return state, world.true_return(lambda table, history: state.act_many(table, history=history))


def boosted_fitted_q(log, problem):
    """On every column and the last actions, with a model for each number of steps left."""
    log = log.sort_values("episode", kind="stable")
    columns = [name for name in log if name not in ("action", "episode", "reward", "done")]
    earlier = [log.groupby("episode")["action"].shift(lag) for lag in range(1, MAX_LAG + 1)]
    labels = {name: sorted(set(log[name])) for name in columns if log[name].dtype.kind == "O"}

    def features(table, actions):
        coded = {name: pd.Categorical(table[name], own).codes for name, own in labels.items()}
        return np.column_stack([table[columns].assign(**coded), *actions[: problem.horizon - 1]])

    def values(model, X):
        each = (np.column_stack([X, np.full(len(X), a)]) for a in range(problem.actions))
        return np.array(list(map(model.predict, each)))

    X, goes_on = features(log, earlier), log["episode"].duplicated(keep="last").to_numpy()
    known, later, models = goes_on | log["done"].to_numpy(), np.zeros(len(log)), []
    for _ in range(problem.horizon):
        targets = log["reward"].to_numpy() + goes_on * np.roll(later, -1)
        model = HistGradientBoostingRegressor(random_state=0)
        models.insert(0, model.fit(np.column_stack([X, log["action"]])[known], targets[known]))
        later = values(model, X).max(axis=0)

    def policy(table, history):
        actions = [step["action"] for step in history[::-1]] + [np.full(len(table), np.nan)] * 2
        return values(models[len(history)], features(table, actions[:MAX_LAG])).argmax(axis=0)

    return policy


def returns(episodes, seeds):
    print("| Problem | Logging | Boosted fitted Q | fsee | Exact state | Approved |")
    for name, problem in PROBLEMS.items():
        world = World(problem)
        states, ours = zip(*(learned(world, episodes, s) for s in range(seeds)), strict=True)
        peers = (boosted_fitted_q(world.log(episodes, seed), problem) for seed in range(seeds))
        means = world.true_return(), np.mean(list(map(world.true_return, peers))), np.mean(ours)
        kept = ({item.feature for item in s.explain().evidence if item.kept} for s in states)
        exact = sum(found == problem.state for found in kept)
        approved = sum(state.verdict == "better" for state in states)
        figures = " | ".join(f"{mean:.3g}" for mean in means)
        print(f"| {name} | {figures} | {exact} of {seeds} | {approved} of {seeds} |", flush=True)


def coverage(episodes, seeds):
    print("| Log | Logs | Intervals | Cover | True gains | Approved | Wrongly approved |")
    for kind, settings in KINDS.items():
        tally = Counter()
        for problem in PROBLEMS.values():
            logged = (world := World(problem, **settings)).true_return()
            for seed in range(seeds):
                state, earned = learned(world, episodes, seed)
                gain, true = state.gain, earned - logged
                better = state.verdict == "better"
                tally.update(logs=1, intervals=int(gain is not None))
                tally.update(cover=int(gain is not None and gain.low <= true <= gain.high))
                tally.update(gains=int(true > 0), approved=int(better))
                tally.update(wrong=int(better and true <= 0))
        print(f"| {kind} | {' | '.join(map(str, tally.values()))} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["returns", "coverage"])
    parser.add_argument("--episodes", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    {"returns": returns, "coverage": coverage}[arguments.part](arguments.episodes, arguments.seeds)


if __name__ == "__main__":
    main()
