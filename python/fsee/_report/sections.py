"""A command's result as a list of sections, and their text for a terminal. `page` makes HTML."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, islice
from typing import Literal, NamedTuple

from fsee._phrases import printable


@dataclass(frozen=True)
class Notes:
    title: str
    lines: Sequence[str]
    kind: Literal["titled", "prose", "warnings", "reading"] = "prose"
    """A terminal shows the title only of "titled" notes. A page moves the warnings to its top,
    and the account of how the file was read to its end."""

    def text(self) -> Iterable[str]:
        if self.kind == "titled":
            return _under(self.title, self.lines)
        return [f"Warning: {line}" if self.kind == "warnings" else line for line in self.lines]


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[str]]
    """Iterated once for each rendering, so not a generator."""
    numeric: Sequence[str] = ()
    """The headings of the columns to align on the right."""
    caption: str = ""
    total: int = 0
    """The number of rows, with any that `rows` leaves out. 0 stands for `len(rows)`."""
    folded: bool = False
    """Whether a page shows only the title until it is clicked."""
    lines: Sequence[str] | None = None
    """What a terminal shows in place of a table that is too wide or too long for it."""

    def cells(self, most: int | None = None) -> list[list[str]]:
        """The header and the first rows, without the columns that are empty in all those rows."""
        rows = list(islice(self.rows, most))
        used = [any(column) for column in zip(*rows, strict=True)]
        return [list(map(printable, compress(row, used))) for row in (self.header, *rows)]

    def text(self) -> Iterator[str]:
        yield from _under(self.title, self._aligned() if self.lines is None else self.lines)

    def _aligned(self) -> list[str]:
        header, *rows = cells = self.cells()
        if not rows:
            return []
        formats = [
            f"{'>' if column[0] in self.numeric else '<'}{max(map(len, column))}"
            for column in zip(*cells, strict=True)
        ]
        lines = ["  ".join(map(format, row, formats)).rstrip() for row in (header, *rows)]
        if self.total > len(rows):
            lines.append(f"and {self.total - len(rows):,} more")
        return [*lines, self.caption] if self.caption else lines


@dataclass(frozen=True)
class Plot:
    title: str
    draw: Callable[[], object]
    """Makes a matplotlib figure. Called only for a page, since matplotlib is slow to import."""
    caption: str = ""
    lines: Sequence[str] = ()
    """The plot in characters, for a terminal."""

    def text(self) -> Iterable[str]:
        return _under(self.title, self.lines)


Section = Notes | Table | Plot


class Document(NamedTuple):
    """A command's report. `title` and `facts` (headline figures) appear only in the HTML page."""

    title: str
    facts: Mapping[str, object]
    sections: Sequence[Section]

    def text(self) -> Iterator[str]:
        """The lines for a terminal, with a blank one between sections."""
        blocks = filter(None, (list(section.text()) for section in self.sections))
        yield from next(blocks, ())
        for block in blocks:
            yield from ("", *block)


def warned(lines: Sequence[str]) -> Notes:
    return Notes("Warnings", lines, "warnings")


def how_read(lines: Sequence[str]) -> Notes:
    return Notes("How the file was read", lines, "reading")


def _under(title: str, lines: Sequence[str]) -> list[str]:
    return [title, *(f"  {line}" for line in lines)] if lines else []
