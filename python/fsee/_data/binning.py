"""Edges that split numbers into bins of like size. A bin holds its upper edge."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._data.cells import plain

_SLACK = 0.05
"""The share of a bin's rows that an edge may move past to become a shorter number."""


def quantile_edges(values: NDArray[Any], counts: NDArray[Any], bins: int) -> tuple[float, ...]:
    """At least one edge, for two or more ascending `values` that occur `counts` times.

    A value with a bin's worth of rows gets a bin of its own, and the others share what bins are
    left; where such values cut the others into many runs, that can make more than `bins`.
    """
    heavy = np.flatnonzero(counts * bins >= counts.sum())
    size = (counts.sum() - counts[heavy].sum()) / max(bins - len(heavy), 2)
    bounds = sorted({0, len(values), *heavy.tolist(), *(heavy + 1).tolist()})
    edges = [short_edge(values[i - 1].item(), values[i].item()) for i in bounds[1:-1]]
    for start, stop in pairwise(bounds):
        if stop - start > 1:
            parts = round(counts[start:stop].sum() / size)
            edges += _split(values[start:stop], counts[start:stop], parts)
    # Two edges with no value between them would make an empty bin.
    _, distinct = np.unique(np.searchsorted(values, edges, "right"), return_index=True)
    return tuple(edges[i] for i in distinct)


def _split(values: NDArray[Any], counts: NDArray[Any], parts: int) -> list[float]:
    below = np.cumsum(counts[:-1])
    size = counts.sum() / max(parts, 1)
    goals = size * np.arange(1, parts)
    nearest = np.searchsorted((below[:-1] + below[1:]) / 2, goals)
    first = np.minimum(nearest, np.searchsorted(below, goals - _SLACK * size))
    last = np.maximum(nearest, np.searchsorted(below, goals + _SLACK * size) - 1)
    return list(map(short_edge, values[first].tolist(), values[last + 1].tolist()))


def short_edge(low: float, high: float) -> float:
    """A number of few digits from `low` up to, and clearly short of, `high`."""
    middle = (low + high) // 2 if isinstance(low, int) else low / 2 + high / 2
    coarsest = -min(300, math.floor(math.log10(max(abs(low), abs(high)))) + 1)
    for digits in range(coarsest, coarsest + 20):
        for edge in (round(middle, digits), round(low, digits)):
            if 0 <= edge - low < 0.9 * (high - low) and edge < high:
                return plain(edge)
    return plain(low)
