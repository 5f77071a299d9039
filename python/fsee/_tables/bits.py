"""Turns a table's codes into the bits that a Tsetlin machine reads."""

import warnings
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.column import Column
from fsee._encode.schema import Schema, TableCodes
from fsee._read.cells import FEW_INTEGERS
from fsee._read.sources import Source
from fsee._saved import saved_as

FINE_BINS = 250
"""How many quantile bins supply the candidate cuts of a real column. Their codes fit in a byte."""

RowChoice = NDArray[np.bool_] | slice


@saved_as("BitLayout")
@dataclass(frozen=True, eq=False)
class BitLayout:
    """Bit i is set when the code in column `columns[i]` is from `lows[i]` to `highs[i]`."""

    columns: NDArray[np.int32]
    lows: NDArray[np.uint16]
    highs: NDArray[np.uint16]

    def __post_init__(self) -> None:
        if not self.columns.shape == self.lows.shape == self.highs.shape:
            raise ValueError("Each bit needs a column and a range of codes.")

    @classmethod
    def fit(
        cls, schema: Schema, codes: TableCodes, rows: _core.Examples | None = None, seed: int = 0
    ) -> Self:
        """Chooses the bits: one per category, and per bin edge or per cut learned from `rows`."""
        usable = [
            (index, each.levels, each.kind == "category", bool(each.edges), each.has_missing)
            for index, each in enumerate(schema.columns)
            if not each.identifier  # an identifier could only be memorised
        ]
        if layout := cls(*_core.choose_bits(usable, codes, rows, seed)):
            return layout
        return cls(np.zeros(1, np.int32), np.full(1, 2, np.uint16), np.zeros(1, np.uint16))

    @property
    def is_placeholder(self) -> bool:
        """Whether the layout is one bit that is never set, for a machine with nothing to read."""
        return bool(self.lows[0] > self.highs[0])

    def take(self, bits: list[int]) -> Self:
        return type(self)(self.columns[bits], self.lows[bits], self.highs[bits])

    def with_used_edges(self, schema: Schema) -> tuple[Schema, Self]:
        """Drops the bin edges that no bit uses. Returns the new schema, and this layout recoded."""
        columns, lows, highs = list(schema.columns), self.lows.copy(), self.highs.copy()
        starts = np.searchsorted(self.columns, np.arange(len(columns) + 1)).tolist()
        for index, column in enumerate(columns):
            is_fine = column.edges and (column.binned or column.levels > FEW_INTEGERS)
            if not is_fine or self.is_placeholder:
                continue
            bits = slice(starts[index], starts[index + 1])
            cuts = [code for code in lows[bits].tolist() if code < column.levels]
            edges = [column.edges[code - 1] for code in cuts or [column.levels // 2]]
            columns[index] = replace(column, values=(), edges=tuple(edges))
            is_missing = lows[bits] == column.levels
            highs[bits] = len(edges) + is_missing
            lows[bits] = np.where(is_missing, highs[bits], np.arange(len(is_missing)) + 1)
        return replace(schema, columns=tuple(columns)), type(self)(self.columns, lows, highs)

    def __len__(self) -> int:
        return len(self.columns)

    def samples(self, codes: TableCodes, threads: int = 1) -> _core.Samples:
        return _core.Samples(codes, self.columns, self.lows, self.highs, threads)

    def read(
        self, schema: Schema, source: Source, threads: int, rows: RowChoice = slice(None)
    ) -> _core.Samples:
        """Encodes a table with the training `schema`, and returns its rows as input bits."""
        read = np.unique(self.columns).tolist()
        codes = schema.encode(source, threads, read)[rows]
        for index in unseen_blanks(schema, source, codes, read):
            warn_of_blanks(schema.columns[index], "count as its lowest value")
        return self.samples(codes, threads)


def unseen_blanks(schema: Schema, source: Source, codes: TableCodes, read: list[int]) -> list[int]:
    """The ordered columns among `read` that have a blank, though they had none in training."""
    if source.small is not None:
        return []
    columns = ((index, schema.columns[index]) for index in read)
    return [i for i, c in columns if c.kind != "category" and codes[:, i].max() == c.arity > 1]


def warn_of_blanks(column: Column, fate: str) -> None:
    warnings.warn(
        f"Column {column.name!r} has missing or unknown values that training never saw, so they "
        f"{fate}.",
        stacklevel=6,
    )
