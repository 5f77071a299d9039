"""The inputs of a policy, read from an observation and from the steps before it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._logs.inputs import Inputs, Numbers, numbers_of
from fsee._logs.reals import Rows
from fsee._logs.vectors import places_among, read_state
from fsee._read.cells import Cells
from fsee._read.nested import flattened
from fsee._read.sources import Source


def steps_in(history: Any) -> int:
    if isinstance(history, str | bytes | Mapping) or not isinstance(history, Sequence):
        raise TypeError(
            "history must be a list of the episode's earlier steps, oldest first, not "
            f"{type(history).__name__}. For the rows of a frame, give frame.to_dict('records')."
        )
    return len(history)


def read_inputs(
    inputs: Inputs, wanted: Sequence[int], given: Any, history: Sequence[Any], many: bool
) -> tuple[int, dict[int, Numbers]]:
    """The number of observations given, and each input's values. A lag before the start is NaN."""
    present = inputs.present(wanted)
    rows, cells = read_state(given, inputs.features, list(map(inputs.name, present)), many)
    found = dict(zip(present, map(numbers_of, map(inputs.column, present), cells), strict=True))
    for lag in sorted(set(map(inputs.lag, wanted)) - {0}):
        numbers = [number for number in wanted if inputs.lag(number) == lag]
        if lag > len(history):
            found |= {number: np.full(rows, np.nan) for number in numbers}
            continue
        try:
            for number, earlier in _read_step(inputs, numbers, history[-lag], many).items():
                if (count := len(earlier.numbers)) != rows:
                    raise ValueError(f"It has {count:,} rows, but the table has {rows:,}.")
                found[number] = numbers_of(inputs.column(number), earlier)
        except ValueError as error:
            raise ValueError(f"In history[-{lag}]: {error}") from None
    return rows, found


def lagged_inputs(
    inputs: Inputs, wanted: Sequence[int], table: Source, order: Rows, starts: NDArray[np.bool_]
) -> tuple[dict[int, Numbers], NDArray[np.uint32]]:
    """Each input's values and each row's time in its episode. `order` sorts the rows into steps.

    `starts` marks the places in that order at which an episode starts.
    """
    places = np.arange(len(order))
    steps = places - np.maximum.accumulate(places * starts)
    values = {number: np.full(len(order), np.nan) for number in wanted}
    for number, lagged in values.items():
        column, later = inputs.column(number), places[steps >= inputs.lag(number)]
        names = (inputs.action if inputs.is_action(number) else inputs.features).names
        (place,) = places_among([column.name], names, table.names or names, "The file lacks")
        cells = table.column(place).take(order[later - inputs.lag(number)])
        lagged[order[later]] = numbers_of(column, cells) if len(later) else ()
    return values, steps[np.argsort(order)].astype(np.uint32)


def _read_step(inputs: Inputs, numbers: list[int], step: Any, many: bool) -> dict[int, Cells]:
    """Inputs from one earlier step: a record that names its action, or (observation, action)."""
    observation = action = step
    if type(step) is tuple and len(step) == 2:
        observation, action = step
        if not isinstance(action, Mapping):
            parts = flattened({"action": action}, single=not many).values()
            if len(parts) != len(names := inputs.action.names):
                raise ValueError(
                    f"The action has {len(parts)} parts, but the log's had {len(names)}."
                )
            action = dict(zip(names, (part if many else part[0] for part in parts), strict=True))
    elif not any(hasattr(step, name) for name in ("keys", "columns", "_asdict")):
        raise ValueError("A step must name its columns, or be a tuple (observation, action).")
    found: dict[int, Cells] = {}
    for schema, given in ((inputs.features, observation), (inputs.action, action)):
        if wanted := [n for n in numbers if inputs.is_action(n) == (schema is inputs.action)]:
            _, cells = read_state(given, schema, [inputs.column(n).name for n in wanted], many)
            found |= zip(wanted, cells, strict=True)
    return found
