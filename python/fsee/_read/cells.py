"""`Cells`: one column of a user's table, of any type, stored as an array of numbers."""

import datetime
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

Value = bool | int | float | str
Content = Literal["number", "boolean", "date", "time", "duration", "text"]

FEW_INTEGERS = 20
"""An integer column with at most this many distinct values is not binned."""
NUMERIC = frozenset({"number", "boolean"})

_INDEX = re.compile(r"Unnamed: 0(\.\d+)?|__index_level_\d+__|__null_dask_index__")
_PERHAPS_INDEX = ("index", "level_0", "...1", "row.names", "rownames")
_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64(0, "D")


@dataclass(frozen=True)
class Cells:
    """One column's values. In `numbers`, NaN is missing, dates are days since 1970, times of day
    and durations are seconds, and text is an index into `levels`."""

    numbers: NDArray[Any]
    content: Content
    levels: tuple[str, ...] = ()
    ranked: bool = False
    """Whether the user gave the order of `levels`."""
    exact: NDArray[Any] | None = None
    """The exact integers or timestamps, for cases where the floats in `numbers` round them."""
    objects: NDArray[np.object_] | None = None
    """The user's own dates, times or durations, if they came as Python objects."""

    @property
    def sortable(self) -> NDArray[Any]:
        """A sort key for each cell: `exact` if present, since rounding to floats can make ties."""
        return self.numbers if self.exact is None else self.exact

    @property
    def values(self) -> NDArray[Any]:
        """`numbers`, but with large integers unrounded. Meaningless where `numbers` is NaN."""
        return self.sortable if self.content == "number" else self.numbers

    @property
    def has_long_integers(self) -> bool:
        values = self.values
        is_wide = values.dtype in (np.int64, np.uint64) and len(values) > 0
        return is_wide and max(-int(values.min()), int(values.max())) >= 2**53

    def without(self, absent: NDArray[np.bool_]) -> Self:
        """A copy in which the `absent` cells are missing."""
        if not absent.any():
            return self
        is_long = self.take(~absent).has_long_integers
        exact = self.values if is_long else self.exact
        numbers = np.where(absent, np.nan, self.numbers)
        return replace(self, numbers=numbers, exact=exact, objects=None)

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
        objects = None if self.objects is None else self.objects[rows]
        return replace(self, numbers=self.numbers[rows], exact=exact, objects=objects)

    def packed(self) -> Self:
        """The same cells, adjacent in memory. A column of a row-major array is slow to scan."""
        return replace(self, numbers=np.ascontiguousarray(self.numbers))

    def spelt(self) -> tuple[list[str | None], NDArray[np.intp]]:
        """The distinct values as text (None for missing), and each row's index into that list."""
        found, places = np.unique(self.values, return_inverse=True)
        texts = [None if n != n else label(self.value(n), self.content) for n in found.tolist()]
        if self.values is self.numbers:
            return texts, places
        return [*texts, None], np.where(np.isnan(self.numbers), len(texts), places)


def plain(number: float) -> float:
    """A whole number as an int, so that 3 and 3.0 print alike; any other number unchanged."""
    return int(number) if abs(number) < 2**53 and number == int(number) else number


def are_comparable(first: Content, second: Content) -> bool:
    """Whether two column types are stored in the same unit, so that their numbers compare."""
    return first == second or {first, second} in (NUMERIC, {"time", "duration"})


def may_be_index(name: str) -> bool:
    return name in _PERHAPS_INDEX or bool(_INDEX.fullmatch(name))


def is_index(name: str, cells: Cells) -> bool:
    """Whether a column holds row labels that pandas or R wrote, judged by its name and values."""
    if _INDEX.fullmatch(name):
        return True
    return name in _PERHAPS_INDEX and len(np.unique(cells.numbers)) == len(cells.numbers) > 2


def label(value: Value, content: Content) -> str:
    if content == "date":
        moment = np.datetime64(round(float(value) * 86_400e6), "us")
        return str(np.datetime_as_string(moment, unit="auto"))
    if content == "time":
        return str((datetime.datetime.min + datetime.timedelta(seconds=float(value))).time())
    return f"{value} s" if content == "duration" else str(value)


