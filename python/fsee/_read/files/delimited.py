"""CSV and its kin. DuckDB splits a regular file into cells, and `csv` any other."""

import codecs
import gzip
import os
import re
import shutil
import zlib
from array import array
from collections import defaultdict, deque
from itertools import count, islice, zip_longest
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from fsee._phrases import counted
from fsee._read.cells import Cells, Content
from fsee._read.files.database import Database, fetch, fetch_texts, one_file
from fsee._read.files.layout import Layout, count_footer, find_layout, records
from fsee._read.files.options import SEPARATORS, ReadOptions
from fsee._read.files.spelling import decimal_marks, is_number
from fsee._read.files.table import TableFile
from fsee._read.files.texts import Interpreter, Texts

_SAMPLE = 2**18
"""The characters at each end of a file that show its layout."""
_MAX_DUCKDB_COLUMNS = 1000  # its buffers, and the time to plan each query, grow with the columns
_MAX_FOOTER = 20


def open_delimited(
    database: Database, path: Path, options: ReadOptions, scratch: Path
) -> TableFile:
    copy = scratch / "table.csv"
    _decode(path, copy, options.encoding)
    with copy.open(encoding="utf-8") as file:
        head, size, skip = [], 0, options.skip or 0
        for line in file:
            head.append(line)
            if (size := size + len(line)) > _SAMPLE and len(head) > skip + 30:
                break
    if "\0" in "".join(head):
        raise ValueError(
            f"{str(path)!r} holds NUL characters; remove them, or give its --encoding."
        )
    layout = find_layout(head[skip:], options)
    names = {mark: name for name, mark in SEPARATORS.items()}
    notes = [f"separator {names.get(layout.separator, repr(layout.separator))}"]
    if layout.skipped:
        notes.append(f"header on line {layout.skipped + 1:,}")
    if footer := _cut_footer(copy, layout, options.skip_footer):
        notes.append(f"left out {counted(len(footer), 'footer line')} from {footer[0][:40]!r}")
    decimal = options.decimal or _find_decimal(layout, options)
    if decimal == ",":
        notes.append("decimal comma")
    remarks: list[str] = []
    in_doubt = decimal is None and layout.separator == ";"
    interpreter = Interpreter(options, remarks, decimal, in_doubt)

    # DuckDB takes a quote after spaces for part of the cell.
    regular = layout.separator != " " and not re.search(r'(^|[,;|\t]) +"', "".join(head), re.M)
    # Its count of lines to skip agrees with ours only where each line is one record.
    regular &= not any(line.count('"') % 2 for line in head[: layout.start])
    if regular and (rows := _load(database, copy, layout)):
        mark = None if in_doubt else decimal or "."

        def read(index: int, name: str, content: Content | None) -> Cells:
            if content in (None, "number"):
                numbers = _plain_numbers(database, index, options, mark)
                if numbers is not None:
                    return Cells(numbers, "number")
            return interpreter.read(name, fetch_texts(database, index), content)

    else:
        levels, codes = _split(copy, layout)
        rows = len(codes)

        def read(index: int, name: str, content: Content | None) -> Cells:
            found, places = np.unique(codes[:, index], return_inverse=True)
            texts = Texts([levels[code] for code in found.tolist()], places)
            return interpreter.read(name, texts, content)

    return TableFile(path, layout.header, rows, read, "; ".join(notes), remarks)


