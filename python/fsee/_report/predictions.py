"""What `fsee predict` found for each row, as a table, as JSON and as CSV."""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

from fsee._read.files.spelling import is_number
from fsee._report.sections import Table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Predictions:
    values: list[Any]
    is_real: bool
    classes: list[Any] = field(default_factory=list)
    """The class of each column of `probabilities`. Both lists are empty without --probabilities."""
    probabilities: list[list[float]] = field(default_factory=list)

    def summary(self) -> dict[str, Any]:
        asked = {"classes": self.classes, "probabilities": self.probabilities}
        return {"predictions": self.values} | (asked if self.classes else {})

    def table(self) -> Table:
        header = "Row", "Prediction", *(f"P({label})" for label in self.classes)
        numeric = header if self.is_real else ("Row", *header[2:])
        return Table("Predictions", header, self, numeric, total=len(self.values))

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        """The table's rows, which are formatted only if they are shown."""
        for row, (value, chances) in self._rows():
            text = f"{value:.12g}" if self.is_real else str(value)
            yield str(row), text, *(f"{chance:.3f}" for chance in chances)

    def csv(self) -> str:
        cell = "{:.12g}".format if self.is_real else inert
        writer = csv.writer(text := io.StringIO())
        writer.writerow(["row", "prediction", *(f"probability {name}" for name in self.classes)])
        writer.writerows((row, cell(value), *chances) for row, (value, chances) in self._rows())
        return text.getvalue()

    def _rows(self) -> Iterator[tuple[int, tuple[Any, list[float]]]]:
        return enumerate(zip(self.values, self.probabilities or repeat([]), strict=False), 1)


def plain_action(action: Any) -> Any:
    """Converts an action's arrays, tuples and NumPy scalars to types that JSON can hold."""
    if isinstance(action, Mapping):
        return {key: plain_action(part) for key, part in action.items()}
    if isinstance(action, tuple):
        return list(map(plain_action, action))
    return action.tolist() if hasattr(action, "tolist") else action


def inert(label: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(label, str) and label.startswith(_FORMULA_STARTS) and not is_number(label)
    return f"'{label}" if risky else label
