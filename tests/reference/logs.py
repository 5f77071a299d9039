"""Small logs of decisions whose best policy is known."""

import numpy as np
import pandas as pd

import fsee


def transitions(table, **roles):
    """Each row is an episode, unless the table has an `episode` or that role is given."""
    table = pd.DataFrame(table)
    if "episode" not in table and "episode" not in roles:
        table = table.assign(episode=range(len(table)))
    roles = {"action": "action", "reward": "reward", "episode": "episode"} | roles
    return fsee.Transitions.from_steps(table, **roles)


def learned(table, **roles):
    return fsee.select_state(transitions(table, **roles))


def says(result, text):
    return any(text in line for line in (*result.explain().notes, *result.explain().warnings))


def covers(gain, truth):
    return gain.low <= truth <= gain.high


def trial(rows=4000, seed=0, effect=lambda table: 0.5):
    """A fair coin picks action 1, which adds `effect` to a reward that follows `x`."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["x", "y", "z"])
    table["action"] = rng.integers(2, size=rows)
    return table.assign(reward=table["x"] + table["action"] * effect(table) + rng.normal(size=rows))
