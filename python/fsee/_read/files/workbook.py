"""Reads a sheet of an Excel or OpenDocument workbook, by converting the sheet to CSV text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported

from fsee._phrases import listed
from fsee._read.cells import Cells, plain
from fsee._read.files.delimited import open_text
from fsee._read.files.options import ReadOptions
from fsee._read.files.table import TableFile, Wanted
from fsee._read.files.unpack import require_unpackable

_CODE = re.compile(r"0\d+")


def open_workbook(
    path: Path, stream: IO[bytes], options: ReadOptions, stack: ExitStack
) -> TableFile:
    if zipfile.is_zipfile(stream):
        require_unpackable(path, sum(part.file_size for part in zipfile.ZipFile(stream).infolist()))
    stream.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(stream)
        name = _sheet_name(path, book, options.sheet)
        rows = _rows(book, name)
    except CalamineError as error:
        raise ValueError(f"Cannot read {str(path)!r} as a workbook: {error}.") from None
    mark = options.decimal or "."
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(
        [str(plain(cell)).replace(".", mark) if type(cell) is float else cell for cell in row]
        for row in rows
    )
    file = open_text(path, [text.getvalue()], replace(options, separator=","), stack, typed=True)
    file.form = file.form.replace("separator comma", f"sheet {name!r}")
    if options.sheet is None and (others := [n for n in book.sheet_names if n != name]):
        file.remarks.append(f"To read {listed(others, 5, repr, 'or')} instead, give --sheet")
        file.advice = f", or give --sheet to read {listed(others, 5, repr, 'or')}"

    # Columns with a text cell such as 007 stay text, so that the code does not become the number 7.
    codes = {
        index
        for row in rows
        for index, (cell, heading) in enumerate(zip(row, file.header, strict=False))
        if type(cell) is str and cell != heading and _CODE.fullmatch(cell)
    }
    load = file.load

    def keeping_codes(wanted: dict[int, Wanted]) -> Iterable[Cells]:
        for index in codes & wanted.keys():
            wanted[index] = wanted[index]._replace(content=wanted[index].content or "text")
        return load(wanted)

    file.load = keeping_codes
    return file


def _rows(book: CalamineWorkbook, name: str) -> list[list[Any]]:
    """A sheet's rows, from its first used column. A cell merged downwards repeats in each row."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # OpenDocument
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), None
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in merged or ():
        for row in rows[top + 1 : bottom + 1]:
            if any(cell != "" for cell in row):
                row[left : left + 1] = rows[top][left : left + 1]
    first = sheet.start[1] if sheet.start else 0
    return [row[first:] for row in rows]


def _sheet_name(path: Path, book: CalamineWorkbook, asked: str | None) -> str:
    """The sheet `asked` for by name or by number from 1, or else the first that is not empty."""
    names = book.sheet_names
    if asked is None:
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        return next((sheet.name for sheet in sheets if sheet.height), names[0])
    known = {str(n): name for n, name in enumerate(names, 1)}
    known |= {name.casefold(): name for name in names}
    if asked.casefold() not in known:
        raise ValueError(f"{str(path)!r} has no sheet {asked!r}; it has {listed(names, 8, repr)}.")
    return known[asked.casefold()]
