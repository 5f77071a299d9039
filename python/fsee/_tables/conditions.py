"""A model's clauses as conditions on columns, and the points that each gives a row of codes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.column import Column
from fsee._encode.schema import Schema, TableCodes
from fsee._tables.bits import BitLayout
from fsee._tables.weights import Floats

Ranges = tuple[tuple[int, int], ...]


class Conjunction(NamedTuple):
    label: int
    weight: int
    clause: int
    """The first of the clauses that come to these conditions."""
    conditions: tuple[tuple[int, Ranges], ...]
    """For each column that it reads, the inclusive ranges of the codes that pass."""


def code_count(column: Column) -> int:
    """How many codes the column has, with an extra one, if categorical, for unseen labels."""
    return column.arity + (column.kind == "category")


def conjunctions(
    clauses: _core.WeightedClauses,
    schema: Schema,
    bits: BitLayout,
    wanted: NDArray[np.bool_] | None = None,
) -> list[Conjunction]:
    """The `wanted` clauses with duplicates merged, heaviest first."""
    wanted = np.ones(len(clauses), bool) if wanted is None else wanted
    counts = [*map(code_count, schema.columns)]
    return [
        Conjunction(label, weight, clause, tuple((i, tuple(ranges)) for i, ranges in conditions))
        for label, weight, clause, conditions in clauses.rules(
            bits.columns, bits.lows, bits.highs, counts, wanted
        )
    ]


class Passes:
    """How far each code passes a condition: 0 or 1, or for an unseen blank, the share of the
    training rows that passed. Without `bit_shares`, such a blank is the lowest value."""

    def __init__(self, schema: Schema, bits: BitLayout, bit_shares: Floats | None) -> None:
        self._schema, self._bits, self._shares = schema, bits, bit_shares
        self._known: dict[tuple[int, Ranges], Floats] = {}

    def by_code(self, index: int, ranges: Ranges) -> Floats:
        if (known := self._known.get((index, ranges))) is not None:
            return known
        column = self._schema.columns[index]
        passes = np.zeros(column.arity + 1)
        for low, high in ranges:
            passes[low : high + 1] = 1
        if column.kind != "category":
            passes[-1] = passes[0]
            if self._shares is not None and not column.has_missing:
                own = self._bits.columns == index  # each is set from some code up
                above = np.concatenate([[1], self._shares[own], [0]])
                passes[-1] = -np.diff(above) @ passes[[0, *self._bits.lows[own]]]
        self._known[index, ranges] = passes
        return passes

    def points(self, rule: Conjunction, codes: TableCodes) -> Floats:
        points = np.full(len(codes), float(rule.weight))
        for index, ranges in rule.conditions:
            points *= self.by_code(index, ranges)[codes[:, index]]
        return points
