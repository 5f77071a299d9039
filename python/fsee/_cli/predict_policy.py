"""A saved policy's action for each row of a file."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fsee._logs.history import lagged_inputs
from fsee._logs.read.signals import Flags, flags_of, ranks_of
from fsee._logs.reals import Rows
from fsee._logs.vectors import open_log
from fsee._read.cells import Cells
from fsee._read.files import ReadOptions, TableFile, Wanted, open_file
from fsee._read.sources import source_of
from fsee._state import SelectedState

Episodes = Mapping[str, Sequence[str]]
"""The columns that were given to each of --episode, --time, --terminated and --truncated."""


def policy_actions(
    state: SelectedState, path: Path, reading: ReadOptions, given: Episodes
) -> tuple[TableFile, list[Any]]:
    """Returns the file and each row's action, chosen with its episode's earlier rows as history."""
    if (need := state._history_needed) and not any(given.values()):
        raise ValueError(
            f"The policy {need}, so it needs each episode's earlier rows. Give --episode, or "
            "--time if the file is one episode."
        )
    inputs, read = state._inputs, state._read
    columns = {column.name: column for column in map(inputs.column, read)}
    with open_file(path, reading) as file:
        wanted = {}
        for name, column in columns.items():
            whole = re.split(r"[.\[]", name)[0]  # in CSV, x[0], x[1]... may be one column x
            if name not in file.names and whole != name and whole in file.names:
                wanted[whole] = Wanted(whole)
            else:
                labels = frozenset(map(str, column.values if column.content == "text" else ()))
                wanted[name] = Wanted(file.find(name, "the policy"), column.content, labels)
        found = {role: [file.find(n, f"--{role}") for n in names] for role, names in given.items()}
        keys = [Wanted(n, is_time=n in found["time"]) for names in found.values() for n in names]
        cells = file.read([*keys, *wanted.values()] or [Wanted(file.names[0], "text")])
    named = {name: cells[request.name] for name, request in wanted.items()}
    source = open_log(source_of(named), columns.__contains__) if named else source_of(cells)
    values, steps = lagged_inputs(inputs, read, source, *_in_order(found, cells, file.rows))
    chosen = state._decide(values, steps if need else np.zeros_like(steps))
    return file, [state._actions[action] for action in chosen.tolist()]


def _in_order(columns: Episodes, cells: dict[str, Cells], rows: int) -> tuple[Rows, Flags]:
    """The rows sorted by episode and time, and whether each sorted row starts an episode."""
    episodes = ranks_of({name: cells[name] for name in columns["episode"]}, rows)
    times = ranks_of({name: cells[name] for name in columns["time"]}, rows, ordered=True)
    order = np.lexsort([times, episodes])
    starts = np.diff(episodes[order], prepend=-1) != 0
    for name in (*columns["terminated"], *columns["truncated"]):
        starts[1:] |= flags_of(name, cells[name], needed=False)[order[:-1]]
    return order, starts
