"""An open file's columns, by name."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from fsee._read.cells import Cells, Content
from fsee._read.sources import row_chunks


class TableFile:
    def __init__(
        self,
        path: Path,
        header: Sequence[str],
        rows: int,
        read: Callable[[int, str, Content | None], Cells],
        form: str,
        remarks: list[str],
    ) -> None:
        """`form` says how the file is laid out, and `read` may add to `remarks`."""
        if not rows:
            raise ValueError(f"{str(path)!r} has no rows below its header.")
        row_chunks(rows, len(header))  # refuses a table past the limits
        self.path, self.rows, self.form, self.remarks, self._read = path, rows, form, remarks, read
        named = [
            (name or f"column {index + 1}", index)
            for index, name in enumerate(header)
            if name or read(index, name, "text").levels
        ]
        self._places = dict(named)
        if len(self._places) < len(named):
            name = Counter(name for name, _ in named).most_common(1)[0][0]
            raise ValueError(
                f"The header repeats the column name {name!r}; rename one, or give --skip if the "
                "header is on another line."
            )
        self.names = list(self._places)

    def find(self, name: str, asker: str) -> str:
        """The one column that `name` means, in any letter case. `asker` is for errors."""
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
        names = ", ".join(repr(known[:40]) for known in self.names[:8])
        raise ValueError(
            f"{problem}; it has {names}{', ...' * (len(self.names) > 8)} (if that is not the "
            "header, give --skip or --separator)."
        )

    def read(self, name: str, content: Content | None = None) -> Cells:
        """A column as `content`, or as whatever it holds."""
        cells = self._read(self._places[name], name, content)
        if cells.content == "number":
            with np.errstate(invalid="ignore"):
                small = cells.numbers.astype(np.uint8)
            if np.array_equal(small, cells.numbers):
                return Cells(small, "number")
        return cells


def _fold(name: str) -> str:
    """Without the differences of letter case, and of spaces, hyphens and underscores."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(plain.replace("_", " ").replace("-", " ").split())
