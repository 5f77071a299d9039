"""Writes a condition on one column as text, such as "1 < x <= 5", for rule models and policies."""

from collections.abc import Sequence
from typing import Any

from fsee._encode.column import Column
from fsee._read.cells import Value, label
from fsee._tables.conditions import Ranges, code_count

_MOST_LABELS = 12


def condition_tests(column: Column, ranges: Ranges) -> list[dict[str, Any]]:
    """The condition as data: tests that must all pass. `missing` is whether a blank passes."""
    allowed = {code for low, high in ranges for code in range(low, high + 1)}
    known = sorted(allowed & set(range(column.levels)))
    is_open = (
        column.kind == "category"
        and (len(column.values) if column.has_other else column.arity) in allowed
    )
    blank = column.levels in allowed
    tests: list[tuple[str, Any]]
    if not known and not is_open:
        tests = [("is missing", None)]
    elif len(known) == column.levels and (is_open or column.kind != "category"):
        tests = [("is not missing", None)]
    elif column.kind == "category" or column.content == "text":
        named = sorted(set(range(len(column.values))) - allowed) if is_open else known
        tests = [("not in" if is_open else "in", [_datum(column, column.values[i]) for i in named])]
    elif column.content == "boolean":
        tests = [("=", bool(known[0]))]
    else:
        bounds = [(">", known[0] - 1), ("<=", known[-1])]
        edges = column.edges
        tests = [(sign, _datum(column, edges[at])) for sign, at in bounds if 0 <= at < len(edges)]
    name = column.name
    return [{"column": name, "operator": o, "value": value, "missing": blank} for o, value in tests]


def _datum(column: Column, value: Value) -> Any:
    if column.content == "boolean":
        return bool(value)
    return value if column.content == "number" else label(value, column.content)


def condition_text(column: Column, ranges: Ranges) -> str:
    """The text of the condition that the column's code is in one of the inclusive `ranges`."""
    allowed = [code for low, high in ranges for code in range(low, high + 1)]
    known = [code for code in allowed if not (column.has_missing and code == column.levels)]
    if not known or len(known) + column.has_missing == code_count(column):
        return missing_text(column, negated=bool(known))
    if column.kind == "category":
        if allowed[-1] < column.arity:
            return labels_text(column, allowed, False, _MOST_LABELS)
        excluded = sorted(set(range(column.arity)) - set(allowed))
        return labels_text(column, excluded, True, _MOST_LABELS)
    low, high = known[0], known[-1]
    if column.content == "boolean" or (low == high and not column.binned):
        text = level_text(column, low)
    else:
        edges = [label(edge, column.content) for edge in column.edges] or list(column.labels)
        above = edges[low - 1] if low else None
        text = range_text(column, above, edges[high] if high < column.levels - 1 else None)
    return text if known == allowed else or_missing(column, text)


def labels_text(
    column: Column, codes: Sequence[int], negated: bool, most: int | None = None
) -> str:
    if column.has_missing and list(codes) == [column.levels]:
        return missing_text(column, negated)
    labels = ", ".join(map(column.labels.__getitem__, codes[:most]))
    if most and len(codes) > most:
        labels += f", and {len(codes) - most:,} more"
    if len(codes) == 1:
        return f"{column.name} {'!=' if negated else '='} {labels}"
    return f"{column.name} {'not in' if negated else 'in'} {{{labels}}}"


def level_text(column: Column, code: int) -> str:
    if column.content == "boolean":
        return column.name if code else f"not {column.name}"
    return f"{column.name} = {column.labels[code]}"


def range_text(column: Column, above: str | None, up_to: str | None) -> str:
    """A condition such as "1 < x <= 5". A bound of None leaves that end open."""
    if up_to is None:
        return f"{column.name} > {above}"
    return f"{column.name} <= {up_to}" if above is None else f"{above} < {column.name} <= {up_to}"


def missing_text(column: Column, negated: bool) -> str:
    return f"{column.name} is {'not missing' if negated else 'missing'}"


def or_missing(column: Column, text: str) -> str:
    return f"({text} or {column.name} is missing)"
