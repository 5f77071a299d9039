"""Checks the weights of a table's rows, and turns them into repeats of those rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._encode.dataset import Target

Floats = NDArray[np.float64]

_LEAST_WEIGHT = 1e-30
"""Rows lighter than this share of the heaviest get weight 0, as their squares would underflow."""


def row_weights(given: Any, target: Target) -> Floats:
    """The weight of each row that has a target; all 1 if none is `given`."""
    if given is None:
        return np.ones(len(target.codes))
    weights = checked_weights("sample_weight", given)
    if weights.ndim and weights.shape != target.present.shape:
        raise ValueError(
            f"sample_weight has the shape {weights.shape}, but X has {len(target.present):,} rows."
        )
    weights = np.broadcast_to(weights, target.present.shape)[target.rows]
    if not weights.any():
        raise ValueError("sample_weight must have at least one weight that is not zero.")
    return np.where(weights < weights.max() * _LEAST_WEIGHT, 0, weights)


def checked_weights(name: str, given: Any) -> Floats:
    try:
        weights = np.asarray(given, float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold numbers.") from None
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError(f"{name} must hold finite numbers that are not negative.")
    return weights


def repeats(weights: Floats, most: int) -> NDArray[np.uint32]:
    """Row numbers, each as often as its whole weight, or else in proportion and `most` in all."""
    if weights.max() > most or weights.sum() > most or (weights % 1).any():
        totals = np.cumsum(weights / weights.max())
        weights = np.diff(np.rint(totals * (most / totals[-1])), prepend=0)
    return np.repeat(np.arange(len(weights), dtype=np.uint32), weights.astype(np.intp))
