"""Applies the reading options and checks to a file with typed columns, such as Parquet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from fsee._read.cells import FEW_INTEGERS, Cells
from fsee._read.files.options import ReadOptions
from fsee._read.files.spelling import is_number, number
from fsee._read.files.table import TableFile, Wanted
from fsee._read.files.texts import Interpreter, Texts

_WITHOUT_DATES = ("ARFF", "JSON Lines")
"""The formats whose dates and times arrive as text."""


def typed_file(
    path: Path,
    names: Sequence[str],
    load: Callable[[list[int]], Iterable[Cells]],
    form: str,
    options: ReadOptions,
    untyped: Sequence[str] = (),
) -> TableFile:
    """Wraps `load`, which reads typed columns by index, as a `TableFile`. The types of the
    `untyped` columns are inferred from their text, as in a CSV file."""
    if options.no_header:
        raise ValueError(f"--no-header is for text and workbooks; {form} names its columns.")
    interpreter = Interpreter(options, [], typed=True)
    marks = [value for text in options.missing or () if (value := number(text, ".")) is not None]

    def as_wanted(column: Wanted, cells: Cells) -> Cells:
        if cells.content == "text":
            if column.content is None and column.name not in untyped and _spell_reals(cells.levels):
                interpreter.notes.append(
                    f"Column {column.name!r} stays text, as the file has it; if it holds "
                    "amounts, save them as numbers"
                )
            places = np.nan_to_num(cells.numbers, nan=len(cells.levels)).astype(np.intp)
            texts = Texts([*map(str.strip, cells.levels), ""], places)
            if column.name in untyped or column.content not in (None, "text"):
                return interpreter.read(column, texts)
            if column.content is None and (form in _WITHOUT_DATES or column.is_time):
                return interpreter.times(column, texts) or interpreter.categories(column, texts)
            return interpreter.categories(column, texts, cells.ranked)
        if marks and cells.content == "number":
            cells = cells.without(np.isin(cells.numbers, marks))
        if cells.numbers.dtype.kind == "f" and (infinite := np.isinf(cells.numbers)).any():
            raise ValueError(
                f"Column {column.name!r} holds an infinity in row {infinite.argmax() + 1:,}; "
                f"correct it, or give --missing {cells.numbers[infinite.argmax()]}."
            )
        are_codes = column.content is None and not column.is_time and cells.has_long_integers
        if column.content == "text" or are_codes:
            spelt, places = cells.spelt()
            return interpreter.categories(column, Texts([text or "" for text in spelt], places))
        return cells

    def read(wanted: dict[int, Wanted]) -> Iterator[Cells]:
        return map(as_wanted, wanted.values(), load(list(wanted)))

    return TableFile(path, names, read, form, interpreter.notes)


def _spell_reals(texts: Sequence[str]) -> bool:
    many = len(texts) > FEW_INTEGERS
    return many and all(map(is_number, texts)) and not all(map(str.isdecimal, texts))
