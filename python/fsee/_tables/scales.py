"""The scale on which a real target is fitted, and what keeps a few values from ruling a fit."""

import warnings
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.dataset import Dataset, Target
from fsee._phrases import counted, listed
from fsee._tables.examples import Examples
from fsee._tables.weights import Floats

Loss = Literal["auto", "squared", "poisson", "tweedie"]
POWERS = {"squared": 0.0, "poisson": 1.0, "tweedie": 1.5}
"""The power of the mean to which each loss takes the variance to be proportional."""

_MANY_ZEROS = 0.05
_SKEWED = 1.1
"""The log scale is tried on a positive target whose mean is this many times its median."""
_FEW_WILD, _WILD_SHARE, _WILD_GAP = 9, 0.02, 5
"""Up to so many targets, or such a share, are wild if this many times as far out as the next."""
_LARGE_AMOUNTS = 0.9
"""Amounts that are mostly zero are capped at this quantile of the rest while terms are picked."""
_FEW_COUNTS = 1000
_FEWEST_EXPLAINED = 3


def powers_to_try(values: Floats, loss: Loss, name: str) -> list[float]:
    """The usual scale for such values, and then any that held-out rows may prefer."""
    is_amount = values.min() >= 0 and values.max() > 0
    if loss != "auto":
        if loss != "squared" and not is_amount:
            raise ValueError(f"loss={loss!r} needs {name!r} to be 0 or more, and not always 0.")
        return [POWERS[loss]]
    positive = values[values > 0]
    if not is_amount or positive.min() == positive.max():
        return [POWERS["squared"]]
    if len(positive) <= (1 - _MANY_ZEROS) * len(values):
        is_count = not (positive % 1).any() and np.median(positive) < _FEW_COUNTS
        return [POWERS["poisson" if is_count else "tweedie"], POWERS["squared"]]
    is_skewed = values.mean() > _SKEWED * np.median(values)
    return [POWERS["squared"], POWERS["poisson"]][: 1 + is_skewed]


def tamed(examples: Examples, data: Dataset, loss: Loss) -> Examples:
    """Sets the scales to try, and draws in extreme values unless the columns explain them."""
    values, name = examples.values, data.target.column.name
    for sign in (1, -1) if loss != "squared" else ():
        wild, bound = _beyond_a_gap(sign * values)
        if wild.any() and not _is_explained(wild, data):
            rows = listed((np.flatnonzero(data.target.present)[wild] + 1).tolist(), 5, str)
            warnings.warn(
                f"{name!r} is far beyond its other values in {counted(int(wild.sum()), 'row')} "
                f"({rows}), as at {values[wild][0]:.12g}. The fit and its score take "
                f"{sign * bound:.12g} there.",
                stacklevel=5,
            )
            values = np.where(wild, sign * bound, values)
    powers = powers_to_try(values, loss, name)
    examples = replace(examples, values=values, power=powers[0], rival_powers=tuple(powers[1:]))
    if powers[0] != POWERS["tweedie"]:
        return examples
    paid = np.flatnonzero(values > 0)
    cap = np.quantile(values[paid], _LARGE_AMOUNTS)
    if _is_explained(values[paid] > cap, data.take(paid, refits=False)):
        return examples
    return replace(examples, values=np.minimum(values, cap), uncapped=values)


def _beyond_a_gap(values: Floats) -> tuple[NDArray[np.bool_], float]:
    """Marks the few highest values that stand apart from the rest, and gives the next highest."""
    usual = np.median(values)
    # Where most rows have one value, such as no claim, the others are judged among themselves.
    some = values[values > usual] if np.mean(values == usual) > 0.5 else values
    most = min(max(_FEW_WILD, int(_WILD_SHARE * len(some))), len(some) // 10)
    if not most:
        return np.zeros(len(values), bool), np.inf
    top, middle = np.sort(some)[::-1][: most + 1], np.median(some)
    reach = np.maximum(top[1:], middle + some[some <= top[-1]].std()) - middle
    gaps = np.flatnonzero((top[:-1] - middle > _WILD_GAP * reach) & (top[1:] > middle))
    bound = float(top[gaps[-1] + 1] if len(gaps) else top[0])
    return values > bound, bound


def _is_explained(marked: NDArray[np.bool_], data: Dataset) -> bool:
    if marked.sum() < _FEWEST_EXPLAINED or marked.all():
        return False
    return _core.any_predicts(data.table, Target.of(marked, len(marked)).core(), data.usable)
