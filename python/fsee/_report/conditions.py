"""A rule's condition on one column, in the user's terms."""

from fsee._encode.column import Column
from fsee._read.cells import label


def code_count(column: Column) -> int:
    """For categories, that includes the code of those never seen."""
    return column.arity + (column.kind == "category")


def condition_text(column: Column, ranges: tuple[tuple[int, int], ...]) -> str:
    """`ranges` hold the codes that the condition allows."""
    allowed = [code for low, high in ranges for code in range(low, high + 1)]
    known = [code for code in allowed if not (column.has_missing and code == column.levels)]
    if not known:
        return f"{column.name} is missing"
    if len(known) + column.has_missing == code_count(column):
        return f"{column.name} is not missing"
    if column.kind == "category":
        return _category_text(column, allowed)
    text = _range_text(column, known[0], known[-1])
    return text if known == allowed else f"({text} or {column.name} is missing)"


def _category_text(column: Column, allowed: list[int]) -> str:
    labels = column.labels
    if allowed[-1] < column.arity:
        return f"{column.name} = {labels[allowed[-1]]}"
    barred = [labels[code] for code in sorted(set(range(column.arity)).difference(allowed))]
    if len(barred) == 1:
        return f"{column.name} != {barred[0]}"
    return f"{column.name} not in {{{', '.join(barred)}}}"


def _range_text(column: Column, low: int, high: int) -> str:
    name = column.name
    if column.content == "boolean":
        return name if low else f"not {name}"
    if low == high and not column.binned:
        return f"{name} = {column.labels[low]}"
    edges = [label(edge, column.content) for edge in column.edges] or list(column.labels)
    if low == 0:
        return f"{name} <= {edges[high]}"
    if high == column.levels - 1:
        return f"{name} > {edges[low - 1]}"
    return f"{edges[low - 1]} < {name} <= {edges[high]}"
