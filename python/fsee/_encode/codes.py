"""Validates arrays of integer codes, and builds the C++ core's `Table` from them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fsee import _core
from fsee._read.sources import row_chunks
from fsee._threads import on_rows

Codes = NDArray[np.uint16]

_LONG_ROW = 2048


def checked(
    name: str, given: ArrayLike, ndim: int, values: int = _core.MAX_ARITY
) -> NDArray[np.integer]:
    """`given` as an array, uncopied. Raises unless it holds only codes below `values`."""
    array = np.asarray(given)
    if array.ndim != ndim:
        raise ValueError(f"{name} must have {ndim} dimensions, not {array.ndim}.")
    if array.dtype.kind not in "iub":
        raise TypeError(f"{name} must hold integer codes, not {array.dtype} values.")
    if array.size and (array.min() < 0 or int(array.max()) >= values):
        place = tuple(np.argwhere((array < 0) | (array > values - 1))[0].tolist())
        raise ValueError(
            f"{name}{list(place)} is {array[place]}, but codes run from 0 to {values - 1:,}."
        )
    return array


def as_codes(array: ArrayLike) -> Codes:
    return np.ascontiguousarray(array, np.uint16)


def require_entries(codes: NDArray[np.integer]) -> None:
    row_chunks(*codes.shape)  # called only to raise if the table exceeds the size limits
    if codes.size == 0:
        raise ValueError(f"X has no {'columns' if len(codes) else 'rows'}.")


def highest_codes(codes: NDArray[np.integer], threads: int) -> NDArray[np.integer]:
    return np.asarray(np.max(on_rows(_column_maxima, codes, threads), axis=0))


def _column_maxima(rows: NDArray[np.integer]) -> NDArray[np.integer]:
    """NumPy takes one row at a time, so short rows are first laid side by side."""
    abreast, width = _LONG_ROW // max(1, rows.shape[1]), rows.shape[1]
    if rows.flags.c_contiguous and 1 < abreast < len(rows):
        whole = len(rows) // abreast * abreast
        maxima = rows[:whole].reshape(-1, abreast * width).max(axis=0)
        rows = np.concatenate([maxima.reshape(abreast, width), rows[whole:]])
    return np.asarray(rows.max(axis=0))


def genotype_table(
    packed: NDArray[np.uint8], people: int, kept: NDArray[np.uint32], threads: int
) -> _core.Table:
    """A picklable wrapper of `_core.genotype_table`, so that worker processes can call it."""
    return _core.genotype_table(packed, people, kept, threads)


def table_of(codes: NDArray[np.integer], threads: int = 1) -> _core.Table:
    """The core's table for checked codes. A feature's arity is its highest code plus one."""
    require_entries(codes)
    table = _core.Table((highest_codes(codes, threads).astype(int) + 1).tolist())
    table.reserve(len(codes))
    for rows in row_chunks(*codes.shape):
        table.append(as_codes(codes[rows]))
    return table
