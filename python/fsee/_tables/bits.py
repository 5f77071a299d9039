"""Codes as the bits that a Tsetlin machine reads."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.schema import Schema, TableCodes
from fsee._saved import saved_as


@saved_as("BitLayout")
@dataclass(frozen=True, eq=False)
class BitLayout:
    """Bit i is set when the code in column `columns[i]` is from `lows[i]` to `highs[i]`."""

    columns: NDArray[np.int32]
    lows: NDArray[np.uint16]
    highs: NDArray[np.uint16]

    @classmethod
    def fit(cls, schema: Schema, codes: TableCodes) -> Self:
        usable = [
            (index, each.levels, each.kind == "category", bool(each.edges), each.has_missing)
            for index, each in enumerate(schema.columns)
            if not each.identifier  # which could only be learned by heart
        ]
        if not (layout := cls(*_core.choose_bits(usable, codes))):
            raise ValueError(
                "Every column is constant or an identifier in the first rows given to partial_fit, "
                "which fix the bins; start with more rows."
            )
        return layout

    @classmethod
    def placeholder(cls) -> Self:
        """One bit that is never set, for a machine that has nothing to read."""
        return cls(np.zeros(1, np.int32), np.full(1, 2, np.uint16), np.zeros(1, np.uint16))

    def __len__(self) -> int:
        return len(self.columns)

    def samples(self, codes: TableCodes, threads: int = 1) -> _core.Samples:
        return _core.Samples(codes, self.columns, self.lows, self.highs, threads)
