"""The encoder of tables and logs: any table in, integer codes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee._data.cells import Cells
from fsee._data.codes import Codes, row_chunks
from fsee._data.column import FEW_INTEGERS, Column, Kind, fit_column
from fsee._data.sources import open_column, open_table
from fsee._settings import one_of, whole

MAX_BINS = 1024

TableCodes = NDArray[np.uint8] | NDArray[np.uint16]


@dataclass(frozen=True)
class TableSchema:
    """`fit` and `encode` also take `open_table(X)`, which saves converting X twice."""

    columns: tuple[Column, ...]
    named: bool = False
    """Whether the names are the user's own, so that later frames are matched by them."""

    @classmethod
    def fit(cls, X: Any, bins: int = 8, kinds: Mapping[str, Kind] | None = None) -> Self:
        """`kinds` overrides the kind of the columns that it names."""
        bins, kinds = whole("n_bins", bins, 2, MAX_BINS), kinds or {}
        source = open_table(X)
        names = source.names or [f"x{index}" for index in range(source.width)]
        for name, kind in kinds.items():
            if name not in names:
                raise ValueError(f"There is no column named {name!r}.")
            one_of(f"The kind of {name!r}", kind, "boolean", "category", "ordered")
        value_sets = [0] * source.width if source.small is None else _value_sets(source.small)
        alike: dict[int, Column] = {}  # columns with the same few values differ only in name
        columns = []
        for index, (name, values) in enumerate(zip(names, value_sets, strict=True)):
            if not values or name in kinds:
                columns.append(fit_column(name, source.read(index, name), bins, kinds.get(name)))
                continue
            if values not in alike:
                numbers = np.array([n for n in range(values.bit_length()) if values >> n & 1])
                cells = Cells(numbers, "boolean" if source.boolean else "number")
                alike[values] = fit_column(name, cells, bins)
            columns.append(Column(**{**vars(alike[values]), "name": name}))
        return cls(tuple(columns), named=source.names is not None)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def arities(self) -> list[int]:
        return [column.arity for column in self.columns]

    def encode(self, X: Any) -> TableCodes:
        """Codes as `Column` describes them. Do not write to them: they may be X's own memory."""
        source = open_table(X)
        places = self.places(source.names, source.width)
        codes: TableCodes
        if source.small is None:
            codes = np.empty((source.rows, source.width), self._dtype, order="F")
            pending = list(range(source.width))
        else:
            codes = source.small if isinstance(places, range) else source.small[:, places]
            pending = np.flatnonzero(codes.max(axis=0) >= self._own_codes).tolist()
            if pending:
                codes = codes.astype(self._dtype)
        for index in pending:
            column = self.columns[index]
            codes[:, index] = column.encode(source.read(places[index], column.name))
        return codes

    @cached_property
    def _dtype(self) -> np.dtype[Any]:
        return np.dtype(np.uint8 if max(self.arities) < 256 else np.uint16)

    @cached_property
    def _own_codes(self) -> NDArray[np.intp]:
        """For each column, the number below which a value is its own code."""
        return np.array(
            [
                len(column.values)
                if column.content in ("number", "boolean")
                and column.values == tuple(range(len(column.values)))
                else 0
                for column in self.columns
            ]
        )

    def places(self, names: Sequence[str] | None, width: int) -> Sequence[int]:
        """Where each of the schema's columns is in a table with these names and this width."""
        if self.named and names is not None and list(names) != self.names:
            places = {name: index for index, name in enumerate(names)}
            if lacking := [name for name in self.names if name not in places]:
                raise ValueError(f"X lacks {_listed(lacking)}, which the fitted table had.")
            if extra := sorted(places.keys() - set(self.names)):
                raise ValueError(f"X has {_listed(extra)}, which the fitted table lacked.")
            return [places[name] for name in self.names]
        if width != len(self.columns):  # in the words that scikit-learn's checks look for
            raise ValueError(
                f"X has {width} features, but fsee is expecting {len(self.columns)} "
                "features as input."
            )
        return range(width)


@dataclass(frozen=True)
class EncodedTarget:
    column: Column
    codes: Codes
    """One for each row that has a target."""
    present: NDArray[np.bool_]
    """Which rows have one."""

    @property
    def dropped(self) -> int:
        return len(self.present) - len(self.codes)


def encode_target(
    y: Any, rows: int | None = None, bins: int = 8, kind: Kind | None = None, name: str = "y"
) -> EncodedTarget:
    """Classes, or bins of real values. `rows` is the number that X has."""
    name, cells = open_column(y, name)
    present = rows_with_target(name, cells, rows)
    cells = Cells(cells.numbers[present], cells.content, cells.levels, cells.ranked)
    column = fit_column(name, cells, whole("n_bins", bins, 2, MAX_BINS), kind)
    return EncodedTarget(column, column.encode(cells), present)


def rows_with_target(name: str, cells: Cells, rows: int | None) -> NDArray[np.bool_]:
    if rows is not None and len(cells.numbers) != rows:
        raise ValueError(f"X has {rows:,} rows, but the target has {len(cells.numbers):,}.")
    present: NDArray[np.bool_] = ~np.isnan(cells.numbers)
    if not present.any():
        raise ValueError(f"The target {name!r} has no values.")
    return present


def _value_sets(small: NDArray[np.uint8]) -> list[int]:
    """Each column's values as the set bits of an integer; 0 if they are many or large."""
    highest = small.max(axis=0)
    wide = highest >= 32
    one = np.min_scalar_type(1 << int(highest[~wide].max(initial=0))).type(1)
    seen = one << highest
    every = seen | (seen - one)
    for rows in (slice(256), *row_chunks(*small.shape)):
        seen |= np.bitwise_or.reduce(one << small[rows], axis=0)
        if (wide | (seen == every)).all():
            break
    sets: list[int] = np.where(wide | (np.bitwise_count(seen) > FEW_INTEGERS), 0, seen).tolist()
    return sets


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return f"the column{'s' * (len(names) > 1)} {', '.join(map(repr, names[:5]))}{more}"
