"""Value iteration on explicit transition matrices."""

import numpy as np


def action_values(moves, rewards, values, discount):
    """`moves[a, s, t]` may sum to less than 1, where episodes end."""
    return rewards + discount * moves @ values


def iterate(moves, rewards, discount, steps):
    values = np.zeros(moves.shape[1])
    for _ in range(steps):
        values = action_values(moves, rewards, values, discount).max(axis=0)
    return values
