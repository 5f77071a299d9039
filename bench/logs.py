"""Times `select_state` with its verdict, from the user's own arrays or frame, on one thread."""

import argparse
import resource
import time
from functools import partial

import numpy as np
import pandas as pd
from decisions import PROBLEMS, World, log_of

import fsee

SECTORS, MARKETS = 3, 1000


def stock_log(steps, features, rng):
    """Many markets run side by side. Each sector has an owned flag, then two stocks."""
    before, after = (rng.integers(2, size=(steps, features), dtype=np.uint8) for _ in range(2))
    actions, rewards = rng.integers(2 * SECTORS + 1, size=steps), np.empty(steps)
    state = rng.integers(2, size=(MARKETS, SECTORS, 3))
    for start in range(0, steps, MARKETS):
        rows = slice(start, start + MARKETS)
        before[rows, : 3 * SECTORS] = state.reshape(MARKETS, -1)
        owned, rising = state[..., 0], state[..., 1:]
        rewards[rows] = (owned[..., None] * (2 * rising - 1)).sum(axis=(1, 2))
        trades = actions[rows, None] - np.arange(SECTORS)
        owned[trades == 0], owned[trades == SECTORS] = 1, 0
        rising[:] = rng.random(rising.shape) < 0.1 + 0.8 * rising.mean(axis=2, keepdims=True)
        after[rows, : 3 * SECTORS] = state.reshape(MARKETS, -1)
    after[:-MARKETS] = before[MARKETS:]
    return before, actions, rewards, after


def report(name, read):
    start = time.perf_counter()
    log = read()
    state = fsee.select_state(log, n_jobs=1)
    print(
        f"{name}: {len(log):,} steps, {time.perf_counter() - start:.1f} s, peak "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f} GB in all; "
        f"{state.verdict}, kept {state.selected_features}",
        flush=True,
    )


def problems():
    for name, problem in PROBLEMS.items():
        world = World(problem)
        table = world.log(40_000 * 1000 // len(world.log(1000, 0)), 0)
        report(name, partial(log_of, table))
    arrays = stock_log(40_000, 20, np.random.default_rng(0))
    report("Stock Trading", partial(fsee.Transitions, *arrays))


def lengths():
    """Six of ten real features matter: five push the sixth, which the action must hold at 0."""
    for length in (10, 100, 1000, 40_000):
        rng = np.random.default_rng(0)
        taken = rng.integers(3, size=(length, 40_000 // length))
        states = 0.5 * rng.normal(size=(length + 1, taken.shape[1], 10))
        for step, own in enumerate(taken):
            states[step + 1] += 0.8 * states[step]
            states[step + 1, :, 0] += 0.4 * (own - 1) + 0.2 * states[step, :, 1:6].sum(axis=1)
        read = partial(fsee.Transitions, states[:-1], taken, -abs(states[:-1, :, 0]), states[1:])
        report(f"Episodes of {length:,}", read)


def discrete():
    arrays = stock_log(1_000_000, 200, np.random.default_rng(0))
    report("Stock Trading", partial(fsee.Transitions, *arrays))


def real():
    table = World(PROBLEMS["heating"]).log(41_667, 0)
    noise = np.random.default_rng(0).standard_normal((194, len(table)), np.float32)
    columns = {**table, **{f"other {i}": column for i, column in enumerate(noise)}}
    report("Heating", partial(log_of, pd.DataFrame(columns, copy=False)))


def actions():
    """An action is an offer with a worth of its own, and a pull on the customer's mood."""
    for count in (20, 200, 2000):
        rng = np.random.default_rng(0)
        taken, (worth, pull) = rng.integers(count, size=(20, 2000)), rng.normal(size=(2, count))
        moods = rng.normal(size=(21, 2000, 5))
        for step, own in enumerate(taken):
            moods[step + 1, :, 0] += 0.7 * moods[step, :, 0] + pull[own]
        rewards = moods[:-1, :, 0] + worth[taken] + rng.normal(size=taken.shape)
        for kind, states in (("real", moods), ("discrete", np.digitize(moods, [-1, 0, 1]))):
            read = partial(fsee.Transitions, states[:-1], taken, rewards, states[1:])
            report(f"{count} actions, {kind}", read)


def main():
    parts = {part.__name__: part for part in (problems, lengths, discrete, real, actions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