def _decode(path: Path, copy: Path, encoding: str) -> None:
    """Writes the text again as UTF-8 with plain line ends."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    try:
        with (
            opener(path, "rt", encoding=codec) as text,
            copy.open("w", encoding="utf-8", newline="\n") as out,
        ):
            shutil.copyfileobj(text, out, 2**20)
    except UnicodeError:
        raise ValueError(
            f"{str(path)!r} is not {encoding} text; give its --encoding, such as cp1252 or utf-16 "
            "(a Parquet file's name must end in .parquet, and a gzip file's in .gz)."
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"{str(path)!r} is cut short or is not gzip ({error}).") from None


def _cut_footer(copy: Path, layout: Layout, given: int | None) -> list[str]:
    """Takes the footer off the file, and returns those of its lines that say something."""
    size = copy.stat().st_size
    with copy.open("rb") as file:
        for _ in range(layout.start):
            file.readline()
        if given is None and size - _SAMPLE > file.tell():
            file.seek(size - _SAMPLE)
            file.readline()
        tail = list(deque(file, _MAX_FOOTER if given is None else given))
    lines = [line.decode() for line in tail]
    kept = len(tail) - count_footer(lines, layout) if given is None else 0
    os.truncate(copy, size - sum(map(len, tail[kept:])))
    return [text for line in lines[kept:] if (text := line.strip(f' \t\n"{layout.separator}'))]


def _find_decimal(layout: Layout, options: ReadOptions) -> str | None:
    columns = islice(zip_longest(*layout.sample[:500], fillvalue=""), _MAX_DUCKDB_COLUMNS)
    marks = decimal_marks(set(column) - options.blanks for column in columns)
    return marks.pop() if len(marks) == 1 else None


def _load(database: Database, copy: Path, layout: Layout) -> int:
    """Fills the table `cells` and counts its rows; 0 if the file is not for DuckDB."""
    named = len(layout.header)
    width = max(named, len(layout.sample[0]) if layout.sample else 0)
    if width > _MAX_DUCKDB_COLUMNS:
        return 0
    columns = [f"c{index}" for index in range(width)]
    try:
        database.execute(
            r"""CREATE TABLE cells AS FROM read_csv(
                ?, columns = ?, delim = ?, skip = ?, header = false, auto_detect = false,
                quote = '"', escape = '"', new_line = '\n', strict_mode = true,
                hive_partitioning = false)""",
            [one_file(copy), dict.fromkeys(columns, "VARCHAR"), layout.separator, layout.start],
        )
    except duckdb.InvalidInputException:
        return 0

    def cell(column: str) -> str:
        return f"coalesce(trim({column}), '')"

    # CASE looks at later columns only in the few rows that pass the earlier ones.
    def every(tests: list[str]) -> str:
        return f"CASE {' '.join(f'WHEN NOT ({test}) THEN false' for test in tests)} ELSE true END"

    blank = every([f"{cell(column)} = ''" for column in columns])
    header = every([f"{cell(f'c{index}')} = ${index + 1}" for index in range(named)])
    database.execute(f"DELETE FROM cells WHERE {blank} OR {header}", layout.header)
    beyond = " OR ".join([f"{cell(column)} <> ''" for column in columns[named:]]) or "false"
    rows, long = fetch(database, f"SELECT count(*), count(*) FILTER ({beyond}) FROM cells")
    return 0 if long[0] else int(rows[0])


def _plain_numbers(
    database: Database, index: int, options: ReadOptions, decimal: str | None
) -> NDArray[np.float64] | None:
    """The quick way for a column of bare numbers; None if it holds anything else."""
    cell = f"c{index}"
    blanks = sorted(options.blanks)
    pointed = {".": cell, ",": f"replace(replace({cell}, '.', '_'), ',', '.')"}.get(
        decimal or "", f"replace({cell}, '.', '_')"
    )
    # DuckDB would take 1_0 for 10. An infinity marks each cell that is no number.
    value = f"CASE WHEN NOT contains({pointed}, '_') THEN try_cast({pointed} AS DOUBLE) END"
    marker = f"{cell} IS NULL OR list_contains($1, trim({cell}))"
    if any(map(is_number, blanks)):
        value = f"CASE WHEN NOT ({marker}) THEN {value} END"
    query = (
        f"SELECT CASE WHEN isfinite(value) THEN value WHEN {marker} THEN 'nan'::DOUBLE "
        f"ELSE 'inf'::DOUBLE END FROM (SELECT {cell}, {value} AS value FROM cells"
    )
    for ending in (" LIMIT 100)", ")"):
        (numbers,) = fetch(database, query + ending, blanks)
        if (np.abs(numbers) >= 2**53).any():
            return None
    return numbers


def _split(copy: Path, layout: Layout) -> tuple[list[str], NDArray[np.uint32]]:
    """The distinct cells, and each cell's place among them. Names the line of a faulty row."""
    width, places = len(layout.header), defaultdict[str, int](count().__next__)
    codes = array("I")
    with copy.open(encoding="utf-8") as file:
        lines = islice(file, layout.start, None)
        for line, row in records(lines, layout.separator, layout.start + 1):
            if not any(map(str.strip, row)):
                continue
            if len(row) < width or any(map(str.strip, row[width:])):
                raise ValueError(
                    f"Line {line:,} has {counted(len(row), 'cell')}, but the header on line "
                    f"{layout.skipped + 1:,} has {width:,}; correct it, or give --separator, "
                    "--skip or --skip-footer."
                )
            if not all(map(str.__eq__, map(str.strip, row), layout.header)):
                codes.extend(map(places.__getitem__, row[:width]))
    return [text.strip() for text in places], np.frombuffer(codes, np.uint32).reshape(-1, width)
