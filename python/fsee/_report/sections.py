"""A command's report as sections (notes, tables and plots), and their text for a terminal."""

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
    """In a terminal, only "titled" notes show their title. The HTML page puts "warnings" first,
    and "reading" (how the file was read) last."""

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
    """The full row count, including any that `rows` leaves out. 0 stands for `len(rows)`."""
    folded: bool = False
    """Whether the HTML page shows only the table's title until it is clicked."""
    lines: Sequence[str] | None = None
    """If given, the lines that a terminal shows in place of the table."""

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
    """Makes a matplotlib figure. Called only for HTML, since matplotlib is slow to import."""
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