def first_alike(texts: Iterable[str], key: Callable[[str], str]) -> tuple[str, str] | None:
    """The first two different texts that have the same `key`."""
    seen: dict[str, str] = {}
    pairs = ((seen.setdefault(key(text), text), text) for text in texts)
    return next((pair for pair in pairs if pair[0] != pair[1]), None)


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
            days = (array.astype("M8[us]") - _EPOCH) / _DAY
            return Cells(days, "date", exact=array.astype(np.int64))
        case "m":
            if np.datetime_data(array.dtype)[0] in ("Y", "M"):
                array = array.astype("m8[s]")  # years and months at their mean lengths
            return Cells(array / np.timedelta64(1, "s"), "duration", exact=array.astype(np.int64))
        case "c":
            raise ValueError(f"Complex data not supported, as in column {name!r}.")
    cells = _read_objects(name, array.tolist())
    return replace(cells, objects=array) if cells.content in ("date", "time", "duration") else cells


def read_text(items: Sequence[object], order: Sequence[object] | None = None) -> Cells:
    """Reads the items as a categorical column, whose levels are sorted unless given by `order`."""
    if not set(map(type, items)) <= {str, type(None)}:
        items = [None if _is_missing(item) else _text(item) for item in items]
    found = (_text(item) for item in set(items) - {None})
    levels = tuple(sorted(found) if order is None else map(_text, order))
    index: dict[object, float] = {None: np.nan, **{text: i for i, text in enumerate(levels)}}
    numbers = np.fromiter(map(index.__getitem__, items), float, len(items))
    return Cells(numbers, "text", levels, ranked=order is not None)


def joined(first: Cells, second: Cells) -> Cells:
    """Concatenates two columns, as text unless their contents are comparable."""
    alike = first.levels == second.levels and are_comparable(first.content, second.content)
    if alike or np.isnan(second.numbers).all():
        numbers = np.concatenate([first.numbers, second.numbers])
        is_exact = first.values.dtype == second.values.dtype and first.has_long_integers
        exact = np.concatenate([first.values, second.values]) if is_exact else None
        return replace(first, numbers=numbers, exact=exact, objects=None)
    (texts, places), (more_texts, more_places) = first.spelt(), second.spelt()
    return read_text(texts + more_texts).take(np.concatenate([places, more_places + len(texts)]))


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
    if all_are(Integral, Decimal) and all(map(_is_whole, items)):
        return _read_integers(items)
    if all_are(Real, Decimal, np.bool_):
        return read_cells(name, np.array(items, float))
    if all_are(datetime.time):
        clock = [
            t and t.hour * 3600 + t.minute * 60 + t.second + t.microsecond / 1e6 for t in items
        ]
        return Cells(np.array(clock, float), "time")
    if all(hasattr(kind, "to_timestamp") for kind in types):  # pandas' periods
        return _read_objects(name, [item and item.to_timestamp() for item in items])
    if all_are(datetime.date, np.datetime64):
        return read_cells(name, np.array(list(map(_in_utc, items)), "M8[us]"))
    return read_text(items)


def _is_whole(item: Any) -> bool:
    return not isinstance(item, Decimal) or (item.is_finite() and item == item.to_integral_value())


def _read_integers(items: list[Any]) -> Cells:
    integers = [0 if item is None else int(item) for item in items]
    low, high = min(integers, default=0), max(integers, default=0)
    for dtype in (np.int64, np.uint64):
        if np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max:
            absent = np.array([item is None for item in items], bool)
            return Cells(np.array(integers, dtype), "number").without(absent)
    return read_text(items)  # integers past 64 bits can only be identifiers


def _in_utc(moment: Any) -> Any:
    if getattr(moment, "tzinfo", None) is None:
        return moment
    return moment.astimezone(datetime.UTC).replace(tzinfo=None)


def _is_missing(item: object) -> bool:
    if item is None or type(item).__name__ in ("NAType", "NaTType"):  # pandas' NA and NaT
        return True
    return isinstance(item, float | np.generic | Decimal) and bool(item != item)


def _text(item: object) -> str:
    return str(plain(item) if isinstance(item, float) else item)
