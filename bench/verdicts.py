"""True returns of policies from logs beside boosted fitted Q, and how often verdicts hold."""

import argparse
from collections import Counter

import numpy as np
from decisions import PROBLEMS, World, log_of
from peers.policies import boosted_fitted_q

import fsee

PEER_LAGS = 2
KINDS = {
    "Room to improve": {},
    "Skilled, 3% random": {"skilled": True, "explore": 0.03},
    "Actions do nothing": {"inert": True},
    "No random actions": {"explore": 0},
}


def learned(world, episodes, seed):
    state = fsee.select_state(log_of(world.log(episodes, seed)))
    return state, world.true_return(lambda table, history: state.act_many(table, history=history))


def peer(world, episodes, seed):
    log = world.log(episodes, seed)
    columns = [name for name in log if name not in ("action", "episode", "reward", "done")]
    return boosted_fitted_q(log, columns, world.problem.horizon, PEER_LAGS)


def returns(episodes, seeds):
    print("| Problem | Logging | Boosted fitted Q | fsee | Exact state | Approved |")
    for name, problem in PROBLEMS.items():
        world = World(problem)
        states, ours = zip(*(learned(world, episodes, s) for s in range(seeds)), strict=True)
        peers = (peer(world, episodes, seed) for seed in range(seeds))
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
                # The interval of a policy that was set aside cannot be put to the test.
                gain, true = None if state.follows_logger else state.gain, earned - logged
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
