"""Times `select_state` on Stock Trading among noise features, on one thread."""

import argparse
import resource
import time

import numpy as np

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
    return before, actions, rewards, after


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--thousands", type=int, default=1000, help="of steps")
    parser.add_argument("--features", type=int, default=200)
    arguments = parser.parse_args()
    log = stock_log(arguments.thousands * MARKETS, arguments.features, np.random.default_rng(0))
    wall, start = time.perf_counter(), time.process_time()
    transitions = fsee.Transitions(*log)
    encoded = time.process_time()
    state = fsee.select_state(transitions)
    print(f"{transitions}: kept {state.selected_features}")
    print(
        f"{time.process_time() - start:.1f} s of processor time ({encoded - start:.1f} s to "
        f"encode), {time.perf_counter() - wall:.1f} s in all, peak "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f} GB with the inputs"
    )


if __name__ == "__main__":
    main()
