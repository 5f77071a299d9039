"""Fits and applies the mapping from one column's values to integer codes."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.edges import bin_codes, quantile_edges, short_edge
from fsee._encode.spellings import spelling_key, spelt_alike
from fsee._read.cells import (
    FEW_INTEGERS,
    NUMERIC,
    Cells,
    Content,
    Value,
    are_comparable,
    is_index,
    label,
    read_text,
)
from fsee._saved import saved_as

Kind = Literal["boolean", "category", "ordered"]

_MAX_CATEGORIES = _core.MAX_ARITY - 2  # leaves codes for "other" and for missing
_IDENTIFIER_ROWS = 30
_SAMPLED_ROWS = 50_000
_CLOCKS = frozenset({"t", "time", "timestamp", "date", "day", "week", "year", "period", "trend"})


@saved_as("Column")
@dataclass(frozen=True)
class Column:
    """One column's integer codes: its values or bins in order, then "other" and missing, if any.

    A category that `fit_column` never saw, or a missing cell if it saw none, gets the code `arity`.
    """

    name: str
    kind: Kind
    content: Content
    values: tuple[Value, ...] | range = ()
    """The value of each code; empty if the column is binned."""
    edges: tuple[float, ...] = ()
    """For ordered numbers: code i is the interval (edges[i - 1], edges[i]]."""
    has_missing: bool = False
    has_other: bool = False
    """Whether the rarest categories share one "other" code, as there were too many to code."""
    constant: bool = False
    identifier: bool = False

    @property
    def binned(self) -> bool:
        return bool(self.edges) and not self.values

    @property
    def may_be_clock(self) -> bool:
        """Whether the column may give the rows' order in time, by its type or its name."""
        is_named = self.content == "number" and self.name.casefold() in _CLOCKS
        return self.kind == "ordered" and (self.content == "date" or is_named)

    @property
    def levels(self) -> int:
        """The number of codes for cells that are not missing."""
        return len(self.edges) + 1 if self.binned else len(self.values) + self.has_other

    @property
    def arity(self) -> int:
        return self.levels + self.has_missing

    @property
    def labels(self) -> tuple[str, ...]:
        """Each code as text: its value or its interval."""
        if self.binned:
            edges = [label(edge, self.content) for edge in self.edges]
            inner = [f"({low}, {high}]" for low, high in pairwise(edges)]
            known = [f"<= {edges[0]}", *inner, f"> {edges[-1]}"]
        else:
            known = [label(value, self.content) for value in self.values]
        if self.has_other:
            known.append("(other)")
        return (*known, "(missing)") if self.has_missing else tuple(known)

    def encode(self, cells: Cells) -> Codes:
        numbers = cells.numbers
        if numbers.dtype == np.uint8 and not cells.levels and len(numbers) > 256:
            return self.encode(Cells(np.arange(256), cells.content)).take(numbers)
        if not self.levels:
            return np.where(np.isnan(numbers), 0, self.arity).astype(np.uint16)
        if self.kind == "category" or self.content == "text":
            return self._look_up(cells)
        if not are_comparable(cells.content, self.content) and not np.isnan(numbers).all():
            raise ValueError(
                f"Column {self.name!r} held {self.content} values when it was fitted, "
                f"but now holds {cells.content} values."
            )
        codes = bin_codes(cells.values, self.edges)
        if cells.values is not numbers:
            codes[np.isnan(numbers)] = self.levels
        return codes

    def known_codes(self, cells: Cells) -> Codes:
        """As `encode`, but raises on a category or a missing cell that fitting never saw."""
        codes = self.encode(cells)
        if (unseen := codes == self.arity).any():
            number = cells.numbers[unseen.argmax()].item()
            found = "missing" if np.isnan(number) else repr(cells.value(number))
            raise ValueError(f"Feature {self.name!r} is {found}, which it never was in the log.")
        return codes

    def _look_up(self, cells: Cells) -> Codes:
        # Categories are matched by their text, so that 7, 7.0 and "7" are one category.
        known: dict[str | None, int] = {None: self.levels}
        known |= {label(value, self.content): code for code, value in enumerate(self.values)}
        unseen = len(self.values) if self.has_other else self.arity
        texts, places = cells.spelt()
        if self.content == "text" and not known.keys() >= set(texts):
            keyed = {spelling_key(text): code for text, code in known.items() if text is not None}
            new = (text for text in texts if text is not None and text not in known)
            known |= {text: keyed.get(spelling_key(text), unseen) for text in new}
        codes = np.array([known.get(text, unseen) for text in texts], np.uint16)[places]
        if cells.objects is not None:  # an object also matches by its str(), such as "2024Q1"
            unmatched = codes == unseen
            codes[unmatched] = self._look_up(read_text(cells.objects[unmatched].tolist()))
        return codes


