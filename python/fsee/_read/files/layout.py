"""Where the table lies in a text file: its separator, its header and its last row."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from fsee._read.files.options import SEPARATORS, ReadOptions
from fsee._read.files.spelling import is_number

Row = list[str]

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt):?", re.IGNORECASE)
_END = "\uffff"  # not a character, so no file holds it


@dataclass(frozen=True)
class Layout:
    separator: str
    header: Row
    """Without its trailing empty cells."""
    skipped: int
    """The lines above the header."""
    start: int
    """The lines above the first row."""
    sample: list[Row]


def records(lines: Iterable[str], separator: str, first: int = 1) -> Iterator[tuple[int, Row]]:
    """Each record and the line that it starts on."""
    reader, line = _reader(chain(lines, [_END]), separator), first
    try:
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                break
            yield line, row
            line = first + reader.line_num
    except csv.Error:  # a cell past the module's limit
        raise ValueError(
            f"Line {line:,} opens a quote that is never closed, or has a cell of more than "
            f"{csv.field_size_limit():,} characters."
        ) from None
    raise ValueError(f"Line {line:,} opens a quote that is never closed.")


def find_layout(head: Sequence[str], options: ReadOptions) -> Layout:
    """`head` is the first lines after those that the user skips."""
    separator = options.delimiter or _find_separator(head)
    spans = _sample(head, separator)
    if not spans:
        raise ValueError("The file has no rows" + (" below --skip." if options.skip else "."))
    rows = [row for _, _, row in spans]
    place = _find_header(rows) if options.skip is None else 0
    above, below, header = spans[place]
    skip = options.skip or 0
    return Layout(separator, _trimmed(header), skip + above, skip + below, rows[place + 1 :])


def count_footer(tail: Sequence[str], layout: Layout) -> int:
    """How many of the last lines are notes, totals or blank."""
    width = len(layout.header)
    firsts = Counter(row[0] for row in layout.sample)
    numeric = 2 * sum(n for text, n in firsts.items() if is_number(text)) > len(layout.sample)
    certain = 0
    for count, line in enumerate(reversed(tail), 1):
        if line.count('"') % 2 or width == 1:
            break
        row = [cell.strip() for cell in next(_reader([line], layout.separator))]
        filled = _trimmed(row)
        if not filled:
            certain = count  # a gap sets apart whatever short lines follow it
            continue
        lone = len(filled) == 1
        unusual = firsts[row[0]] <= 1 and not is_number(row[0])
        prose = lone and (numeric or len(row) == 1 or " " in row[0])
        if unusual and (prose or _TOTAL.fullmatch(row[0]) or (row[0][:1] == "#" and numeric)):
            if certain == count - 1:
                certain = count
        elif not (unusual and (lone or len(row) < width or (numeric and row[0]))):
            break
    return certain


def _reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _sample(head: Sequence[str], separator: str) -> list[tuple[int, int, Row]]:
    """The records that are not blank, each with the lines before its start and its end."""
    reader, above, spans = _reader(head, separator), 0, []
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                spans.append((above, reader.line_num, cells))
            above = reader.line_num
    except csv.Error:  # a wrong separator, or a fault that `records` will name
        pass
    return spans


def _find_separator(head: Sequence[str]) -> str:
    """The one that gives the most lines the same number of cells."""
    scores = {}
    for name in ("comma", "semicolon", "tab", "pipe"):
        widths = Counter(len(row) for _, _, row in _sample(head, SEPARATORS[name]))
        split = [count for width, count in widths.items() if width > 1]
        if 2 * sum(split) > widths.total():
            scores[name] = (max(split), sum(split))
    best = [name for name, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:  # a separator inside quotes leaves stray quotes in the cells
        best = [
            name
            for name in best
            if not any('"' in "".join(row) for _, _, row in _sample(head, SEPARATORS[name]))
        ] or best
    if len(best) > 1:
        raise ValueError(f"The separator could be {' or '.join(best)}; give --separator.")
    return SEPARATORS[best[0]] if best else ","


def _find_header(rows: list[Row]) -> int:
    """The first row that is wide enough, unless the next is more like a header."""
    lengths = sorted(len(_trimmed(row)) for row in rows)
    width = lengths[len(lengths) * 3 // 4]
    used = {i for row in rows[len(rows) // 2 :] for i, cell in enumerate(row[:width]) if cell}

    def gaps(row: Row) -> int:  # an index column often has no name
        return sum(i >= len(row) or not row[i] for i in used - {0})

    for place, (row, following) in enumerate(zip(rows, [*rows[1:], []], strict=True)):
        if not gaps(row):
            return place
        better = gaps(following) < gaps(row) and not any(map(is_number, following))
        if 2 * sum(map(bool, row)) > len(used) and not better and not row[0].startswith("#"):
            return place
    return 0


def _trimmed(row: Row) -> Row:
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]
