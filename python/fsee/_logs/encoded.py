"""A log's steps as integer codes, and their conversion for the core and for an agent."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.actions import Actions
from fsee._encode.codes import Codes, as_codes, checked
from fsee._encode.column import Column
from fsee._encode.schema import Schema, TableCodes
from fsee._encode.spaces import Part
from fsee._encode.steps import Steps
from fsee._logs.reals import RealValues
from fsee._logs.vectors import parts_of_text, places_among
from fsee._read.cells import read_text
from fsee._read.sources import row_chunks
from fsee._saved import saved_as

GOES_ON, TERMINATED, NEXT_UNKNOWN = range(3)
"""How a step ends, in the codes of the core's log."""
_CHECKED_ROWS = 16_384


@saved_as("Origins")
@dataclass(frozen=True, eq=False)
class Origins:
    """Where a log's arrays came from, among the rows that the user gave."""

    rows: int
    """The number of rows that the user gave, or 0 if unknown."""
    places: NDArray[np.int64]
    """The user's row number for each row of the arrays; empty if unknown."""
    times: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    """The rank of each row's time; empty if no times were given."""
    undivided: bool = False
    """Whether the input was a table with no episodes, endings or next states."""
    merged_actions: bool = False
    """Whether the actions were so many distinct numbers that near ones share a code."""


