"""A column of text, read as the numbers, booleans, dates or categories that it spells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from fsee._read.cells import FEW_INTEGERS, Cells, Content, read_cells, read_text
from fsee._read.files.options import ReadOptions
from fsee._read.files.spelling import date_readings, is_long_integer, number

_TRUTHS = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Texts:
    levels: list[str]
    codes: NDArray[Any]
    """For each row, its place in `levels`."""


@dataclass(frozen=True)
class Interpreter:
    options: ReadOptions
    notes: list[str]
    decimal: str | None = "."
    """The file's decimal mark, if known."""
    decimal_in_doubt: bool = False
    """Whether 1.234 may mean 1234, as it may where semicolons separate."""

    def read(self, name: str, texts: Texts, content: Content | None) -> Cells:
        """Reads `texts` as `content`, or else as the first kind that fits them all."""
        blanks = self.options.blanks
        known = [text for text in dict.fromkeys(texts.levels) if text not in blanks]
        if content == "text":
            return self._categories(texts)
        truths = [_TRUTHS.get(text.lower()) for text in known]
        if known and None not in truths and content in (None, "boolean", "number"):
            return Cells(_spread(texts, known, truths), "boolean")
        if content in (None, "date") and known and (dates := self._dates(name, known)):
            days = read_cells(name, np.array(dates, object)).numbers
            return Cells(_spread(texts, known, days.tolist()), "date")
        if content == "date" and known:
            odd = next((t for t in known if not date_readings([t], self.options.date_format)), None)
            raise ValueError(
                f"Column {name!r} held dates in training, but now holds "
                f"{'several formats' if odd is None else repr(odd)}; "
                "give --date-format or --missing."
            )
        numbers = self._numbers(name, known)
        strays = [text for text, value in zip(known, numbers, strict=True) if value is None]
        if not strays:
            if content is None and any(map(is_long_integer, known)):
                return self._categories(texts)  # floats would merge them
            values = _spread(texts, known, numbers)
            if (infinite := np.isinf(values)).any():
                raise ValueError(
                    f"Column {name!r} holds an infinity in row {infinite.argmax() + 1:,}; "
                    f"give --missing {texts.levels[texts.codes[infinite.argmax()]]!r}."
                )
            return Cells(values, "number")
        few_strays = len(strays) <= max(3, len(known) // 20)
        if content or (few_strays and len(known) - len(strays) > FEW_INTEGERS):
            _refuse_stray(name, texts, strays, "numbers", trained=content is not None)
        if few_strays and len(strays) < len(known):
            self.notes.append(f"Column {name!r} is read as text, since it holds {min(strays)!r}")
        elif len(known) > FEW_INTEGERS:
            self._refuse_broken_dates(name, texts, known)
        return self._categories(texts)

    def _categories(self, texts: Texts) -> Cells:
        blanks = self.options.blanks
        distinct = read_text(
            [None if text in blanks else normalize("NFC", text) for text in texts.levels]
        )
        return Cells(distinct.numbers[texts.codes], "text", distinct.levels)

    def _numbers(self, name: str, known: list[str]) -> list[float | None]:
        if self.options.decimal:
            return [number(text, self.options.decimal) for text in known]
        points = [number(text, ".") for text in known]
        if None not in points and self.decimal == ".":
            return points
        commas = [number(text, ",") for text in known]
        if None in points or None in commas or points == commas:
            return min(points, commas, key=lambda numbers: numbers.count(None))
        if self.decimal == ",":
            return commas
        if self.decimal_in_doubt or any("," in text for text in known):
            text, one, other = next(
                t for t in zip(known, points, commas, strict=True) if t[1] != t[2]
            )
            raise ValueError(
                f"In column {name!r}, {text!r} could be {one:g} or {other:g}; "
                "give --decimal . or --decimal , to say which."
            )
        return points

    def _dates(self, name: str, known: list[str]) -> list[Any] | None:
        readings = date_readings(known, self.options.date_format)
        if len(readings) > 1:
            text = next(t for t, a, b in zip(known, *readings.values(), strict=False) if a != b)
            raise ValueError(
                f"In column {name!r}, {text!r} could have the day or the month first; "
                f"give --date-format {' or '.join(map(repr, readings))}."
            )
        return next(iter(readings.values()), None)

    def _refuse_broken_dates(self, name: str, texts: Texts, known: list[str]) -> None:
        strays = []
        for text in known:
            if not date_readings([text], self.options.date_format):
                strays.append(text)
                if len(strays) > 3:
                    return
        if strays:
            _refuse_stray(name, texts, strays, "dates", trained=False)
        raise ValueError(
            f"Column {name!r} holds dates in several formats; write them in one, "
            f"or give --categorical {name!r}."
        )


def _spread(texts: Texts, known: list[str], values: Sequence[float | None]) -> NDArray[np.float64]:
    meaning = dict(zip(known, values, strict=True))
    return np.array([meaning.get(text) for text in texts.levels], float).take(texts.codes)


def _refuse_stray(name: str, texts: Texts, strays: list[str], kind: str, trained: bool) -> NoReturn:
    odd = set(strays)
    row = int(np.array([text in odd for text in texts.levels])[texts.codes].argmax())
    text = texts.levels[texts.codes[row]]
    held = f"held {kind} in training" if trained else f"holds {kind}"
    raise ValueError(
        f"Column {name!r} {held}, but row {row + 1:,} has {text!r}; correct it, or give "
        f"--missing {text!r}{'' if trained else f' or --categorical {name!r}'}."
    )
