"""Quantile bin edges, rounded to few digits, and the bin of each number."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._read.cells import plain


def quantile_edges(values: NDArray[Any], counts: NDArray[Any], bins: int) -> tuple[float, ...]:
    """Quantile edges (at least one) for two or more sorted `values` that occur `counts` times."""
    cuts = _core.quantile_cuts(counts.astype(np.int64, copy=False), bins)
    edges = [short_edge(values[first].item(), values[last + 1].item()) for first, last in cuts]
    # Two edges with no value between them would make an empty bin.
    _, distinct = np.unique(np.searchsorted(values, edges, "right"), return_index=True)
    return tuple(edges[i] for i in distinct)


def short_edge(low: float, high: float) -> float:
    """A bin edge with few digits: at least `low`, and under 90% of the way to `high`."""
    middle = (low + high) // 2 if isinstance(low, int) else low / 2 + high / 2
    coarsest = -min(300, math.floor(math.log10(max(abs(low), abs(high)))) + 1)
    for digits in range(coarsest, coarsest + 20):
        for edge in (round(middle, digits), round(low, digits)):
            if 0 <= edge - low < 0.9 * (high - low) and edge < high:
                return plain(edge)
    return plain(low)


def bin_codes(values: NDArray[Any], edges: ArrayLike) -> Codes:
    """Each value's bin, and for NaN the code after the last. A bin holds its upper edge."""
    cuts = np.asarray(edges)
    if values.dtype == np.float32 and cuts.dtype.kind == "f":
        # float32(0.1) exceeds the double 0.1, yet must fall in the bin whose upper edge is 0.1.
        near = cuts.clip(-1e38, 1e38).astype(np.float32)
        cuts = np.maximum.accumulate(np.where(near.astype(str).astype(float) == cuts, near, cuts))
    if values.dtype.kind == "u" and cuts.dtype.kind == "i" and (cuts >= 0).all():
        cuts = cuts.astype(np.uint64)  # NumPy would promote int64 with uint64 to float
    both = np.result_type(cuts, values)
    exact = both if both.kind in "iu" else np.float64  # floats would merge large integers
    return _core.bin_codes(values.astype(exact, copy=False), cuts.astype(exact), right=True)
