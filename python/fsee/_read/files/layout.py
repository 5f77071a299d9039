"""Finds the layout of a table in a text file: its separator, its header and its last row."""

import mmap
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from fsee import _core
from fsee._phrases import counted
from fsee._read.files.header import Row, find_header, is_like_data, lacks_a_heading, trimmed
from fsee._read.files.options import SEPARATORS, ReadOptions
from fsee._read.files.spelling import decimal_mark, is_number

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt):?", re.IGNORECASE)
_LIBSVM = re.compile(rb"[-+]?[\d.,]+( qid:\d+)?( +\d+:[-+\d.eE]+)+ *\n")
_MAX_FOOTER = 20


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str | None
    header: Row
    """A name for each column, or "" where it has none."""
    written: Row
    """The header as written, or empty if the file has none."""
    row_labels: int
    """How many of the first columns are the index of pandas or R."""
    lines: int
    """The number of lines above the first data row."""
    start: int
    """The byte offset of the first data row."""
    stop: int
    """The byte offset of the footer, or of the end of the text."""
    notes: list[str]


class _Record(NamedTuple):
    cells: Row
    line: int
    next_line: int
    start: int
    stop: int


def find_layout(text: mmap.mmap, options: ReadOptions) -> Layout:
    for _ in range(options.skip or 0):
        if not text.readline():
            break
    if _LIBSVM.match(text, text.tell()):
        raise ValueError("This is a libsvm file, which fsee does not support; export it as CSV.")
    candidates = [options.delimiter] if options.delimiter else SEPARATORS.values()
    samples = {mark: _sample(text, mark, options.skip or 0) for mark in candidates}
    separator = options.delimiter or _find_separator(samples)
    if not (records := samples[separator]):
        next(_records(text, separator, options.skip or 0), None)  # raises any parse error
        raise ValueError("The file has no rows" + (" below --skip." if options.skip else "."))
    rows = [record.cells for record in records]
    names = {mark: name for name, mark in SEPARATORS.items()}
    notes = [f"separator {names.get(separator, repr(separator))}"]

    place = find_header(rows, options) if options.skip is None else 0
    first, below = records[place], rows[place + (not options.no_header) :]
    if options.no_header:
        written, start, lines = [], first.start, first.line
        header = [""] * max(len(first.cells), len(trimmed(below[len(below) // 2])))
    else:
        written, start, lines = trimmed(first.cells), first.stop, first.next_line
        if written[0] == "#" and all(len(row) < len(written) for row in below):
            written = written[1:]  # as NumPy's savetxt writes a header
        header = ["", *written] if lacks_a_heading(first.cells, below) else written
        below = [row for row in below if trimmed(row) != written]
        if options.skip is None and header == written and is_like_data(written, below, options):
            raise ValueError(
                f"Line {first.line + 1} looks like a row of data. If the file has no header, give "
                f"--no-header; if that line is the header, give --skip {first.line}."
            )
    if first.line:
        notes.append(f"{'first row' if options.no_header else 'header'} on line {first.line + 1:,}")
    stop, footer = _find_footer(text, start, separator, len(header), below, options.skip_footer)
    if footer:
        notes.append(f"left out {counted(len(footer), 'footer line')} from {footer[0][:40]!r}")
    if (decimal := options.decimal or decimal_mark(below, options.blanks)) == ",":
        notes.append("decimal comma")
    labels = 0 if options.no_header else len(list(takewhile(lambda name: not name, header)))
    return Layout(separator, decimal, header, written, labels, lines, start, stop, notes)


def _records(text: mmap.mmap, separator: str, skipped: int) -> Iterator[_Record]:
    """The records that are not blank, from the text's position on."""
    start = offset = text.tell()
    splitter = _core.Splitter(np.frombuffer(text, np.uint8)[offset:], separator, skipped)
    while splitter.next():
        stop = offset + splitter.position
        if any(cells := list(map(str.strip, splitter.cells))):
            yield _Record(cells, splitter.lines_above, splitter.lines, start, stop)
        start = stop


def _sample(text: mmap.mmap, separator: str, skipped: int) -> list[_Record]:
    """The first rows: at least 30 rows and 64 KiB, or, if rows are long, 8 rows and 1 MiB."""
    sample = []
    with suppress(ValueError):  # from a wrong separator, or an error that the full parse reports
        for record in _records(text, separator, skipped):
            sample.append(record)
            size = record.stop - text.tell()
            if (size > 2**16 and len(sample) >= 30) or (size > 2**20 and len(sample) >= 8):
                break
    return sample


def _find_separator(samples: dict[str, list[_Record]]) -> str:
    """The separator that splits the most lines into equally many cells. Space is a last resort."""
    scores: dict[str, tuple[int, int]] = {}
    for name, mark in SEPARATORS.items():
        widths = Counter(len(record.cells) for record in samples[mark])
        split = [count for width, count in widths.items() if width > 1]
        if name == "space" and not scores and 2 * max(split, default=0) > widths.total():
            return mark
        if name != "space" and 2 * sum(split) > widths.total():
            scores[name] = (max(split), sum(split))
    best = [name for name, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:  # a separator inside quotes leaves stray quotes in the cells
        best = [
            name
            for name in best
            if not any('"' in "".join(record.cells) for record in samples[SEPARATORS[name]])
        ] or best
    if len(best) > 1:
        raise ValueError(f"The separator could be {' or '.join(best)}; give --separator.")
    return SEPARATORS[best[0]] if best else ","


def _find_footer(
    text: mmap.mmap, start: int, separator: str, width: int, sample: list[Row], given: int | None
) -> tuple[int, list[str]]:
    """The byte offset of the footer (notes, totals and blank lines), and its non-blank lines."""
    stop = len(text) - 1

    def last_lines() -> Iterator[tuple[int, str]]:
        end = stop
        while end > start:
            begin = max(start, text.rfind(b"\n", start, end - 1) + 1)
            yield begin, text[begin:end].decode()
            end = begin

    firsts = Counter(row[0] for row in sample)
    numeric = 2 * sum(n for cell, n in firsts.items() if is_number(cell)) > len(sample)
    lines, certain = [], 0
    for count, (begin, line) in enumerate(islice(last_lines(), given or _MAX_FOOTER), 1):
        lines.append((begin, line))
        if given is not None:
            certain = count if given else 0
            continue
        if line.count('"') % 2 or width == 1 or not (row := _cells(line, separator)):
            break
        if not (filled := trimmed(row)):
            certain = count  # any short lines below a blank line belong to the footer
            continue
        lone = len(filled) == 1
        unusual = firsts[row[0]] <= 1 and not is_number(row[0])
        prose = lone and (numeric or len(row) == 1 or " " in row[0])
        if unusual and (prose or _TOTAL.fullmatch(row[0]) or (row[0][:1] == "#" and numeric)):
            if certain == count - 1:
                certain = count
        elif not (unusual and (lone or len(row) < width or (numeric and row[0]))):
            break
    said = [line.strip(f' \t\n"{separator}') for _, line in reversed(lines[:certain])]
    return lines[certain - 1][0] if certain else max(start, stop), list(filter(None, said))


def _cells(line: str, separator: str) -> Row:
    """A line's cells, or none if the line is malformed, which the full parse will report."""
    splitter = _core.Splitter(np.frombuffer(line.encode(), np.uint8), separator, 0)
    with suppress(ValueError):
        splitter.next()
        return list(map(str.strip, splitter.cells))
    return []
