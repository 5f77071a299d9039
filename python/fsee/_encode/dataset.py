"""A table's target and features, encoded once for the selector, the classifier and the commands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes, as_codes, table_of
from fsee._encode.column import Column, Kind, fit_column
from fsee._encode.schema import MAX_BINS, Schema, TableCodes
from fsee._encode.spellings import commonest_spellings, spelling_key
from fsee._read.cells import FEW_INTEGERS, Cells, is_index
from fsee._read.sources import Source, open_column
from fsee._settings import whole

_OFTEN = 5
"""The fewest rows per cell of a contingency table, by Cochran's rule for chi-squared tests."""
_FEW_CELLS = 10_000_000
"""A table of up to this many cells caches its parsed columns, so that each is read once."""
_ID = re.compile(
    r"(?i:(^|[\W_])(id|no|nr|num|number|row|index|idx|key)$|[a-z]{4}id$|^id[\W_]|^unnamed)"
    r"|[a-z](Id|ID|No|Number)$"
)
_UNSORTED = 0.1
"""The share of its steps, or of the changes that chance would bring, that a sorted target may have
out of order."""
_SHORT_LABEL = 32
"""The longest class label kept in a fixed-width string array, which pads every prediction."""


@dataclass(frozen=True)
class Target:
    column: Column
    codes: Codes
    """The class or bin of each row that has a target."""
    present: NDArray[np.bool_]
    labels: NDArray[Any]
    """The class label of each code."""
    numbers: NDArray[Any]
    """The target's value in each row that has one; empty for unordered text."""

    @classmethod
    def of(cls, y: Any, rows: int, bins: int = 8, kind: Kind | None = None) -> Self:
        """Encodes `y` as classes, or as bins if it is real-valued. `rows` is X's row count."""
        name, cells = open_column(y, "y")
        if len(cells.numbers) != rows:
            raise ValueError(f"X has {rows:,} rows, but the target has {len(cells.numbers):,}.")
        if not (present := ~np.isnan(cells.numbers)).any():
            raise ValueError(f"The target {name!r} has no values.")
        cells = cells.take(present)
        kind = kind or ("category" if _are_classes(cells) else None)
        column = fit_column(name, cells, whole("n_bins", bins, 2, MAX_BINS), kind)
        exact = column.content in ("number", "boolean") and not column.binned
        exact = exact and all(isinstance(value, int) for value in column.values)
        labels = np.array(column.values) if exact else np.array(column.labels, object)
        numbers = cells.numbers if cells.ranked or cells.content != "text" else np.empty(0)
        return cls(column, column.encode(cells), present, labels, numbers)

    @property
    def dropped(self) -> int:
        return len(self.present) - len(self.codes)

    @property
    def rows(self) -> NDArray[np.bool_] | slice:
        """The rows that have a target; if all do, a slice, which copies nothing."""
        return self.present if self.dropped else slice(None)

    def take(self, rows: NDArray[np.integer]) -> Self:
        """Some of the rows that have a target, as a table of their own."""
        numbers = self.numbers[rows] if len(self.numbers) else self.numbers
        present = np.ones(len(rows), bool)
        return replace(self, codes=self.codes[rows], present=present, numbers=numbers)

    def core(self) -> _core.Target:
        numbers = np.ascontiguousarray(self.numbers, np.float64)
        classes = max(self.column.arity, len(self.labels))
        return _core.Target(self.codes, classes, numbers, self.column.binned)

    def labelled_as(self, given: NDArray[Any]) -> Self:
        """A copy whose class labels are the user's own objects. `given` holds each row's label."""
        given = given[self.rows]
        if given.dtype == object:  # keeps 1 and "1" as two classes, though they print alike
            places: dict[Any, int] = {}
            codes = np.array([places.setdefault(label, len(places)) for label in given.tolist()])
            labels = class_array(list(places))
        else:
            labels, codes = np.unique(given, return_inverse=True)
        if self.column.content == "text" and self.column.kind == "category":
            commonest = commonest_spellings(labels.tolist(), np.bincount(codes).tolist())
            kept, merged = np.unique(commonest, return_inverse=True)
            labels, codes = labels[kept], merged[codes]
        labels = labels.astype(bool) if self.column.content == "boolean" else labels
        return replace(self, codes=as_codes(codes), labels=labels)

    def among(self, classes: NDArray[Any]) -> Codes:
        """Each row's class as an index into `classes`. Raises on a label that is not there."""
        if self.column.has_other or len(classes) > _core.MAX_ARITY:
            raise ValueError(f"The number of classes is past the limit of {_core.MAX_ARITY:,}.")
        places = class_places(self.labels, classes)
        if unknown := [i for i, place in enumerate(places) if place < 0]:
            raise ValueError(
                f"y holds {self.labels[unknown].tolist()[0]!r}, which is not one of the model's "
                "classes; give them all as `classes` in the first call of partial_fit."
            )
        return as_codes(places)[self.codes]


def class_places(labels: NDArray[Any], classes: NDArray[Any]) -> list[int]:
    """Each label's index in `classes`, in its own spelling or else another; -1 if it has none."""

    def key(label: Any) -> Any:
        return spelling_key(label) if isinstance(label, str) else label

    exact = {label: place for place, label in enumerate(classes.tolist())}
    keyed = {key(label): place for label, place in exact.items()}
    return [exact[each] if each in exact else keyed.get(key(each), -1) for each in labels.tolist()]


