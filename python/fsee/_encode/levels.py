"""Discretises real-valued actions to a few evenly spaced levels."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from gymnasium import spaces

from fsee import _core
from fsee._encode.column import Column
from fsee._encode.schema import Schema
from fsee._encode.spaces import UNBOUNDED, is_real
from fsee._read.nested import leaves, matching, rebuilt


def level_count(numbers: int, others: int, on_reals: bool) -> int:
    """How many levels each of an action's `numbers` real parts gets; odd keeps the midpoint.

    `others` counts the joint values of the discrete parts. `on_reals` says that observations are
    real-valued, so that planning may need a state grid, which allows only MAX_GRID_ACTIONS actions.
    """
    for count in (9, 7, 5):
        if others * count**numbers <= _core.MAX_GRID_ACTIONS:
            return count
    only_two_fit = others * 2**numbers <= _core.MAX_GRID_ACTIONS < others * 3**numbers
    return 2 if on_reals and only_two_fit else 3


def schema_with_levels(space: Any, on_reals: bool) -> Schema:
    """An action space's schema, with each real part discretised into an "ordered" column."""
    found = [leaf for _, leaf in leaves(space)]
    if not any(map(is_real, found)):
        return Schema.of_space(space, is_action=True)
    # Real Boxes become one-valued integer Boxes, so that `of_space` can name all the columns.
    blanks = (spaces.Box(0, 0, leaf.shape, np.int64) if is_real(leaf) else leaf for leaf in found)
    schema = Schema.of_space(rebuilt(space, blanks), is_action=True)
    boxes = list(filter(is_real, found))
    numbers = sum(int(np.count_nonzero(box.low < box.high)) for box in boxes)
    count = level_count(numbers, math.prod(schema.arities), on_reals)
    rest, columns, parts = iter(schema.columns), [], []
    for leaf, (_, part) in zip(found, leaves(schema.layout), strict=True):
        own = list(islice(rest, math.prod(part.shape)))
        if is_real(leaf):
            bounds = zip(own, leaf.low.flat, leaf.high.flat, strict=True)
            own = [_with_levels(column, low, high, count) for column, low, high in bounds]
        columns += own
        parts.append(replace(part, dtype=str(leaf.dtype)))
    return replace(schema, columns=tuple(columns), layout=rebuilt(schema.layout, iter(parts)))


def _with_levels(column: Column, low: Any, high: Any, count: int) -> Column:
    if max(abs(float(low)), abs(float(high))) >= UNBOUNDED:
        raise ValueError(
            f"{column.name!r} is unbounded, and a real-valued action is taken at levels between "
            "its bounds. Give the action space's Box a finite low and high."
        )
    shares = np.linspace(0, 1, count)
    levels = ((1 - shares) * float(low) + shares * float(high)).astype(low.dtype).clip(low, high)
    return replace(column, kind="ordered", values=tuple(np.unique(levels).tolist()))


def nearest_codes(schema: Schema, action: Any) -> list[int]:
    """For each number in the action, the code of its nearest level or of its discrete value."""
    numbers: list[Any] = []
    items = matching(schema.layout, action, "The action")
    for (_, part), item in zip(leaves(schema.layout), items, strict=True):
        read = np.ravel(part.read(item))
        # Cast to the Box's dtype, so that 0.7 is within a float32 Box that ends at 0.7.
        numbers += (read.astype(part.dtype) if part.is_real else read).tolist()
    return list(map(_nearest_code, schema.columns, numbers))


def _nearest_code(column: Column, number: Any) -> int:
    values: Any = column.values
    if not values[0] <= number <= values[-1]:
        raise ValueError(
            f"{column.name!r} is {number}, outside its range of {values[0]} to {values[-1]}."
        )
    if isinstance(values, range):
        return values.index(number)
    return min(range(len(values)), key=lambda code: abs(values[code] - number))


def action_at(schema: Schema, codes: Iterable[int]) -> Any:
    """The member of the action space that has these codes."""
    values = (column.values[code] for column, code in zip(schema.columns, codes, strict=True))
    items = (
        part.build(np.array(list(islice(values, math.prod(part.shape)))))
        for _, part in leaves(schema.layout)
    )
    return rebuilt(schema.layout, items)
