"""A table's target and features, encoded once for the selector, the classifier and the commands."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes, as_codes, table_of
from fsee._encode.column import Column, Kind, fit_column
from fsee._encode.schema import MAX_BINS, Schema, TableCodes
from fsee._read.sources import Source, open_column
from fsee._settings import whole


@dataclass(frozen=True)
class Target:
    column: Column
    codes: Codes
    """One for each row that has a target."""
    present: NDArray[np.bool_]
    labels: NDArray[Any]
    """For each code, the class that stands for it."""

    @classmethod
    def of(cls, y: Any, rows: int, bins: int = 8, kind: Kind | None = None) -> Self:
        """Classes, or bins of real values. `rows` is the number that X has."""
        name, cells = open_column(y, "y")
        if len(cells.numbers) != rows:
            raise ValueError(f"X has {rows:,} rows, but the target has {len(cells.numbers):,}.")
        if not (present := ~np.isnan(cells.numbers)).any():
            raise ValueError(f"The target {name!r} has no values.")
        cells = cells.take(present)
        column = fit_column(name, cells, whole("n_bins", bins, 2, MAX_BINS), kind)
        exact = column.content in ("number", "boolean") and not column.binned
        if exact and all(isinstance(value, int) for value in column.values):
            return cls(column, column.encode(cells), present, np.array(column.values))
        return cls(column, column.encode(cells), present, np.array(column.labels, object))

    @property
    def dropped(self) -> int:
        return len(self.present) - len(self.codes)

    @property
    def rows(self) -> NDArray[np.bool_] | slice:
        """Those that have a target; if all do, a slice, which copies nothing."""
        return self.present if self.dropped else slice(None)

    def labelled_as(self, given: NDArray[Any]) -> Self:
        """With the user's own objects for labels. `given` has one for each row."""
        labels = given[self.present][np.unique(self.codes, return_index=True)[1]]
        if labels.dtype == object:
            labels = np.array(labels.tolist())
        if self.column.content == "boolean":
            labels = labels.astype(bool)
        return replace(self, labels=labels)

    def among(self, classes: NDArray[Any]) -> Codes:
        """Each row's place in the sorted `classes`."""
        if (unknown := ~np.isin(self.labels, classes)).any():
            raise ValueError(
                f"y holds {self.labels[unknown].tolist()[0]!r}, which is not one of the model's "
                "classes; give them all as `classes` in the first call of partial_fit."
            )
        if self.column.has_other or len(classes) > _core.MAX_ARITY:
            raise ValueError(f"The number of classes is past the limit of {_core.MAX_ARITY:,}.")
        return as_codes(np.searchsorted(classes, self.labels))[self.codes]


@dataclass(frozen=True)
class Dataset:
    source: Source
    target: Target
    schema: Schema
    codes: TableCodes
    """Of the rows that have a target."""

    @classmethod
    def of(cls, source: Source, target: Target, bins: int) -> Self:
        schema = Schema.fit(source, bins)
        return cls(source, target, schema, schema.encode(source)[target.rows])

    def table(self) -> _core.Table:
        """The core's table. Where bins have lost an ordered column's values, it has those too."""
        table = table_of(self.codes)
        for index, column in enumerate(self.schema.columns):
            if column.binned:
                values = self.source.column(index).numbers[self.target.rows]
                table.keep_values(index, values.astype(np.float64, copy=False))
        return table
