"""A log's next states: matched to the states' columns, and encoded by the same schema."""

from dataclasses import replace

import numpy as np

from fsee._encode.codes import Codes, as_codes
from fsee._encode.column import Kind
from fsee._encode.schema import Schema, TableCodes
from fsee._logs.encoded import GOES_ON, NEXT_UNKNOWN, TERMINATED
from fsee._logs.read.future import present_names
from fsee._logs.read.signals import Flags
from fsee._logs.reals import MOST_COPIED
from fsee._read.cells import Cells, joined
from fsee._read.sources import Source, places_of


def aligned(after: Source, before: Source) -> Source:
    """The next states `after`, with their columns reordered and renamed to match `before`."""
    if after.width != before.width:
        raise ValueError(
            f"observations has {before.width:,} features, but next_observations has "
            f"{after.width:,}."
        )
    if before.names is None or after.names is None or before.names == after.names:
        return replace(after, names=before.names)
    names = after.names
    if set(names) != set(before.names):
        present = present_names([*before.names, *(n for n in names if n not in before.names)])
        names = tuple(present.get(name, name) for name in names)
    places = places_of(before.names, names, "next_observations lacks the column")
    return replace(after.take(places), names=before.names)


def recorded(source: Source) -> Flags:
    """For each row, whether any of its cells has a value."""
    found = np.full(source.rows, source.small is not None)
    for index in range(source.width):
        if found.all():
            break
        found |= ~np.isnan(source.column(index).numbers)
    return found


def endings_of(terminated: Flags, next_known: Flags) -> Codes:
    return as_codes(np.select([terminated, next_known], [TERMINATED, GOES_ON], NEXT_UNKNOWN))


def encoded_alike(
    before: Source, after: Source, known: Flags, bins: int, kinds: dict[str, Kind]
) -> tuple[Schema, TableCodes, TableCodes, bool]:
    """Returns one schema for both, states, next states, and whether those are still unencoded."""
    schema = Schema.fit(_pooled(before, after, known), bins, kinds, sampled=True)
    if before.small is not None and after.small is not None:
        copy = before.small.size <= MOST_COPIED or None
        return schema, np.array(before.small, copy=copy), np.array(after.small, copy=copy), True
    states, next_states = schema.encode(before), schema.encode(after)
    if not known.all():
        next_states = np.where(known[:, None], next_states, states)
    return schema, states, next_states, False


def _pooled(before: Source, after: Source, known: Flags) -> Source:
    """Stacks states and `known` next states as one table, built lazily a column at a time."""
    rows = slice(None) if known.all() else known

    def read(index: int, name: str) -> Cells:
        return joined(before.read(index, name), after.read(index, name).take(rows))

    return Source(before.rows + int(known.sum()), before.width, before.names, read)
