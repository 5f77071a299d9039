"""Matches the actions that a user gives with the distinct actions of a log."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.column import fit_column
from fsee._logs.inputs import action_parts
from fsee._logs.read.signals import nearest_places
from fsee._logs.vectors import open_log, places_among
from fsee._read.cells import NUMERIC, Cells
from fsee._read.sources import Source

Places = NDArray[np.int32]

MISSING, UNLOGGED = _core.OffPolicyEvaluation.UNKNOWN, _core.OffPolicyEvaluation.BEYOND


def is_one_action(given: Any, parts: int) -> bool:
    if isinstance(given, Source):
        return False
    if isinstance(given, Mapping):
        return not any(map(np.ndim, given.values()))
    if isinstance(given, tuple | list) and parts > 1:
        return len(given) == parts and not any(map(np.ndim, given))
    return not hasattr(given, "__len__") or isinstance(given, str) or np.ndim(given) == 0


def places_of_actions(
    given: Any, labels: Sequence[Any], names: Sequence[str], amounts: bool
) -> Places:
    """Each action's index in the logged `labels`, whose parts have `names`; or MISSING or UNLOGGED.

    With `amounts` (continuous actions), one within the logged range gets the nearest label's index.
    """
    source = open_log(given, lambda _: True)
    if source.width != len(names):
        raise ValueError(f"An action has {source.width} parts here, but {len(names)} in the log.")
    try:
        order = places_among(names, names, source.names or names, "")
    except ValueError:
        order = list(range(len(names)))
    parts = list(map(source.column, order))
    logged = action_parts(labels, "action", names)
    if amounts:
        places = _nearest_amounts(parts[0], logged.column(0).numbers)
    else:
        places = _equal_labels(parts, list(map(logged.column, range(logged.width))))
    missing = np.any([np.isnan(cells.numbers) for cells in parts], axis=0)
    return np.where(missing, MISSING, places).astype(np.int32)


def _nearest_amounts(given: Cells, logged: NDArray[Any]) -> NDArray[np.intp]:
    if given.content not in NUMERIC:
        raise ValueError(f"The log's actions are amounts, but these are {given.content}.")
    inside = (logged[0] <= given.numbers) & (given.numbers <= logged[-1])
    return np.where(inside, nearest_places(logged, given.numbers), UNLOGGED)


def _equal_labels(given: list[Cells], logged: list[Cells]) -> NDArray[np.intp]:
    given_codes, logged_codes = [], []
    for part, known in zip(given, logged, strict=True):
        if part.content in NUMERIC and known.content in NUMERIC:  # so that 1 matches True
            part, known = Cells(part.values, "number"), Cells(known.values, "number")
        column = fit_column("action", known, 2, "category")
        given_codes.append(column.encode(part))
        logged_codes.append(column.encode(known))
    places = {tuple(key): place for place, key in enumerate(np.transpose(logged_codes).tolist())}
    distinct, rows = np.unique(np.transpose(given_codes), axis=0, return_inverse=True)
    return np.array([places.get(tuple(key), UNLOGGED) for key in distinct.tolist()])[rows]
