"""Reads the columns that a command names."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from fsee._encode.dataset import Dataset, Target
from fsee._progress import track
from fsee._read.cells import Cells
from fsee._read.files import ReadOptions, TableFile, open_file
from fsee._read.sources import source_of

Names = Iterable[str] | None


def each(names: Sequence[str]) -> Iterable[str]:
    """The columns to read, with progress if a person is watching."""
    return track(names, len(names), "Reading", sys.stderr.isatty())


def read_columns(
    path: Path, reading: ReadOptions, roles: Mapping[str, str | None], as_text: Names, ignore: Names
) -> tuple[TableFile, dict[str, str], dict[str, Cells]]:
    """The file, its own name for the column of each role, and the columns that are not ignored."""
    with open_file(path, reading) as file:
        found = {r: file.find(name, f"--{r}") for r, name in roles.items() if name is not None}
        as_text = {file.find(name, "--categorical") for name in as_text or ()}
        left_out = {file.find(name, "--ignore") for name in ignore or ()}
        for role, name in found.items():
            if name in left_out:
                raise ValueError(f"Column {name!r} is the {role}, so it cannot be ignored.")
        names = [name for name in file.names if name not in left_out]
        return file, found, {n: file.read(n, "text" if n in as_text else None) for n in each(names)}


def read_dataset(
    path: Path, reading: ReadOptions, target: str, as_text: Names, ignore: Names, bins: int
) -> tuple[TableFile, Dataset]:
    """The rows without a target are left out before anything is fitted."""
    file, roles, cells = read_columns(path, reading, {"target": target}, as_text, ignore)
    outcome = source_of({(target := roles["target"]): cells.pop(target)})
    if not cells:
        raise ValueError(f"There is no column besides the target {target!r}.")
    y = Target.of(outcome, file.rows, bins)
    if y.column.constant:
        raise ValueError(
            f"The target {target!r} has only one class, {y.column.labels[y.codes[0]]!r}, "
            "so there is nothing to learn."
        )
    if y.column.identifier and y.column.kind == "category":
        raise ValueError(f"The target {target!r} is different in nearly every row.")
    X = source_of({name: column.take(y.rows) for name, column in cells.items()})
    return file, Dataset.of(X, replace(y, present=y.present[y.rows]), bins)