@saved_as("EncodedLog")
@dataclass(frozen=True, eq=False)
class EncodedLog:
    """Logged transitions. `rows` indexes the real steps. An unknown next state copies the state."""

    schema: Schema
    action_labels: tuple[Any, ...]
    states: TableCodes
    next_states: TableCodes
    raw: bool
    """Whether both state tables hold the user's uint8 values, to be encoded on each read."""
    actions: Codes
    rewards: NDArray[np.float64]
    endings: Codes
    rows: NDArray[np.int64]
    warnings: tuple[str, ...]
    action_names: tuple[str, ...]
    """The names of the action's parts; empty if the user gave none."""
    following: NDArray[np.int64]
    """For each step, the index in `rows` of its episode's next step, or -1. Empty if the
    order of the steps is not known."""
    reals: RealValues | None
    origins: Origins
    propensities: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    truncates: bool = False
    """Whether the user flagged any step as truncated."""

    def __post_init__(self) -> None:
        count = len(self.actions)
        tables_fit = self.states.shape == self.next_states.shape == (count, len(self.schema.names))
        if not tables_fit or not self.rewards.shape == self.endings.shape == (count,):
            raise ValueError("The parts of the log differ in shape.")
        checked("actions", self.actions, 1, len(self.action_labels))
        if not len(checked("rows", self.rows, 1, count)):
            raise ValueError("The log has no steps.")
        binned = {index for index, column in enumerate(self.schema.columns) if column.binned}
        reals_fit = not binned
        if reals := self.reals:
            sizes_fit = len(reals.rows) == len(reals.next_rows) == count
            reals_fit = sizes_fit and reals.now.keys() == binned
        optional = self.propensities, self.origins.places, self.origins.times
        if not reals_fit or any(part.shape not in ((0,), (count,)) for part in optional):
            raise ValueError("The parts of the log differ in shape.")
        checked("places", self.origins.places, 1, self.origins.rows)
        vars(self)["_checksum"] = self._checksum_now()

    def require_unchanged(self) -> None:
        if vars(self)["_checksum"] != self._checksum_now():
            raise ValueError(
                "The observations were changed after this Transitions was made from them. They "
                "were too large to copy, so make it again, or make it from a copy."
            )

    def _checksum_now(self) -> int:
        """A CRC of evenly spaced rows of the arrays that may share the user's memory."""
        arrays = [self.states, self.next_states] if self.raw else []
        arrays += [*self.reals.now.values(), *self.reals.then.values()] if self.reals else []
        checksum = 0
        for array in arrays:
            checksum = zlib.crc32(array[:: 1 + len(array) // _CHECKED_ROWS].tobytes(), checksum)
        return checksum

    def warned(self, *warnings: str) -> Self:
        return replace(self, warnings=(*self.warnings, *warnings))

    def sample(self, most_steps: int, seed: int) -> _core.Trajectories:
        """A random sample of whole episodes."""
        rows, choices = self.rows, len(self.action_labels)
        optional: list[Any] = [self.propensities, self.origins.places, self.origins.times]
        chances, places, times = (part[rows] if len(part) else part for part in optional)
        parts = self.actions[rows], self.endings[rows], self.rewards[rows], chances
        return _core.Trajectories(self.following, *parts, choices, places, times, most_steps, seed)

    def steps(self, which: slice | NDArray[np.intp]) -> Steps:
        rows = self.rows[which]
        states, next_states = (
            as_codes(self.schema.encode(table[rows]) if self.raw else table[rows])
            for table in (self.states, self.next_states)
        )
        rewards = self.rewards[rows, None]
        return Steps(states, self.actions[rows], rewards, next_states, self.endings[rows])

    def chunks(self) -> Iterator[Steps]:
        return map(self.steps, row_chunks(len(self.rows), self.states.shape[1]))

    def chunks_in(self, space: Schema, actions: Actions, by_parts: bool) -> Iterator[Steps]:
        """The steps recoded for an agent's spaces. A mismatch raises before the first chunk."""
        self.require_unchanged()
        log = self.schema
        names = space.names if not log.named and len(log.names) == len(space.names) else log.names
        places = places_among(space.names, space.names, names, "The log lacks the feature")
        lookups = list(map(_lookup, space.columns, (log.columns[place] for place in places)))
        table, offsets = np.concatenate(lookups), np.cumsum([0, *map(len, lookups[:-1])])
        encode = actions.codes if by_parts else actions.encode
        numbers = as_codes([encode(_shaped(label, actions)) for label in self.action_labels])
        unbinned = {
            index: _in_range(column, self.reals.at(place, self.rows, self.rows)).reshape(2, -1)
            for index, (column, place) in enumerate(zip(space.columns, places, strict=True))
            if self.reals and place in self.reals.now
        }

        def recoded(which: slice) -> Steps:
            steps = self.steps(which)
            now, then = (table[s[:, places] + offsets] for s in (steps.states, steps.next_states))
            for index, values in unbinned.items():
                now[:, index], then[:, index] = values[:, which]
            return Steps(now, numbers[steps.actions], steps.rewards, then, steps.terminated)

        return map(recoded, row_chunks(len(self.rows), len(log.names)))


def _shaped(label: Any, actions: Actions) -> Any:
    """Reshapes a logged action to fit the action space, since a log keeps actions flattened."""
    if isinstance(label, str) and (parts := parts_of_text("action", read_text([label]))):
        label = tuple(cells.value(cells.numbers[0].item()) for cells in parts.values())
    layout = actions.parts.layout
    fits = isinstance(layout, Part) and np.size(label) == len(actions.parts.names)
    return np.reshape(label, layout.shape) if fits and np.shape(label) != layout.shape else label


def _lookup(feature: Column, logged: Column) -> NDArray[np.float64]:
    """The agent's value of `feature` for each code of `logged`; zeros if `logged` is binned."""
    if logged.has_missing or not all(isinstance(value, int | float) for value in logged.values):
        raise ValueError(f"Feature {logged.name!r} must hold numbers, with none missing.")
    if logged.binned:
        return np.zeros(logged.arity)
    values = np.array(logged.values, np.float64)
    # A constant 0 or 1 column is encoded with both values, but the agent's space may allow one.
    if logged.kind == "boolean" and logged.constant and {0, 1} & set(feature.values):
        values = values.clip(int(feature.values[0]), int(feature.values[-1]))
    return _in_range(feature, values)


def _in_range(feature: Column, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Checks the values against `feature`'s range, and counts integers from its lowest value."""
    low, high = (
        (int(feature.values[0]), int(feature.values[-1])) if feature.values else (-1e100, 1e100)
    )
    if (outside := ~((low <= values) & (values <= high))).any():
        raise ValueError(
            f"Feature {feature.name!r} is {values[outside][0]:g} in the log, outside its range of "
            f"{low} to {high}."
        )
    if not feature.values:
        return values
    if (values % 1).any():
        raise ValueError(f"Feature {feature.name!r} must hold whole numbers in the log.")
    return values - low
