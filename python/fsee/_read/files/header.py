"""Finds which of a file's first rows is its header."""

from itertools import islice, pairwise, zip_longest

from fsee._read.files.options import ReadOptions
from fsee._read.files.spelling import is_number, number

Row = list[str]

_COLUMNS_JUDGED = 100


def find_header(rows: list[Row], options: ReadOptions) -> int:
    """The index of the first row that fills enough columns, unless the next is a better header."""
    lengths = sorted(len(trimmed(row)) for row in rows)
    width = lengths[len(lengths) * 3 // 4]
    if options.no_header:  # find the first data row instead, which may have empty cells
        return next(i for i, row in enumerate(rows) if len(row) >= width and row[0][:1] != "#")
    used = {i for row in rows[len(rows) // 2 :] for i, cell in enumerate(row[:width]) if cell}

    def gaps(row: Row) -> int:  # counts empty cells, but not the first: an index has no name
        return sum(i >= len(row) or not row[i] for i in used - {0})

    for place, (row, following) in enumerate(zip(rows, [*rows[1:], []], strict=True)):
        if not gaps(row):
            return place
        below = rows[place + 1 :]
        shifted = (cells[1:] for cells in below[1:])
        if lacks_a_heading(row, below) and is_like_data(following[1:], [*shifted], options):
            return place
        better = gaps(following) < gaps(row) and not any(map(is_number, following))
        if 2 * sum(map(bool, row)) > len(used) and not better and not row[0].startswith("#"):
            return place
    return 0


def lacks_a_heading(header: Row, below: list[Row]) -> bool:
    """Whether the rows have one more cell than the header: the row names that R writes first."""
    longer = [row for row in below if len(row) == len(header) + 1]
    return (
        bool(header[-1])
        and 2 * len(longer) > len(below)
        and any(row[-1] for row in longer)
        and (len({row[0] for row in longer}) == len(longer) or is_number(longer[0][0]))
        and not any(len(row) == len(header) for row in below if row != header)
    )


def is_like_data(row: Row, below: list[Row], options: ReadOptions) -> bool:
    """Whether the cells of `row` resemble the cells below, so that `row` is no header."""
    usual, odd, numbers = 0, 0, []
    for cell, *column in islice(zip_longest(row, *below, fillvalue=""), _COLUMNS_JUDGED):
        if cell in options.blanks or not (known := [c for c in column if c not in options.blanks]):
            continue
        if all(map(is_number, known[:5])):
            if not is_number(cell):
                return False
            numbers.append(number(cell, ".") or number(cell, ",") or 0.0)
        elif cell in known:
            usual += 1
        elif 2 * len(set(known)) <= len(known):
            odd += 1
    if usual or odd:
        return usual > odd
    # A row of rising or falling numbers, such as years or wavelengths, is a header.
    steps = {(a < b) - (a > b) for a, b in pairwise(numbers)}
    return len(numbers) > 1 and steps not in ({1}, {-1})


def trimmed(row: Row) -> Row:
    """The row without its trailing empty cells."""
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]
