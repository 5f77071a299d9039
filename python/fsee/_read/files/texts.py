"""Infers a text column's type, and parses it as numbers, booleans, dates or categories."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from fsee._read.cells import FEW_INTEGERS, Cells, first_alike, read_cells, read_text
from fsee._read.files.options import ReadOptions
from fsee._read.files.spelling import date_readings, is_long_integer, nanoseconds, number, seconds
from fsee._read.files.table import Wanted

_TRUTHS = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Texts:
    levels: list[str]
    codes: NDArray[Any]
    """For each row, the index of its text in `levels`."""


@dataclass(frozen=True)
class Interpreter:
    options: ReadOptions
    notes: list[str]
    decimal: str | None = "."
    """The file's decimal mark, if known."""
    decimal_in_doubt: bool = False
    """Whether 1.234 may mean 1234, as it may in a semicolon-separated file."""
    typed: bool = False
    """Whether the format stores cell types. If so, "NA" is text unless --missing lists it."""

    def read(self, column: Wanted, texts: Texts) -> Cells:
        """Parses `texts` as the type `column.content`, or else as the first type that fits all."""
        name, content, known = column.name, column.content, self._known(texts)
        if content == "text" or (self.typed and not known and content is None):
            return self.categories(column, texts)
        are_truths = known and all(text.lower() in _TRUTHS for text in known)
        if are_truths and content in (None, "boolean", "number"):
            return Cells(_spread(texts, known, [_TRUTHS[t.lower()] for t in known]), "boolean")
        if content not in ("boolean", "number") and (times := self.times(column, texts)):
            return times
        if content in ("date", "time", "duration") and known:
            form = self.options.date_format
            odd = next(
                (t for t in known if seconds(t) is None and not date_readings([t], form)), None
            )
            raise ValueError(
                f"Column {name!r} held {content}s in training, but now holds "
                f"{'several formats' if odd is None else repr(odd)}; "
                "give --date-format or --missing."
            )
        if any(map(is_long_integer, known)) and all(t.lstrip("-+").isdecimal() for t in known):
            if content is None and not column.is_time:
                return self.categories(column, texts)  # huge integers are identifiers, not binned
            exact = dict(zip(known, map(int, known), strict=True))
            levels = np.array([exact.get(text) for text in texts.levels], object)
            return read_cells(name, levels).take(texts.codes)
        numbers = self._numbers(name, known)
        strays = [text for text, value in zip(known, numbers, strict=True) if value is None]
        if not strays:
            if content is None and any(map(is_long_integer, known)):
                return self.categories(column, texts)  # floats would merge distinct huge integers
            values = _spread(texts, known, numbers)
            if (infinite := np.isinf(values)).any():
                row = infinite.argmax()
                raise ValueError(
                    f"Column {name!r} holds an infinity in row {row + 1:,}; "
                    f"correct it, or give --missing {texts.levels[texts.codes[row]]!r}."
                )
            digits = filter(str.isdecimal, known)
            if content is None and (codes := first_alike(digits, lambda text: text.lstrip("0"))):
                self.notes.append(
                    f"Column {name!r} is read as numbers, so {codes[0]} and {codes[1]} are one "
                    f"value; if they are codes, give --categorical {name!r}"
                )
            return Cells(values, "number")
        few_strays = len(strays) <= max(3, len(known) // 20)
        if content or (few_strays and len(known) - len(strays) > FEW_INTEGERS):
            _refuse_stray(name, texts, strays, "numbers", trained=content is not None)
        if few_strays and len(strays) < len(known):
            self.notes.append(f"Column {name!r} is read as text, since it holds {min(strays)!r}")
        elif len(known) > FEW_INTEGERS:
            self._refuse_broken_dates(name, texts, known)
        return self.categories(column, texts)

    def times(self, column: Wanted, texts: Texts) -> Cells | None:
        """Parses dates, times of day or durations; None unless all the texts are of one kind."""
        if not (known := self._known(texts)):
            return None
        if seconds(known[0]) is not None and None not in (spans := list(map(seconds, known))):
            numbers = _spread(texts, known, spans)
            in_a_day = 0 <= np.nanmin(numbers) <= np.nanmax(numbers) < 86_400
            by_the_clock = in_a_day and not any("day" in text or "P" in text[:2] for text in known)
            return Cells(numbers, "time" if by_the_clock else "duration")
        if not (dates := self._dates(column.name, known)):
            return None
        moments = read_cells(column.name, np.array(dates, object))
        cells = Cells(_spread(texts, known, moments.numbers.tolist()), "date")
        if not column.is_time:
            return cells
        order = np.lexsort((np.array([*map(nanoseconds, known)]), moments.sortable))
        return replace(cells, exact=_spread(texts, known, np.argsort(order).tolist()))

    def categories(self, column: Wanted, texts: Texts, ranked: bool = False) -> Cells:
        """Reads the texts as categories. With `ranked`, they are ordinal, in `levels` order."""
        as_written = self.typed and self.options.missing is None and column.labels is None
        blanks = {""} if as_written else self.options.blanks - (column.labels or frozenset())
        levels = [None if text in blanks else normalize("NFC", text) for text in texts.levels]
        distinct = read_text(levels, [*filter(None, dict.fromkeys(levels))] if ranked else None)
        # A wide table of few labels, such as genotypes, would not fit in memory as doubles.
        narrow = distinct.numbers.astype(np.float16 if len(levels) < 2048 else np.float64)
        return replace(distinct, numbers=narrow[texts.codes])

    def _known(self, texts: Texts) -> list[str]:
        return [text for text in dict.fromkeys(texts.levels) if text not in self.options.blanks]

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
