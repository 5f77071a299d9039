"""A file's features and target, and the account of how they were read."""

import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._data.cells import Cells, label
from fsee._data.column import Column, fit_column
from fsee._data.files import ReadOptions, TableFile, open_file
from fsee._data.files.table import counted, source_of
from fsee._data.sources import Source
from fsee._data.table import TableSchema, rows_with_target
from fsee._progress import track

_MAX_LISTED = 60
_MAX_VALUES = 6


@dataclass(frozen=True)
class Dataset:
    """The rows that have a target."""

    file: TableFile
    X: Source
    y: NDArray[Any]
    """Each row's class, or the label of its bin."""
    columns: tuple[Column, ...]
    target: Column

    @property
    def dropped(self) -> int:
        return self.file.rows - self.X.rows

    def summary(self) -> dict[str, Any]:
        return {
            **file_summary(self.file),
            "rows_without_target": self.dropped,
            "target": column_summary(self.target),
            "columns": list(map(column_summary, self.columns)),
        }

    def describe(self) -> list[str]:
        lines = describe_file(self.file, self.columns)
        lines.append(f"Target {self.target.name}: {_typed(self.target)}")
        if self.dropped:
            lines.append(f"Dropped {counted(self.dropped, 'row')} without a target")
        return lines


def read_dataset(
    path: Path,
    reading: ReadOptions,
    target: str,
    categorical: Iterable[str] | None,
    ignore: Iterable[str] | None,
    bins: int,
) -> Dataset:
    with open_file(path, reading) as file:
        target = file.find(target, "--target")
        as_text = {file.find(name, "--categorical") for name in categorical or ()}
        left_out = {file.find(name, "--ignore") for name in ignore or ()}
        if target in left_out:
            raise ValueError(f"Column {target!r} is the target, so it cannot be ignored.")
        names = [name for name in file.names if name not in left_out]
        if len(names) == 1:
            raise ValueError(f"There is no column besides the target {target!r}.")
        cells = {name: file.read(name, "text" if name in as_text else None) for name in each(names)}
    present = rows_with_target(target, cells[target], None)
    if not present.all():
        cells = {name: replace(c, numbers=c.numbers[present]) for name, c in cells.items()}
    outcome = cells.pop(target)
    column = fit_column(target, outcome, bins)
    X = source_of(cells)
    return Dataset(file, X, _classes(column, outcome), TableSchema.fit(X, bins).columns, column)


def each(names: Sequence[str]) -> Iterable[str]:
    """The columns to read, with progress if a person is watching."""
    return track(names, len(names), "Reading", sys.stderr.isatty())


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """A list that holds the block's warnings once it ends."""
    texts: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield texts
    texts += dict.fromkeys(str(warning.message) for warning in caught)


def file_summary(file: TableFile) -> dict[str, Any]:
    return {"file": str(file.path), "rows": file.rows, "read_as": [file.form, *file.remarks]}


def describe_file(file: TableFile, columns: Sequence[Column]) -> list[str]:
    size = f"{counted(file.rows, 'row')}, {counted(len(file.names), 'column')}"
    alike = defaultdict(list)
    for column in columns:
        alike[_typed(column)].append(column.name)
    if len(alike) > _MAX_LISTED:
        alike.clear()
        for column in columns:
            alike[f"{_kind(column)} (--json gives the values and edges)"].append(column.name)
    lines = [f"Read {file.path}: {size}; {file.form}"]
    for text, names in alike.items():
        more = f" and {len(names) - _MAX_VALUES:,} more" * (len(names) > _MAX_VALUES)
        lines.append(f"  {', '.join(names[:_MAX_VALUES])}{more}: {text}")
    lines += file.remarks[:_MAX_VALUES]
    if len(file.remarks) > _MAX_VALUES:
        lines.append(f"and {len(file.remarks) - _MAX_VALUES:,} more such columns")
    return lines


def _classes(column: Column, cells: Cells) -> NDArray[Any]:
    codes = column.encode(cells)
    if column.constant:
        raise ValueError(
            f"The target {column.name!r} has only one class, {column.labels[codes[0]]!r}, "
            "so there is nothing to learn."
        )
    if column.identifier and column.kind == "category":
        raise ValueError(f"The target {column.name!r} is different in nearly every row.")
    exact = column.content in ("number", "boolean") and not column.binned
    if exact and all(isinstance(value, int) for value in column.values):
        return np.array(column.values).take(codes)
    return np.array(column.labels, object).take(codes)


def _kind(column: Column) -> str:
    return f"binned {column.content}" if column.binned else column.content


def _typed(column: Column) -> str:
    if column.binned:
        edges = ", ".join(label(edge, column.content) for edge in column.edges)
        text = f"{column.content}, {column.levels} bins cut at {edges}"
    elif not column.values:
        return "empty"
    else:
        shown = [label(value, column.content)[:30] for value in column.values[:_MAX_VALUES]]
        shown += ["..."] * (len(column.values) > _MAX_VALUES)
        text = f"{column.content}, {counted(len(column.values), 'value')} ({', '.join(shown)})"
    return text + ", some missing" * column.has_missing


def column_summary(column: Column) -> dict[str, Any]:
    return {"name": column.name, "type": _kind(column), "values": column.labels}
