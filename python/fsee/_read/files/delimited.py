"""Reads CSV and other delimited text. The C++ core splits the text, and parses plain numbers."""

import mmap
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from fsee import _core
from fsee._progress import track
from fsee._read.cells import Cells
from fsee._read.files.layout import find_layout
from fsee._read.files.options import ReadOptions
from fsee._read.files.plink import RAW_HEADER, known_phenotypes, told_apart
from fsee._read.files.table import TableFile, Wanted
from fsee._read.files.texts import Interpreter, Texts
from fsee._read.files.unpack import CHUNK, decoded

_ADVICE = ", or give --no-header, --skip or --separator if that is not the header"
_WINDOW = 2**24
"""The bytes read between checks for Ctrl-C. Only one such window of text stays in memory."""
_KIND = _core.ColumnKind


def open_delimited(
    path: Path, stream: IO[bytes], options: ReadOptions, stack: ExitStack
) -> TableFile:
    with decoded(path, stream, options.encoding) as text:
        return open_text(path, iter(partial(text.read, CHUNK), ""), options, stack)


def open_text(
    path: Path, chunks: Iterable[str], options: ReadOptions, stack: ExitStack, typed: bool = False
) -> TableFile:
    """Opens delimited text. `typed` means that it was converted from a workbook's typed cells."""
    text, lines = _mapped(path, chunks, stack)
    # A workbook's numbers were written with a known decimal mark, so do not infer one from text.
    laid_out = replace(options, decimal=options.decimal or ".") if typed else options
    layout, remarks = find_layout(text, laid_out), list[str]()
    in_doubt = layout.decimal is None and layout.separator == ";"
    interpreter = Interpreter(options, remarks, layout.decimal, in_doubt, typed)
    is_plink = layout.header[:6] == RAW_HEADER
    decimal, blanks = "" if in_doubt else layout.decimal or ".", [*options.blanks]

    def split(kinds: list[_core.ColumnKind], rows: int, stop: int) -> _core.TextColumns:
        """Parses into columns the rows that begin before the byte offset `stop`."""
        body = np.frombuffer(text, np.uint8)[layout.start : layout.stop]
        # `rows` counts blank lines too, so cap the allocation: a real row has a byte per cell.
        rows = min(rows, len(body) // len(kinds) + 1)
        table = _core.TextColumns(
            body, layout.separator, layout.written, decimal, blanks, layout.lines, kinds, rows
        )
        done, windows = 0, range(_WINDOW, stop - layout.start + _WINDOW, _WINDOW)
        for end in track(
            windows, len(windows), "Reading", len(windows) > 1 and sys.stderr.isatty()
        ):
            done = table.read(max(0, min(end, stop - layout.start) - done))
            text.madvise(mmap.MADV_DONTNEED)
        return table

    def load(wanted: dict[int, Wanted]) -> Iterator[Cells]:
        kinds = [_KIND.SKIPPED] * len(layout.header)
        for index, column in wanted.items():
            kinds[index] = _KIND.NUMBERS if column.content in (None, "number") else _KIND.TEXT
        # Up to three passes: the first 64 KiB finds most non-numeric columns, a full pass finds any
        # others, and a second full pass rereads those as text if there were any.
        for stop in (min(layout.start + 2**16, layout.stop), layout.stop, layout.stop):
            table = split(kinds, lines if stop == layout.stop else 0, stop)
            for index in (others := table.not_numbers()):
                kinds[index] = _KIND.TEXT
            if stop == layout.stop and not others:
                break
        for index, column in wanted.items():
            if kinds[index] == _KIND.TEXT:
                levels, codes = table.take_texts(index)
                cells = interpreter.read(column, Texts(list(map(str.strip, levels)), codes))
            else:
                numbers, has_missing = table.take_numbers(index)
                if has_missing and numbers.dtype == np.uint8:
                    numbers = np.where(numbers == 255, np.float16(np.nan), numbers)
                cells = Cells(numbers, "number")
            if is_plink and index == 5 and cells.content == "number":
                cells = Cells(known_phenotypes(cells.numbers), "number")
            yield cells

    labels, form = {}, "; ".join(layout.notes)
    if is_plink:
        labels = dict.fromkeys(RAW_HEADER[:4], "PLINK's names for people")
        form += "; PLINK, where a phenotype of -9 is unknown"
    labels |= {f"column {i + 1}": "the row labels" for i in range(layout.row_labels)}
    header = told_apart(layout.header) if is_plink else layout.header
    return TableFile(path, header, load, form, remarks, row_labels=labels, advice=_ADVICE)


def _mapped(path: Path, chunks: Iterable[str], stack: ExitStack) -> tuple[mmap.mmap, int]:
    """A UTF-8 copy of the text, mapped from a temporary file, and its number of lines."""
    copy, lines, line = stack.enter_context(tempfile.TemporaryFile()), 1, 0  # noqa: SIM115
    for chunk in chunks:
        data = chunk.encode()
        if not copy.tell() and b"\0" in data[: 2**18]:
            raise ValueError(
                f"{str(path)!r} holds NUL characters; remove them, or give its --encoding."
            )
        ends = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
        line = len(data) - data.rfind(b"\n") if ends else line + len(data)
        if line > _core.MAX_LINE_BYTES:
            raise ValueError(f"Line {lines} is past the limit of {_core.MAX_LINE_BYTES >> 20} MiB.")
        lines += ends
        copy.write(data)
    copy.write(b"\n")  # an empty file cannot be mapped
    copy.flush()
    return mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ), lines
