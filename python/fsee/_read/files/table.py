"""`TableFile`: an open file of any format, whose columns are looked up and read by name."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fsee._phrases import listed
from fsee._read.cells import Cells, Content
from fsee._read.sources import row_chunks


class Wanted(NamedTuple):
    """A request to read a column as the type `content`, or as its inferred type if that is None."""

    name: str
    content: Content | None = None
    labels: frozenset[str] | None = None
    """The column's categories in a fitted model. These are never read as missing, even "NA"."""
    is_time: bool = False
    """Whether the column orders rows in time. If so, huge integers stay numbers, not categories."""


@dataclass
class TableFile:
    path: Path
    header: Sequence[str]
    load: Callable[[dict[int, Wanted]], Iterable[Cells]]
    """Reads the columns at the given indices, in that order, and may add to `remarks`."""
    form: str
    remarks: list[str]
    row_labels: dict[str, str] = field(default_factory=dict)
    """Maps the name of each index column (row labels, not data) to a description for the user."""
    advice: str = ""
    """Text appended to errors about column names, on what to try if the header was misread."""
    rows: int = 0
    """The number of data rows; 0 until a column has been read."""

    def __post_init__(self) -> None:
        row_chunks(0, len(self.header))  # refuses a table past the limits
        self.names = [name or f"column {index + 1}" for index, name in enumerate(self.header)]
        self._places = {name: index for index, name in enumerate(self.names)}
        if len(self._places) < len(self.names):
            name = Counter(self.names).most_common(1)[0][0]
            raise ValueError(
                f"The header repeats the column name {name!r}; rename one{self.advice}."
            )

    def find(self, name: str, asker: str) -> str:
        """The column matching `name`, ignoring case and spacing. Errors say `asker` wanted it."""
        if name in self._places:
            return name
        folded = {known: _fold(known) for known in self.names}
        wanted = _fold(name)
        fits = [known for known, plain in folded.items() if plain == wanted]
        if len(fits) == 1:
            return fits[0]
        close = difflib.get_close_matches(wanted, set(folded.values()))
        fits = fits or [known for plain in close for known in self.names if folded[known] == plain]
        problem = f"{str(self.path)!r} has no column {name!r} for {asker}"
        if fits:
            raise ValueError(f"{problem}; did you mean {' or '.join(map(repr, fits[:3]))}?")
        names = listed(self.names, 8, lambda known: repr(known[:40]))
        raise ValueError(f"{problem}; it has {names}{self.advice}.")

    def find_all(self, names: Iterable[str], asker: str) -> list[str]:
        """The columns matching `names`. A nested column `a` gives its parts, like a[0] or a.b."""
        found = []
        for name in names:
            starts = f"{name}[", f"{name}."
            parts = [] if name in self._places else [n for n in self.names if n.startswith(starts)]
            found += parts or [self.find(name, asker)]
        return found

    def read(self, wanted: Iterable[Wanted]) -> dict[str, Cells]:
        """The columns by name, except any that has neither a heading nor a value."""
        places = {self._places[column.name]: column for column in wanted}
        columns = {}
        for (place, column), cells in zip(places.items(), self.load(places), strict=True):
            if not (rows := len(cells.numbers)):
                raise ValueError(f"{str(self.path)!r} has no rows below its header.")
            self.rows = rows
            if self.header[place] or column.content or not np.isnan(cells.numbers).all():
                columns[column.name] = _narrowed(cells)
            else:
                self.names.remove(column.name)
        return columns


def _narrowed(cells: Cells) -> Cells:
    """Stores integers from 0 to 255 as uint8, so that a wide table can be encoded in one pass."""
    numbers = cells.numbers
    if cells.content != "number" or numbers.dtype == np.uint8 or numbers[0] % 1 != 0:
        return cells
    with np.errstate(invalid="ignore"):
        small = numbers.astype(np.uint8)
    return Cells(small, "number") if (small == numbers).all() else cells


def _fold(name: str) -> str:
    """The name in lower case, without spaces, hyphens and underscores."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(plain.replace("_", " ").replace("-", " ").split())
