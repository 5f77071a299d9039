"""Reads the columns that a command names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from fsee._encode.dataset import Dataset, Target
from fsee._encode.schema import Schema
from fsee._encode.spellings import spelling_key
from fsee._phrases import counted, listed
from fsee._read.cells import NUMERIC, Cells, first_alike, is_index
from fsee._read.files import ReadOptions, TableFile, Wanted, open_file
from fsee._read.sources import Source, source_of
from fsee._tables.related import Given
from fsee._tables.weights import Floats, checked_weights

Roles = Mapping[str, str | Sequence[str] | None]


def read_columns(
    path: Path, reading: ReadOptions, roles: Roles
) -> tuple[TableFile, dict[str, Any], dict[str, Cells]]:
    """Returns the file, each role's column names as the file spells them, and the columns' cells.

    A role given as a list returns a list. Index columns are dropped unless an option names them.
    """
    with open_file(path, reading) as file:
        found: dict[str, Any] = {}
        needed: dict[str, str] = {}
        for role, given in roles.items():
            if isinstance(given, str):
                found[role] = file.find(given, f"--{role}")
                needed[found[role]] = role
            elif given is not None:
                found[role] = file.find_all(given, f"--{role}")
                needed |= dict.fromkeys(found[role], role)
        as_text = set(file.find_all(reading.categorical, "--categorical"))
        ignore = set(file.find_all(reading.ignore, "--ignore"))
        if both := sorted(ignore & needed.keys()):
            raise ValueError(
                f"Column {both[0]!r} is the {needed[both[0]]}, so it cannot be ignored."
            )
        cells = file.read(
            Wanted(name, "text" if name in as_text else None, is_time=needed.get(name) == "time")
            for name in file.names
            if name not in ignore
        )
    labels: dict[str, list[str]] = {}
    for name in [name for name in cells if name not in needed and name not in as_text]:
        if name in file.row_labels or is_index(name, cells[name]):
            labels.setdefault(file.row_labels.get(name, "the row labels"), []).append(name)
            del cells[name]
    file.remarks[:0] = (
        f"Left out {listed(names, 5, repr)}, as {what}" for what, names in labels.items()
    )
    for name, column in cells.items():
        if not column.ranked and (pair := first_alike(column.levels, spelling_key)):
            file.remarks.append(f"In {name!r}, {pair[0][:40]!r} and {pair[1][:40]!r} are one label")
    return file, found, cells


def read_for(file: TableFile, schema: Schema, needed: Sequence[int]) -> Source:
    """Reads a model's `needed` columns as their types in training. The rest are blank."""
    wanted, names = [], set(schema.names)
    for column in map(schema.columns.__getitem__, needed):
        if column.identifier:  # only the placeholder of a model that reads nothing
            continue
        found = file.find(column.name, "the model")
        if found != column.name and found in names:
            raise ValueError(f"{str(file.path)!r} has no column {column.name!r} for the model.")
        # A column that was empty in training is unused, so read it as text, which cannot fail.
        content = column.content if column.levels else "text"
        labels = frozenset(map(str, column.values if content == "text" else ()))
        wanted.append((column.name, Wanted(found, content, labels)))
    read = file.read([request for _, request in wanted] or [Wanted(file.names[0], "text")])
    cells = {name: read[request.name] for name, request in wanted}
    absent = Cells(np.full(file.rows, np.nan), "number")
    return source_of({name: cells.get(name, absent) for name in schema.names})


def read_dataset(
    path: Path, reading: ReadOptions, roles: Roles, bins: int, target_bins: int | None = None
) -> tuple[TableFile, Dataset, Given]:
    """Returns the file, its dataset, and the columns of any "group", "time" or "weight" in `roles`.

    The rows without a target are left out before anything is fitted.
    """
    file, found, cells = read_columns(path, reading, roles)
    for first, second in combinations(found, 2):
        if found[first] == found[second]:
            raise ValueError(
                f"Column {found[first]!r} cannot be both the {first} and the {second}."
            )
    target = found.pop("target")
    about = {role: cells.pop(name) for role, name in found.items()}
    outcome = source_of({target: cells.pop(target)})
    if not cells:
        raise ValueError(f"There is no column besides the target {target!r}.")
    y = Target.of(outcome, file.rows, target_bins or bins)
    if y.column.constant:
        raise ValueError(
            f"The target {target!r} has only one class, {y.column.labels[y.codes[0]]!r}, "
            "so there is nothing to learn."
        )
    if y.column.identifier and y.column.kind == "category":
        raise ValueError(f"The target {target!r} is different in nearly every row.")
    X = source_of({name: cells[name].take(y.rows) for name in cells} if y.dropped else cells)
    del cells  # frees the columns, which may be large, where `X` has copied them
    about = {role: column.take(y.rows) for role, column in about.items()}
    groups, time = (
        source_of({found[r]: about[r]}) if r in about else None for r in ("group", "time")
    )
    weights = _weights(found["weight"], about["weight"]) if "weight" in about else None
    return (
        file,
        Dataset.of(X, replace(y, present=y.present[y.rows]), bins),
        Given(groups, time, weights),
    )


def _weights(name: str, cells: Cells) -> Floats:
    if cells.content not in NUMERIC:
        raise ValueError(f"The weight {name!r} holds {cells.content} values, not only numbers.")
    if missing := int(np.isnan(cells.numbers).sum()):
        raise ValueError(f"The weight {name!r} is missing in {counted(missing, 'row')}.")
    return checked_weights(f"The weight {name!r}", cells.numbers)