def class_array(labels: list[Any]) -> NDArray[Any]:
    """The labels as an array; of objects if NumPy would turn numbers to text or pad long text."""
    texts = [label for label in labels if isinstance(label, str)]
    is_plain = len(texts) in (0, len(labels)) and max(map(len, texts), default=0) <= _SHORT_LABEL
    return np.array(labels, None if is_plain else object)


def respelt(classes: NDArray[Any], labels: NDArray[Any]) -> NDArray[Any]:
    """`classes` with one spelling of each: that in `labels` if they have it, or else the first."""
    places = class_places(labels, classes)
    preferred = [int(index in places) for index in range(len(classes))]
    return classes[np.unique(commonest_spellings(classes.tolist(), preferred))]


def sorted_classes(labels: Any) -> NDArray[Any]:
    """The distinct labels in order, or if they cannot be compared, in the order of their text."""
    try:
        return np.unique(class_array(labels) if isinstance(labels, list) else labels)
    except TypeError:
        by_text = sorted(set(labels), key=lambda label: (str(label), type(label).__name__))
        return class_array(by_text)


def _are_classes(cells: Cells) -> bool:
    """Whether the target looks like classes: over 20 distinct integers, 90% seen 5+ times."""
    if cells.content != "number" or (cells.numbers % 1).any():
        return False
    counts = np.unique(cells.values, return_counts=True)[1]
    return len(counts) > FEW_INTEGERS and bool(np.mean(counts >= _OFTEN) >= 0.9)


@dataclass(frozen=True)
class Dataset:
    source: Source
    target: Target
    schema: Schema
    codes: TableCodes
    """The features' codes, in the rows that have a target."""
    bins: int

    @classmethod
    def of(cls, source: Source, target: Target, bins: int) -> Self:
        if source.rows * source.width <= _FEW_CELLS:
            read = source.read
            source = replace(source, read=cache(lambda index, name: read(index, name).packed()))
        schema = Schema.fit(source, bins)
        columns = [
            replace(column, identifier=_numbers_rows(column, source.column(index), target))
            if column.identifier and column.kind == "ordered"
            else column
            for index, column in enumerate(schema.columns)
        ]
        schema = replace(schema, columns=tuple(columns))
        return cls(source, target, schema, schema.encode(source)[target.rows], bins)

    @cached_property
    def usable(self) -> list[int]:
        """The columns that are neither constant nor identifiers."""
        columns = enumerate(self.schema.columns)
        return [index for index, column in columns if not (column.constant or column.identifier)]

    def take(self, rows: NDArray[np.integer], refits: bool) -> Self:
        """Some of the rows that have a target. If `refits`, their columns are encoded afresh."""
        source = self.source.take_rows(np.flatnonzero(self.target.present)[rows])
        if refits:
            return self.of(source, self.target.take(rows), self.bins)
        return replace(self, source=source, target=self.target.take(rows), codes=self.codes[rows])

    def leaving_out(self, indices: Sequence[int]) -> Self:
        """The same table, with these columns as identifiers."""
        columns = list(self.schema.columns)
        for index in indices:
            columns[index] = replace(columns[index], identifier=True)
        return (
            replace(self, schema=replace(self.schema, columns=tuple(columns))) if indices else self
        )

    def with_labels(self, indices: Sequence[int]) -> Self:
        """The same table, with the values of these columns as labels."""
        columns, codes = list(self.schema.columns), self.codes.astype(np.uint16)
        for index in indices:
            cells = self.source.column(index)
            columns[index] = fit_column(columns[index].name, cells, self.bins, "category")
            codes[:, index] = columns[index].encode(cells)[self.target.rows]
        return replace(self, schema=replace(self.schema, columns=tuple(columns)), codes=codes)

    @cached_property
    def table(self) -> _core.Table:
        """The C++ core's `Table` of the codes, which also keeps ordered columns' numeric values."""
        table = table_of(self.codes)
        for index, column in enumerate(self.schema.columns):
            if column.binned:
                values = self.source.column(index).numbers[self.target.rows]
                table.keep_values(index, values.astype(np.float64, copy=False))
            elif column.kind == "ordered" and column.levels > 2:
                levels = range(column.levels) if column.content == "text" else column.values
                table.keep_levels(index, list(map(float, levels)))
        return table


def _numbers_rows(column: Column, cells: Cells, target: Target) -> bool:
    """Whether distinct, nearly consecutive numbers are IDs: by their name, or as they sort y."""
    if _ID.search(column.name) or is_index(column.name, cells):
        return True
    along = np.argsort(cells.values[target.rows])
    if not target.column.binned:
        shares = np.bincount(target.codes) / len(along)
        by_chance = len(along) * (1 - shares @ shares)
        changes = np.count_nonzero(np.diff(target.codes[along]))
        return bool(changes < target.column.levels + _UNSORTED * by_chance)
    steps = np.diff(target.numbers[along].astype(float))
    is_sorted = min(np.sum(steps < 0), np.sum(steps > 0)) <= _UNSORTED / 2 * np.count_nonzero(steps)
    return bool(is_sorted) and not column.may_be_clock
