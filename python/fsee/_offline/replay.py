"""Logged steps in the codes of an agent's spaces."""

from collections.abc import Iterator

import numpy as np

from fsee._data.codes import Codes, as_codes
from fsee._data.column import Column
from fsee._data.spaces import ActionSchema, SpaceSchema
from fsee._data.steps import Steps
from fsee._offline.transitions import Transitions


def replay(transitions: Transitions, space: SpaceSchema, actions: ActionSchema) -> Iterator[Steps]:
    """Refuses at once, before any step is given, a log that does not fit the spaces."""
    if not isinstance(transitions, Transitions):
        raise TypeError(f"Give an fsee.Transitions, not a {type(transitions).__name__}.")
    data = transitions._encoded
    names = data.schema.names
    if not data.schema.named and len(names) == len(space.names):
        names = list(space.names)
    place = {name: index for index, name in enumerate(names)}
    if lacking := [name for name in space.names if name not in place]:
        raise ValueError(f"The log lacks the feature {lacking[0]!r}.")
    places = [place[name] for name in space.names]
    lookups = [
        _lookup(data.schema.columns[index], start, arity)
        for index, start, arity in zip(places, space.starts, space.arities, strict=True)
    ]
    table, offsets = np.concatenate(lookups), np.cumsum([0, *map(len, lookups[:-1])])
    numbers = as_codes([actions.encode(label) for label in data.action_labels])

    def recoded(steps: Steps) -> Steps:
        states, next_states = (
            as_codes(table[codes[:, places] + offsets])
            for codes in (steps.states, steps.next_states)
        )
        return Steps(states, numbers[steps.actions], steps.rewards, next_states, steps.terminated)

    return map(recoded, data.chunks())


def _lookup(column: Column, start: int, arity: int) -> Codes:
    if column.binned:
        raise ValueError(
            f"Feature {column.name!r} was binned in the log; if it is discrete, name it in "
            "`categorical`."
        )
    if column.has_missing or not all(isinstance(value, int) for value in column.values):
        raise ValueError(f"Feature {column.name!r} must hold whole numbers, with none missing.")
    values = np.array(column.values, np.int64)
    # A constant 0 or 1 is given both codes, whichever the space has.
    outside = (values < start) | (values >= start + arity)
    if outside.any() and not (column.kind == "boolean" and column.constant and not outside.all()):
        raise ValueError(
            f"Feature {column.name!r} is {values[outside][0]} in the log, outside its range of "
            f"{start} to {start + arity - 1}."
        )
    return as_codes(np.clip(values - start, 0, arity - 1))
