"""What a policy may read: a log's features and the parts of its action, now or some steps back."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.column import Column, Kind
from fsee._encode.edges import bin_codes
from fsee._encode.schema import MAX_BINS, Schema
from fsee._logs.encoded import EncodedLog
from fsee._logs.reals import Rows
from fsee._read.cells import Cells, read_cells
from fsee._read.nested import flattened
from fsee._read.sources import Source, source_of

Numbers = NDArray[np.float64]

MAX_LAG = 50
MOST_CELLS = 16_000_000
"""The limit on steps times inputs in a search. A cell takes about 12 bytes."""
_FEWEST_STEPS, _MOST_STEPS = 5_000, 60_000
"""Bounds on the state search's sample. The upper suffices for the weakest effect worth keeping."""


@dataclass(frozen=True)
class Inputs:
    """An input is a feature or action part at some lag, numbered `lag * width + column`."""

    features: Schema
    action: Schema

    @classmethod
    def of(cls, data: EncodedLog, labels: bool = False) -> Self:
        """The inputs of a log. With `labels`, a numeric action is read as a category."""
        parts = _action_parts(data)
        kinds: dict[str, Kind] = {parts.name(0): "category"} if labels else {}
        return cls(data.schema, Schema.fit(parts, MAX_BINS, kinds))

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return self.features.columns + self.action.columns

    @property
    def width(self) -> int:
        return len(self.columns)

    def column(self, number: int) -> Column:
        return self.columns[number % self.width]

    def lag(self, number: int) -> int:
        return number // self.width

    def name(self, number: int) -> str:
        name, lag = self.column(number).name, self.lag(number)
        return f"{name}[-{lag}]" if lag > 0 else name

    def is_action(self, number: int) -> bool:
        return number % self.width >= len(self.features.columns)

    def are_valid(self, numbers: Iterable[int]) -> bool:
        current_action = range(len(self.features.columns), self.width)
        return all(n not in current_action and 0 <= self.lag(n) <= MAX_LAG for n in numbers)

    def present(self, numbers: Iterable[int]) -> list[int]:
        return [number for number in numbers if number < self.width]

    def deepest(self, numbers: Iterable[int]) -> int:
        return max(map(self.lag, numbers), default=0)

    def observe(
        self, data: EncodedLog, numbers: Iterable[int], most_steps: int, seed: int
    ) -> _core.Observations:
        """Samples whole episodes, with the actions and the features that inputs `numbers` read."""
        sample = data.sample(most_steps, seed)
        parts = _action_parts(data)
        actions = [
            _core.Observed(numbers_of(column, parts.column(index)), has_labels(column))
            for index, column in enumerate(self.action.columns)
        ]
        seen = _core.Observations(sample, len(self.features.columns), actions)
        rows, next_of = np.split(data.rows[sample.source], [sample.steps])
        wanted = {number % self.width for number in numbers if not self.is_action(number)}
        for feature in sorted(wanted):
            values = numbers_at(data, feature, rows, next_of)
            seen.add(feature, _core.Observed(values, has_labels(self.columns[feature])))
        return seen


def sampled_steps(inputs: int) -> int:
    return min(max(MOST_CELLS // inputs, _FEWEST_STEPS), _MOST_STEPS)


def numbers_at(data: EncodedLog, feature: int, rows: Rows, next_of: Rows) -> Numbers:
    """A feature's values in the states at `rows`, followed by the next states at `next_of`."""
    column = data.schema.columns[feature]
    if column.binned and data.reals:
        return data.reals.at(feature, rows, next_of)
    codes = np.concatenate([data.states[rows, feature], data.next_states[next_of, feature]])
    values: Numbers = _by_code(column)[
        column.encode(Cells(codes, column.content)) if data.raw else codes
    ]
    return values


def has_labels(column: Column) -> bool:
    return column.kind == "category"


def numbers_of(column: Column, cells: Cells) -> Numbers:
    """The cells as floats: numbers unchanged, and categories and ordered text as their codes."""
    codes = column.known_codes(cells)
    if has_labels(column) or column.content == "text":
        return _by_code(column)[codes]
    return cells.numbers.astype(np.float64)


def nearest_codes(column: Column, numbers: Numbers) -> Codes:
    """Each number's code. A number that the log lacks gets the nearest logged number's code."""
    if has_labels(column):
        return numbers.astype(np.uint16)
    values = _by_code(column)[:-1]
    return bin_codes(numbers, column.edges if column.binned else values[:-1] / 2 + values[1:] / 2)


def _by_code(column: Column) -> Numbers:
    if has_labels(column):
        return np.arange(column.arity, dtype=np.float64)
    values = range(column.levels) if column.content == "text" else column.values
    return np.array([*values, np.nan], np.float64)


def action_parts(labels: Sequence[Any], root: str, names: Sequence[str]) -> Source:
    """A table with a row per action and a column per part, named by `names` or else from `root`."""
    columns: Mapping[str, NDArray[Any]]
    if all(type(label) in (int, float) for label in labels):  # fast path for thousands of numbers
        columns = {root: np.array(labels)}
    else:
        rows = [flattened({root: label}, single=True) for label in labels]
        columns = {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
    parts = zip(names or columns, columns.values(), strict=True)
    return source_of({name: read_cells(name, values) for name, values in parts})


def _action_parts(data: EncodedLog) -> Source:
    is_taken = any(re.match(r"action($|[.\[])", name) for name in data.schema.names)
    return action_parts(data.action_labels, "action_" if is_taken else "action", data.action_names)
