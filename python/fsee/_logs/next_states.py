"""A log's next states, brought into line with its states."""

from dataclasses import replace

import numpy as np

from fsee._logs.signals import Flags
from fsee._read.cells import Cells, joined
from fsee._read.sources import Source, places_of


def aligned(after: Source, before: Source) -> Source:
    """Next states, with their columns in the order of the states'."""
    if after.width != before.width:
        raise ValueError(
            f"observations has {before.width:,} features, but next_observations has "
            f"{after.width:,}."
        )
    if before.names is None or after.names is None or before.names == after.names:
        return replace(after, names=before.names)
    return after.take(places_of(before.names, after.names, "next_observations lacks the column"))


def recorded(source: Source) -> Flags:
    """The rows that are not wholly missing."""
    found = np.full(source.rows, source.small is not None)
    for index in range(source.width):
        if found.all():
            break
        found |= ~np.isnan(source.column(index).numbers)
    return found


def pooled(before: Source, after: Source, known: Flags) -> Source:
    """States and the `known` next states as one table, which is read a column at a time."""
    rows = slice(None) if known.all() else known

    def read(index: int, name: str) -> Cells:
        return joined(before.read(index, name), after.read(index, name).take(rows))

    return Source(before.rows + int(known.sum()), before.width, before.names, read)