def fit_column(name: str, cells: Cells, bins: int, kind: Kind | None = None) -> Column:
    cells = spelt_alike(cells)
    values = cells.values if cells.exact is None else cells.values[~np.isnan(cells.numbers)]
    found, counts = _tally(values)
    text, rows = cells.content == "text", int(counts.sum())
    zero_one = not text and set(found[:3].tolist()) <= {0, 1} and len(found) > 0
    whole = cells.content == "number" and bool((found == np.floor(found)).all())
    if kind is None and text:
        kind = "ordered" if cells.ranked else "category"
    elif kind is None:
        kind = "boolean" if zero_one and cells.content in NUMERIC else "ordered"
    if kind == "boolean" and not zero_one:
        raise ValueError(f"Column {name!r} is not boolean: it holds more than 0 and 1.")
    if kind == "category":
        identifier = len(found) > 0.9 * rows
    else:  # a numeric column is an identifier if it looks like row numbers, perhaps with gaps
        identifier = whole and 0 < rows == len(found) and int(found[-1]) - int(found[0]) < 2 * rows
    flags = {
        "has_missing": rows < len(cells.numbers),
        "has_other": (text or kind == "category") and len(found) > _MAX_CATEGORIES,
        "constant": len(found) + (rows < len(cells.numbers)) == 1,
        "identifier": (identifier and rows >= _IDENTIFIER_ROWS) or is_index(name, cells),
    }
    numbers: list[float] = []
    edges: tuple[float, ...] = ()
    if kind == "boolean":
        numbers, edges = [0, 1], (0,)
    elif text or kind == "category":
        commonest = np.argsort(-counts, kind="stable")[:_MAX_CATEGORIES]
        numbers = found[np.sort(commonest)].tolist()
    elif len(found) <= max(bins, FEW_INTEGERS if whole else 0):
        numbers = found.tolist()
        edges = tuple(int(a) if whole else short_edge(a, b) for a, b in pairwise(numbers))
    else:
        edges = quantile_edges(found, counts, bins)
    return Column(name, kind, cells.content, tuple(map(cells.value, numbers)), edges, **flags)


def fit_on_a_sample(name: str, cells: Cells, bins: int, kind: Kind | None = None) -> Column:
    """As `fit_column`, but a long real-valued column gets its bin edges from a sample of rows."""
    if kind is None and cells.numbers.dtype.kind == "f" and len(cells.numbers) > 2 * _SAMPLED_ROWS:
        rows = np.random.default_rng(0).integers(len(cells.numbers), size=_SAMPLED_ROWS)
        some = cells.take(np.sort(rows))
        if (column := fit_column(name, some, bins)).binned and (some.numbers % 1 > 0).any():
            return replace(column, has_missing=bool(np.isnan(cells.numbers).any()))
    return fit_column(name, cells, bins, kind)


def _tally(numbers: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The distinct numbers in order, and how often each occurs."""
    if numbers.dtype == np.uint8:
        counts = np.bincount(numbers)
        return np.flatnonzero(counts), counts[counts > 0]
    if numbers.dtype.kind == "f":
        numbers = np.ascontiguousarray(numbers, float)
        numbers = numbers[~np.isnan(numbers)]
    return np.unique(numbers, return_counts=True)
