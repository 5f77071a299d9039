"""Writes a condition on one column as text, such as "1 < x <= 5", for rule models and policies."""

from collections.abc import Sequence

from fsee._encode.column import Column
from fsee._read.cells import label


def code_count(column: Column) -> int:
    """How many codes the column has, with an extra one, if categorical, for unseen labels."""
    return column.arity + (column.kind == "category")


def condition_text(column: Column, ranges: tuple[tuple[int, int], ...]) -> str:
    """The text of the condition that the column's code is in one of the inclusive `ranges`."""
    allowed = [code for low, high in ranges for code in range(low, high + 1)]
    known = [code for code in allowed if not (column.has_missing and code == column.levels)]
    if not known or len(known) + column.has_missing == code_count(column):
        return missing_text(column, negated=bool(known))
    if column.kind == "category":
        if allowed[-1] < column.arity:
            return labels_text(column, allowed, negated=False)
        return labels_text(column, sorted(set(range(column.arity)) - set(allowed)), negated=True)
    low, high = known[0], known[-1]
    if column.content == "boolean" or (low == high and not column.binned):
        text = level_text(column, low)
    else:
        edges = [label(edge, column.content) for edge in column.edges] or list(column.labels)
        above = edges[low - 1] if low else None
        text = range_text(column, above, edges[high] if high < column.levels - 1 else None)
    return text if known == allowed else or_missing(column, text)


def labels_text(column: Column, codes: Sequence[int], negated: bool) -> str:
    if column.has_missing and list(codes) == [column.levels]:
        return missing_text(column, negated)
    labels = ", ".join(map(column.labels.__getitem__, codes))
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
