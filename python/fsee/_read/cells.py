"""One column of a user's table, of any type, read into numbers."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

Value = bool | int | float | str
Content = Literal["number", "boolean", "date", "duration", "text"]

FEW_INTEGERS = 20
"""Whole numbers with at most this many values are labels, and are not binned."""
NUMERIC = frozenset({"number", "boolean"})

_INDEX = re.compile(r"Unnamed: 0(\.\d+)?|__index_level_\d+__|__null_dask_index__")
_PERHAPS_INDEX = ("index", "level_0", "...1", "row.names", "rownames")
_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64(0, "D")


@dataclass(frozen=True)
class Cells:
    """NaN is missing. Dates are days since 1970, durations seconds, and text indexes `levels`."""

    numbers: NDArray[Any]
    content: Content
    levels: tuple[str, ...] = ()
    ranked: bool = False
    """Whether the user gave the order of `levels`."""
    exact: NDArray[Any] | None = None
    """Where `numbers` had to round them: the whole numbers themselves, or the ticks of times."""

    @property
    def sortable(self) -> NDArray[Any]:
        """Numbers in the order of the cells, with no ties that the cells lack."""
        return self.numbers if self.exact is None else self.exact

    def value(self, number: float) -> Value:
        if self.content == "text":
            return self.levels[int(number)]
        if self.content == "boolean":
            return bool(number)
        if self.numbers.dtype in (np.float16, np.float32):
            number = float(str(self.numbers.dtype.type(number)))  # 0.1, not 0.10000000149
        return plain(number)

    def take(self, rows: Any) -> Self:
        exact = None if self.exact is None else self.exact[rows]
        return replace(self, numbers=self.numbers[rows], exact=exact)

    def spelt(self) -> tuple[list[str | None], NDArray[np.intp]]:
        """The distinct cells as text, or None if missing, and each row's place among them."""
        found, places = np.unique(self.numbers, return_inverse=True)
        texts = [None if n != n else label(self.value(n), self.content) for n in found.tolist()]
        return texts, places


def plain(number: float) -> float:
    """Whole numbers as integers, so that 3 and 3.0 are one value."""
    return int(number) if abs(number) < 2**53 and number == int(number) else number


def is_index(name: str, cells: Cells) -> bool:
    """Whether a column is the row labels of pandas or R, under a name that they give those."""
    if _INDEX.fullmatch(name):
        return True
    return name in _PERHAPS_INDEX and len(np.unique(cells.numbers)) == len(cells.numbers) > 2


def label(value: Value, content: Content) -> str:
    if content == "date":
        moment = np.datetime64(round(float(value) * 86_400e6), "us")
        return str(np.datetime_as_string(moment, unit="auto"))
    return f"{value} s" if content == "duration" else str(value)


def read_cells(name: str, array: NDArray[Any]) -> Cells:
    match array.dtype.kind:
        case "b":
            return Cells(array.astype(np.uint8), "boolean")
        case "i" | "u":
            return Cells(array, "number")
        case "f":
            if (infinite := np.isinf(array)).any():
                raise ValueError(f"Column {name!r} holds an infinity in row {infinite.argmax()}.")
            return Cells(array, "number")
        case "M":
            return Cells((array.astype("M8[us]") - _EPOCH) / _DAY, "date")
        case "m":
            return Cells(array / np.timedelta64(1, "s"), "duration")
        case "c":
            raise ValueError(f"Complex data not supported, as in column {name!r}.")
    return _read_objects(name, array.tolist())


def read_text(items: Sequence[object], order: Sequence[object] | None = None) -> Cells:
    """Each item as a category; in sorted order, unless `order` lists them."""
    if not set(map(type, items)) <= {str, type(None)}:
        items = [None if _is_missing(item) else _text(item) for item in items]
    found = (_text(item) for item in set(items) - {None})
    levels = tuple(sorted(found) if order is None else map(_text, order))
    index: dict[object, float] = {None: np.nan, **{text: i for i, text in enumerate(levels)}}
    numbers = np.fromiter(map(index.__getitem__, items), float, len(items))
    return Cells(numbers, "text", levels, ranked=order is not None)


def joined(first: Cells, second: Cells) -> Cells:
    """One column below another, as text unless they hold one kind of thing."""
    contents = {first.content, second.content}
    alike = first.levels == second.levels and (len(contents) == 1 or contents <= NUMERIC)
    if alike or np.isnan(second.numbers).all():
        return replace(first, numbers=np.concatenate([first.numbers, second.numbers]))
    (texts, places), (later, theirs) = first.spelt(), second.spelt()
    return read_text(texts + later).take(np.concatenate([places, theirs + len(texts)]))


def _read_objects(name: str, items: list[Any]) -> Cells:
    if str in set(map(type, items)):
        return read_text(items)
    items = [None if _is_missing(item) else item for item in items]
    types = set(map(type, items)) - {type(None)}

    def all_are(*bases: type) -> bool:
        return all(issubclass(found, bases) for found in types)

    if types and all_are(bool, np.bool_):
        return Cells(np.array(items, float), "boolean")
    if types and all_are(datetime.timedelta, np.timedelta64):
        return read_cells(name, np.array(items, "m8[us]"))
    if all_are(Integral) and all(item is not None and abs(item) < 2**63 for item in items):
        return read_cells(name, np.array(items, np.int64))
    if all_are(Real, Decimal, np.bool_):
        return read_cells(name, np.array(items, float))
    if all_are(datetime.date, np.datetime64):
        return read_cells(name, np.array(list(map(_in_utc, items)), "M8[us]"))
    return read_text(items)


def _in_utc(moment: Any) -> Any:
    if getattr(moment, "tzinfo", None) is None:
        return moment
    return moment.astimezone(datetime.UTC).replace(tzinfo=None)


def _is_missing(item: object) -> bool:
    if item is None or type(item).__name__ in ("NAType", "NaTType"):  # pandas' own markers
        return True
    return isinstance(item, float | np.generic | Decimal) and bool(item != item)


def _text(item: object) -> str:
    return str(plain(item) if isinstance(item, float) else item)
