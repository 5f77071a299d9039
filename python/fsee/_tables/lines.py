"""The columns that may have lines beside the rules, and what a fitted line adds to a score."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from fsee._encode.dataset import Dataset
from fsee._tables.weights import Floats

_SHARES = (0.005, *(eighth / 8 for eighth in range(1, 8)), 0.995)
_SAMPLED_ROWS = 20_000

LineColumn = tuple[int, Floats, list[float]]
"""A column's index, its value in each row, and the ends and knots of its lines."""


class Ramp(NamedTuple):
    """Adds `points` to a class for each unit from `low` to a value, but not past `high`."""

    column: int
    label: int
    low: float
    high: float
    mean: float
    """What a blank counts as."""
    points: float

    def added(self, values: Floats) -> Floats:
        clipped = np.minimum(np.maximum(values, self.low), self.high)
        return self.points * (np.where(np.isnan(values), self.mean, clipped) - self.low)


def add_lines(sums: Floats, lines: Iterable[Ramp], values_of: Callable[[int], Floats]) -> Floats:
    for line in lines:
        sums[:, line.label] += line.added(values_of(line.column))
    return sums


def line_columns(data: Dataset) -> dict[int, LineColumn]:
    found = {}
    for index in data.usable:
        column = data.schema.columns[index]
        if column.kind == "ordered" and column.content == "number" and column.levels > 2:
            values = np.ascontiguousarray(
                data.source.column(index).numbers[data.target.rows], float
            )
            if len(knots := _knots(values)) > 1:
                found[index] = index, values, knots
    return found


def _knots(values: Floats) -> list[float]:
    """The ends of the range seen, the eighths, and where any far tail starts, in few digits."""
    some = values[:: len(values) // _SAMPLED_ROWS + 1]
    if not len(some := np.sort(some[~np.isnan(some)])):
        return []
    low, *eighths, high = some[np.rint(np.multiply(_SHARES, len(some) - 1)).astype(int)].tolist()
    least, most, reach = float(np.nanmin(values)), float(np.nanmax(values)), high - low
    low = least if low - least <= reach or not reach else low
    high = most if most - high <= reach or not reach else high
    if not 1e-100 < high - low <= most - least < 1e100:
        return []
    digits = 3 - math.floor(math.log10(min(high - low, eighths[-1] - eighths[0] or math.inf)))
    return sorted({round(knot, digits) for knot in (least, low, *eighths, high, most)})
