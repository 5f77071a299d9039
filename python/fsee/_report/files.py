"""Reports how a file was read, as text and JSON: its format, and each column's type and values."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from fsee._encode.column import Column
from fsee._encode.dataset import Dataset
from fsee._phrases import counted, first_lines, listed
from fsee._read.cells import label
from fsee._read.files.table import TableFile

UNRELATED = "No sign of copies, repeated subjects or a series: rows are taken to be independent"

_MAX_KINDS = 60
_MAX_LISTED = 6


def file_summary(file: TableFile, columns: Sequence[Column] | None = None) -> dict[str, Any]:
    summary = {"file": str(file.path), "rows": file.rows, "read_as": [file.form, *file.remarks]}
    return summary if columns is None else summary | {"columns": list(map(_summary, columns))}


def file_lines(file: TableFile, columns: Sequence[Column], bins: bool = True) -> list[str]:
    """Lines on the file's size, format and column types. With `bins`, they give the bin edges."""
    size = f"{counted(file.rows, 'row')}, {counted(len(file.names), 'column')}"
    texts, kinds = [], set()
    for column in columns:
        texts.append(_typed(column, bins))
        kinds.add(texts[-1])
        if len(kinds) > _MAX_KINDS:
            texts = [f"{_kind(column)} (--json gives the values and edges)" for column in columns]
            break
    alike = defaultdict(list)
    for text, column in zip(texts, columns, strict=True):
        alike[text].append(column.name)
    return [
        f"Read {file.path}: {size}; {file.form}",
        *(f"  {listed(names, _MAX_LISTED)}: {text}" for text, names in alike.items()),
        *first_lines(file.remarks, _MAX_LISTED, "more such remarks"),
    ]


def dataset_summary(file: TableFile, data: Dataset) -> dict[str, Any]:
    return {
        **file_summary(file),
        "rows_without_target": file.rows - len(data.codes),
        "target": _summary(data.target.column),
        "columns": list(map(_summary, data.schema.columns)),
    }


def dataset_lines(
    file: TableFile, data: Dataset, bins: bool = True, target_bins: bool = True
) -> list[str]:
    lines, target = file_lines(file, data.schema.columns, bins), data.target.column
    lines.append(f"Target {target.name}: {_typed(target, bins and target_bins)}")
    if dropped := file.rows - len(data.codes):
        lines.append(f"Dropped {counted(dropped, 'row')} without a target")
    return lines


def _summary(column: Column) -> dict[str, Any]:
    return {"name": column.name, "type": _kind(column), "values": column.labels}


def _kind(column: Column) -> str:
    return f"binned {column.content}" if column.binned else column.content


def _typed(column: Column, bins: bool) -> str:
    if column.binned and not bins:
        text: str = column.content
    elif column.binned:
        edges = ", ".join(label(edge, column.content) for edge in column.edges)
        text = f"{column.content}, {column.levels} bins cut at {edges}"
    elif not column.values:
        return "empty"
    else:
        shown = [label(value, column.content)[:30] for value in column.values[:_MAX_LISTED]]
        if len(column.values) > _MAX_LISTED:
            shown.append("...")
        text = f"{column.content}, {counted(len(column.values), 'value')} ({', '.join(shown)})"
    return f"{text}, some missing" if column.has_missing else text
