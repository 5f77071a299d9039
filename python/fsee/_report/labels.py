"""Warnings about labels that look alike, and labels that were not seen in training."""

from collections.abc import Iterator, Sequence
from unicodedata import normalize

from fsee._encode.column import Column
from fsee._encode.schema import Schema
from fsee._phrases import counted, first_lines, listed
from fsee._read.cells import first_alike
from fsee._read.sources import Source

_MAX_WARNINGS = 5


def lookalike_warnings(columns: Sequence[Column]) -> list[str]:
    """Warns of labels that look alike. They stay distinct: AA and Aa can be different genotypes."""
    found = [
        f"Column {column.name!r} has both {pair[0][:40]!r} and {pair[1][:40]!r}, which differ only "
        "in letter case, width, spaces or a final stop. They are kept apart."
        for column in columns
        if column.content == "text" and not column.identifier and (pair := _lookalikes(column))
    ]
    return first_lines(found, _MAX_WARNINGS, "more columns have such labels.")


def subjects_warning(schema: Schema, columns: Sequence[int]) -> str:
    names = listed(columns, 5, schema.names.__getitem__)
    return (
        f"Left out for naming subjects: {names}. If new rows will be of the same subjects, give "
        "independent=True (--independent in the command)."
    )


def unseen_warnings(schema: Schema, source: Source, fitted_by: str) -> Iterator[str]:
    """A warning for each categorical or constant column in which `source` has a new value."""
    places = schema.places(source.names, source.width, source.numbered)
    for index in schema.closed:
        column = schema.columns[index]
        cells = source.read(places[index], column.name)
        if unseen := set(filter(None, cells.spelt()[0])).difference(column.labels):
            yield (
                f"Column {column.name!r} has {counted(len(unseen), 'value')} that {fitted_by} "
                f"never saw, such as {min(unseen)[:40]!r}."
            )


def _lookalikes(column: Column) -> tuple[str, str] | None:
    labels = map(str, column.values)
    return first_alike(labels, lambda t: normalize("NFKC", t).casefold().strip().rstrip(".。"))
