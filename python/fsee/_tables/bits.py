"""Codes as the bits that a Tsetlin machine reads."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.column import Column
from fsee._encode.schema import Schema, TableCodes
from fsee._saved import saved_as

MAX_CATEGORY_BITS = 256
"""Only this many of a column's categories, the commonest, get a bit."""


@saved_as("BitLayout")
@dataclass(frozen=True, eq=False)
class BitLayout:
    """Bit i is set when the code in column `columns[i]` is from `lows[i]` to `highs[i]`."""

    columns: NDArray[np.int32]
    lows: NDArray[np.uint16]
    highs: NDArray[np.uint16]

    @classmethod
    def fit(cls, schema: Schema, codes: TableCodes) -> Self:
        bits = [
            (index, low, high)
            for index, column in enumerate(schema.columns)
            for low, high in _ranges(column, codes[:, index])
        ]
        if not bits:
            raise ValueError(
                "Every column is constant or an identifier in the first rows given to partial_fit, "
                "which fix the bins; start with more rows."
            )
        columns, lows, highs = np.array(bits).T
        return cls(columns.astype(np.int32), lows.astype(np.uint16), highs.astype(np.uint16))

    @classmethod
    def placeholder(cls) -> Self:
        """One bit that is never set, for a machine that has nothing to read."""
        return cls(np.zeros(1, np.int32), np.full(1, 2, np.uint16), np.zeros(1, np.uint16))

    def __len__(self) -> int:
        return len(self.columns)

    def samples(self, codes: TableCodes, threads: int = 1) -> _core.Samples:
        samples = _core.Samples(len(self))
        samples.append_codes(codes, self.columns, self.lows, self.highs, threads)
        return samples


def _ranges(column: Column, codes: NDArray[Any]) -> list[tuple[int, int]]:
    """Thermometer bits for ordered values, one-hot bits for categories, and a bit for missing."""
    if column.identifier or column.arity == 1:  # an identifier could only be learned by heart
        return []
    levels = column.levels
    chosen = list(range(levels))
    if levels > MAX_CATEGORY_BITS and not column.edges:
        counts = np.bincount(codes, minlength=levels)[:levels]
        chosen = sorted(np.argsort(-counts, kind="stable")[:MAX_CATEGORY_BITS].tolist())
    if column.kind == "category":
        ranges = [(code, code) for code in chosen]
    else:
        ranges = [(code, levels - 1) for code in chosen if code]
    return ranges + [(levels, levels)] * column.has_missing
