"""What `fsee predict` found for each row, as a table, as JSON and as CSV."""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, repeat
from typing import Any

from fsee._phrases import counted
from fsee._read.files.spelling import is_number
from fsee._report.sections import Table

_SCORES = {
    "r2": "R²",
    "rmse": "root mean squared error",
    "accuracy": "accuracy",
    "auc": "AUC",
    "log_loss": "log loss",
}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Predictions:
    values: list[Any]
    is_real: bool
    classes: list[Any] = field(default_factory=list)
    """The class of each column of `probabilities`. Both lists are empty without --probabilities."""
    probabilities: list[list[float]] = field(default_factory=list)
    kept: dict[str, list[str]] = field(default_factory=dict)
    """Columns of the file that are copied to the output."""
    reasons: list[list[str]] = field(default_factory=list)
    score: dict[str, float] | None = None
    """On the rows whose target is in the file."""

    def summary(self) -> dict[str, Any]:
        asked: dict[str, Any] = {"classes": self.classes, "probabilities": self.probabilities}
        asked |= {"kept": self.kept, "reasons": self.reasons, "score": self.score}
        return {"predictions": self.values} | {key: value for key, value in asked.items() if value}

    def score_line(self) -> list[str]:
        if not self.score:
            return []
        figures = (f"{_SCORES[key]} {self.score[key]:.4g}" for key in _SCORES if key in self.score)
        return [
            f"On the {counted(int(self.score['rows']), 'row')} with a target: {', '.join(figures)}"
        ]

    def table(self) -> Table:
        chances = [f"P({label})" for label in self.classes]
        header = "Row", *self.kept, "Prediction", *chances, *map(str.capitalize, self._reason_names)
        numeric = "Row", *chances, *(["Prediction"] if self.is_real else ())
        return Table("Predictions", header, self, numeric, total=len(self.values))

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        """The table's rows, which are formatted only if they are shown."""
        for row, kept, value, chances, reasons in self._rows():
            text = f"{value:.12g}" if self.is_real else str(value)
            yield str(row), *kept, text, *(f"{chance:.3f}" for chance in chances), *reasons

    def csv(self) -> str:
        cell = "{:.12g}".format if self.is_real else inert
        writer = csv.writer(text := io.StringIO())
        chances = (f"probability {name}" for name in self.classes)
        writer.writerow(
            ["row", *map(inert, self.kept), "prediction", *chances, *self._reason_names]
        )
        writer.writerows(
            (row, *map(inert, kept), cell(value), *each, *map(inert, reasons))
            for row, kept, value, each, reasons in self._rows()
        )
        return text.getvalue()

    @cached_property
    def _reason_names(self) -> list[str]:
        return [f"reason {i + 1}" for i in range(max(map(len, self.reasons), default=0))]

    def _rows(self) -> Iterator[tuple[int, tuple[str, ...], Any, list[float], list[str]]]:
        kept = zip(*self.kept.values(), strict=True) if self.kept else repeat(())
        width = len(self._reason_names)
        reasons = (
            (each + [""] * (width - len(each)) for each in self.reasons) if width else repeat([])
        )
        return zip(
            count(1), kept, self.values, self.probabilities or repeat([]), reasons, strict=False
        )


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
