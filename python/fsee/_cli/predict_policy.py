"""A saved policy's action for each row of a file."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fsee._logs.history import lagged_inputs
from fsee._logs.signals import ranks_of
from fsee._logs.vectors import open_log
from fsee._read.files import ReadOptions, TableFile, Wanted, open_file
from fsee._read.sources import source_of
from fsee._state import SelectedState


def policy_actions(
    state: SelectedState, path: Path, reading: ReadOptions, episode: Sequence[str], time: str | None
) -> tuple[TableFile, list[Any]]:
    """Earlier steps are the earlier rows of the same episode, with the actions taken in them."""
    if (need := state._history_needed) and not (episode or time):
        raise ValueError(
            f"The policy {need}, so it needs each episode's earlier rows. Give --episode, or "
            "--time if the file is one episode."
        )
    inputs, read = state._inputs, state._read
    columns = {column.name: column for column in map(inputs.column, read)}
    with open_file(path, reading) as file:
        wanted = {}
        for name, column in columns.items():
            whole = re.split(r"[.\[]", name)[0]  # in text, a vector is one column
            if name not in file.names and whole != name and whole in file.names:
                wanted[whole] = Wanted(whole)
            else:
                labels = frozenset(map(str, column.values if column.content == "text" else ()))
                wanted[name] = Wanted(file.find(name, "the policy"), column.content, labels)
        episodes = [file.find(name, "--episode") for name in episode]
        times = [file.find(time, "--time")] if time else []
        keys = [Wanted(name, is_time=name in times) for name in (*episodes, *times)]
        cells = file.read([*keys, *wanted.values()] or [Wanted(file.names[0], "text")])
    named = {name: cells[own.name] for name, own in wanted.items()}
    episode_ranks = ranks_of({name: cells[name] for name in episodes}, file.rows)
    time_ranks = ranks_of({name: cells[name] for name in times}, file.rows, ordered=True)
    source = open_log(source_of(named), columns.__contains__) if named else source_of(cells)
    order = np.lexsort([time_ranks, episode_ranks])
    values, steps = lagged_inputs(inputs, read, source, order, episode_ranks)
    chosen = state._decide(values, steps if need else np.zeros_like(steps))
    return file, [state._actions[action] for action in chosen.tolist()]
