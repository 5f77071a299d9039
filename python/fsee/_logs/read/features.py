"""Decides which of a log's columns are features, and which of those are categorical."""

from collections.abc import Callable, Sequence

from fsee._encode.column import Kind
from fsee._logs.read.future import present_names
from fsee._logs.vectors import parts_named
from fsee._phrases import listed
from fsee._read.cells import is_index, may_be_index
from fsee._read.sources import Source


def without_index(source: Source) -> tuple[Source, list[str]]:
    """The columns that are not a frame's row labels, and a warning that names any left out."""
    names = source.names or ()
    index = [n for i, n in enumerate(names) if may_be_index(n) and is_index(n, source.column(i))]
    if not index or len(index) == len(names):
        return source, []
    kept = source.take([place for place, name in enumerate(names) if name not in index])
    return kept, [f"Left out {listed(index, 5, repr)}, the index of a data frame."]


def text_kept_whole(names: Sequence[str]) -> Callable[[str], bool]:
    """A test of whether a column is in `names`, or holds the next value of such a column."""
    return lambda name: name in names or (bool(names) and name in present_names([*names, name]))


def kinds_of(categorical: Sequence[str], source: Source) -> dict[str, Kind]:
    names = dict.fromkeys(map(source.name, range(source.width)))
    return {part: "category" for name in categorical for part in parts_named(name, names)}
