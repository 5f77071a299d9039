"""Encodes the columns of a Gymnasium space, a data frame or a log as integer codes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import highest_codes
from fsee._encode.column import Column, Kind, fit_column, fit_on_a_sample
from fsee._encode.spaces import Part, lay_out
from fsee._phrases import listed
from fsee._read.cells import FEW_INTEGERS, NUMERIC, Cells, may_be_index
from fsee._read.nested import leaves, matching, rebuilt
from fsee._read.sources import open_table, places_of
from fsee._saved import saved_as
from fsee._settings import one_of, whole
from fsee._threads import on_threads

MAX_BINS = 1024

TableCodes = NDArray[np.uint8] | NDArray[np.uint16]


@saved_as("Schema")
@dataclass(frozen=True)
class Schema:
    """The encoding of each column: fitted to a table, or read from a Gymnasium space."""

    columns: tuple[Column, ...]
    named: bool = False
    """Whether the user named the columns, so that later frames are matched by name."""
    layout: Any = None
    """A space's nested dicts and tuples, with a `Part` for each leaf; None for a table."""

    def __post_init__(self) -> None:
        if self.layout is not None and self._parts[-1][1].stop != len(self.columns):
            raise ValueError("The layout of a space does not match its features.")

    @classmethod
    def of_space(cls, space: Any, is_action: bool = False, reals: bool = False) -> Self:
        """The schema of a Gymnasium space, or `space` itself if it is already a schema."""
        if isinstance(space, cls):
            return space
        columns, layout = lay_out(space, is_action, reals)
        return cls(columns, named=True, layout=layout)

    @classmethod
    def fit(
        cls, X: Any, bins: int = 8, kinds: Mapping[str, Kind] | None = None, sampled: bool = False
    ) -> Self:
        """Fits X's columns. `kinds` sets kinds by name; `sampled` takes bin edges from a sample."""
        fit = fit_on_a_sample if sampled else fit_column
        bins, kinds = whole("n_bins", bins, 2, MAX_BINS), kinds or {}
        source = open_table(X)
        names = list(map(source.name, range(source.width)))
        for name, kind in kinds.items():
            if name not in names:
                raise ValueError(f"There is no column named {name!r}.")
            one_of(f"The kind of {name!r}", kind, "boolean", "category", "ordered")
        value_sets = [0] * source.width if source.small is None else _core.value_sets(source.small)
        alike: dict[int, Column] = {}  # columns with the same few values differ only in name
        columns = []
        for index, (name, values) in enumerate(zip(names, value_sets, strict=True)):
            if not 0 < values.bit_count() <= FEW_INTEGERS or name in kinds or may_be_index(name):
                columns.append(fit(name, source.column(index), bins, kinds.get(name)))
                continue
            if values not in alike:
                numbers = np.array([n for n in range(values.bit_length()) if values >> n & 1])
                cells = Cells(numbers, "boolean" if source.boolean else "number")
                alike[values] = fit_column(name, cells, bins)
            columns.append(replace(alike[values], name=name))
        return cls(tuple(columns), named=source.names is not None)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def arities(self) -> tuple[int, ...]:
        return tuple(column.arity for column in self.columns)

    @cached_property
    def reals(self) -> NDArray[np.intp]:
        """The indices of a space's real-valued features, which have no codes."""
        return np.flatnonzero([not column.values for column in self.columns])

    @cached_property
    def closed(self) -> list[int]:
        """The indices of the columns in which a value may be one that has no code."""
        return [
            index
            for index, c in enumerate(self.columns)
            if (c.kind == "category" or c.content == "text" or c.levels == 1)
            and c.levels
            and not (c.identifier or c.has_other)
        ]

    def encode(self, X: Any, threads: int = 1, only: list[int] | None = None) -> TableCodes:
        """X as integer codes, at least in the columns `only`. The result may share X's memory."""
        source = open_table(X)
        places = self.places(source.names, source.width, source.numbered)
        codes: TableCodes
        if source.small is None:
            codes = np.zeros((source.rows, source.width), self._dtype, order="F")
            pending = list(range(source.width)) if only is None else only
        else:
            codes = source.small if isinstance(places, range) else source.small[:, places]
            pending = np.flatnonzero(highest_codes(codes, threads) >= self._code_limits).tolist()
            if pending := pending if only is None else sorted(set(pending).intersection(only)):
                codes = codes.astype(self._dtype)

        def fill(index: int) -> None:
            column = self.columns[index]
            codes[:, index] = column.encode(source.read(places[index], column.name))

        on_threads(fill, pending, threads, source.rows * len(pending))
        return codes

    def encode_member(self, member: Any, label: str = "The observation") -> NDArray[Any]:
        """One observation or action as a new array of codes; of floats if any feature is real."""
        starts, arities = self._ranges
        values = np.empty(len(starts), np.float64 if len(self.reals) else np.int64)
        items = matching(self.layout, member, label)
        for (part, place), item in zip(self._parts, items, strict=True):
            if part is not None:  # a scalar is assigned by index, which is quicker than a slice
                read = part.read(item)
                values[place if isinstance(read, np.ndarray) else place.start] = read
        codes = values - starts
        if len(self.reals):
            outside = np.where(arities, (codes < 0) | (codes >= arities), ~(np.abs(codes) < 1e100))
        else:
            outside = codes.view(np.uint64) >= arities  # negative codes wrap to huge ones
        if np.count_nonzero(outside):
            column = self.columns[index := int(outside.argmax())]
            low, high = (column.values[0], column.values[-1]) if column.values else (-1e100, 1e100)
            raise ValueError(
                f"Feature {column.name!r} is {values[index]}, outside its range of {low} to {high}."
            )
        return codes if len(self.reals) else codes.astype(np.uint16)

    def decode_member(self, codes: Any) -> Any:
        values = self._ranges[0] + codes
        return rebuilt(self.layout, (p and p.build(values[place]) for p, place in self._parts))

    @cached_property
    def _parts(self) -> list[tuple[Part | None, slice]]:
        """Each leaf of the nested space, with the slice of `columns` that it occupies."""
        parts = [part for _, part in leaves(self.layout)]
        ends = accumulate((math.prod(part.shape) if part else 0 for part in parts), initial=0)
        return [(part, slice(*span)) for part, span in zip(parts, pairwise(ends), strict=True)]

    @cached_property
    def _ranges(self) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
        starts = [column.values[0] if column.values else 0 for column in self.columns]
        return np.array(starts, np.int64), np.array(self.arities, np.uint64)

    @cached_property
    def _dtype(self) -> np.dtype[Any]:
        return np.dtype(np.uint8 if max(self.arities) < 256 else np.uint16)

    @cached_property
    def _code_limits(self) -> NDArray[np.intp]:
        """For each column, the limit below which a value equals its code and needs no encoding."""
        numeric = (c.values if c.content in NUMERIC else () for c in self.columns)
        return np.array([len(v) if v == tuple(range(len(v))) else 0 for v in numeric])

    def places(self, names: Sequence[str] | None, width: int, numbered: bool) -> Sequence[int]:
        """Each fitted column's index in a new table. `numbered`: its labels are 0, 1 and so on."""
        if numbered if self.named else names is not None:  # only one table has column names
            numbers = list(map(str, range(width)))
            fitted, given = (self.names, numbers) if self.named else (numbers, names or ())
            if len(self.columns) == width and set(fitted) == set(given):
                return places_of(fitted, given, "X lacks the column")
        if self.named and names is not None and tuple(names) != self.names:
            places = {name: index for index, name in enumerate(names)}
            if lacking := [name for name in self.names if name not in places]:
                raise ValueError(f"X lacks {_listed(lacking)}, which the fitted table had.")
            if extra := sorted(places.keys() - set(self.names)):
                raise ValueError(f"X has {_listed(extra)}, which the fitted table lacked.")
            return [places[name] for name in self.names]
        if width != len(self.columns):  # scikit-learn's checks match this message's wording
            raise ValueError(
                f"X has {width} features, but fsee is expecting {len(self.columns)} "
                "features as input."
            )
        return range(width)


def _listed(names: list[str]) -> str:
    return f"the {'columns' if len(names) > 1 else 'column'} {listed(names, 5, repr)}"
