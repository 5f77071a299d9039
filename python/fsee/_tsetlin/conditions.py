"""A clause's literals, folded into one condition a column and worded in the user's terms."""

from collections.abc import Iterable
from functools import cache

from fsee._data.cells import label
from fsee._data.column import Column
from fsee._data.table import TableSchema
from fsee._tsetlin.bits import BitLayout

Condition = tuple[int, int]
"""A column's index, and the codes that it allows as the set bits of an integer."""


class Conditions:
    def __init__(self, schema: TableSchema, layout: BitLayout) -> None:
        self._columns, self._layout = schema.columns, layout
        self._of_literal = cache(self._literal_condition)
        self.text = cache(self._text)

    def fold(self, literals: Iterable[int]) -> tuple[Condition, ...] | None:
        """The conditions in column order, or None if no row can meet them."""
        allowed: dict[int, int] = {}
        for index, codes in map(self._of_literal, literals):
            allowed[index] = allowed.get(index, codes) & codes
        return tuple(sorted(allowed.items())) if all(allowed.values()) else None

    def _literal_condition(self, literal: int) -> Condition:
        negated, bit = divmod(literal, len(self._layout))
        index = int(self._layout.columns[bit])
        codes = (2 << int(self._layout.highs[bit])) - (1 << int(self._layout.lows[bit]))
        return index, _every_code(self._columns[index]) ^ codes if negated else codes

    def _text(self, index: int, allowed: int) -> str:
        column = self._columns[index]
        missing = column.has_missing << column.levels
        if allowed == missing:
            return f"{column.name} is missing"
        if allowed | missing == _every_code(column):
            return f"{column.name} is not missing"
        if column.kind == "category":
            return _category_text(column, allowed)
        known = allowed & ~missing
        text = _range_text(column, (known & -known).bit_length() - 1, known.bit_length() - 1)
        return f"({text} or {column.name} is missing)" if allowed & missing else text


def _every_code(column: Column) -> int:
    """For categories, that includes the code of those never seen."""
    return (1 << (column.arity + (column.kind == "category"))) - 1


def _category_text(column: Column, allowed: int) -> str:
    labels = column.labels
    if not allowed >> column.arity:
        return f"{column.name} = {labels[allowed.bit_length() - 1]}"
    barred = [text for code, text in enumerate(labels) if not allowed >> code & 1]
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
