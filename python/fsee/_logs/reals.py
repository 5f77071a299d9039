"""The original real values of a log's binned columns."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee._encode.codes import checked
from fsee._encode.schema import Schema
from fsee._read.sources import Source
from fsee._saved import saved_as

Rows = NDArray[np.int64]

MOST_COPIED = 20_000_000
"""Arrays of up to this many numbers are copied, so that the user may overwrite the originals."""


@saved_as("RealValues")
@dataclass(frozen=True, eq=False)
class RealValues:
    """Real values by feature. Step i has its state in `now` at `rows[i]`, and its next state in
    `then` at `next_rows[i]`. `then` is empty if `now` holds both.
    """

    now: dict[int, NDArray[Any]]
    then: dict[int, NDArray[Any]]
    rows: Rows
    next_rows: Rows

    def __post_init__(self) -> None:
        if (self.then or self.now).keys() != self.now.keys():
            raise ValueError("The next states have other real values than the states.")
        for columns, rows in ((self.now, self.rows), (self.then or self.now, self.next_rows)):
            if any(part.ndim != 1 or part.dtype.kind not in "iuf" for part in columns.values()):
                raise ValueError("Real values must be columns of numbers.")
            checked("rows", rows, 1, min(map(len, columns.values()), default=2**62))

    @classmethod
    def of_table(cls, schema: Schema, table: Source, rows: Rows, next_rows: Rows) -> Self | None:
        now = _numbers(schema, table)
        return cls(now, {}, rows, next_rows) if now else None

    @classmethod
    def of_pair(cls, schema: Schema, before: Source, after: Source) -> Self | None:
        now, rows = _numbers(schema, before), np.arange(before.rows, dtype=np.int64)
        return cls(now, _numbers(schema, after), rows, rows) if now else None

    def without(self, features: Collection[int]) -> Self | None:
        now, then = (
            {f: values for f, values in side.items() if f not in features}
            for side in (self.now, self.then)
        )
        return replace(self, now=now, then=then) if now else None

    def at(self, feature: int, rows: Rows, next_of: Rows) -> NDArray[np.float64]:
        """A feature's values in the states of steps `rows`, then the next states of `next_of`."""
        later = (self.then or self.now)[feature][self.next_rows[next_of]]
        return np.concatenate([self.now[feature][self.rows[rows]], later], dtype=np.float64)


def _numbers(schema: Schema, source: Source) -> dict[int, NDArray[Any]]:
    binned = [index for index, column in enumerate(schema.columns) if column.binned]
    copy = len(binned) * source.rows <= MOST_COPIED or None
    return {index: np.array(source.column(index).numbers, copy=copy) for index in binned}
