"""Converts values to and from JSON and arrays. A type that JSON lacks becomes `{tag: content}`."""

import datetime
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._saved.archive import ARRAY_KINDS
from fsee._saved.records import NAMES, Record, take_apart
from fsee._saved.upgrade import built

# Each tag's type, writer and reader. `datetime` subclasses `date`, so it must come first.
_SIMPLE: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "float": (float, repr, float),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "range": (range, lambda span: [span.start, span.stop, span.step], lambda parts: range(*parts)),
    "decimal": (Decimal, str, Decimal),
    "datetime": (datetime.datetime, datetime.datetime.isoformat, datetime.datetime.fromisoformat),
    "date": (datetime.date, datetime.date.isoformat, datetime.date.fromisoformat),
    "time": (datetime.time, datetime.time.isoformat, datetime.time.fromisoformat),
    "timedelta": (
        datetime.timedelta,
        lambda span: [span.days, span.seconds, span.microseconds],
        lambda parts: datetime.timedelta(*parts),
    ),
}


def encode(root: object) -> tuple[Any, list[NDArray[Any]]]:
    arrays: list[NDArray[Any]] = []

    def stored(array: NDArray[Any]) -> int:
        if array.dtype.kind not in ARRAY_KINDS:
            raise TypeError(f"fsee cannot save an array of {array.dtype} values.")
        arrays.append(array)
        return len(arrays) - 1

    def visit(value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int) or isinstance(value, str):
            return value
        if kind is float and math.isfinite(value):
            return value
        if name := NAMES.get(kind):
            fields = take_apart(name, value)
            return {"object": [name, {field: visit(item) for field, item in fields.items()}]}
        if kind is list:
            return list(map(visit, value))
        if kind is tuple:
            return {"tuple": list(map(visit, value))}
        if kind is dict:
            return {"dict": [[visit(key), visit(item)] for key, item in value.items()]}
        if kind in (np.ndarray, np.memmap) and value.dtype == object:
            return {"labels": [list(value.shape), list(map(visit, value.flat))]}
        if kind in (np.ndarray, np.memmap):
            return {"array": stored(value)}
        if isinstance(value, np.generic):
            return {"scalar": stored(np.asarray(value))}
        if kind is np.random.RandomState and value.get_state(False)["bit_generator"] == "MT19937":
            return {"mt19937": visit(value.get_state())}
        for tag, (base, write, _) in _SIMPLE.items():
            if isinstance(value, base):
                return {tag: write(value)}
        raise TypeError(f"fsee cannot save an object of type {kind.__name__}.")

    return visit(root), arrays


def decode(root: Any, arrays: list[NDArray[Any]], version: int) -> Any:
    unused = dict(enumerate(arrays))  # each array may be used once, so a file cannot blow up memory

    def visit(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(visit, node))
        if not isinstance(node, dict):
            return node
        ((tag, content),) = node.items()
        match tag, content:
            case "object", [str(name), dict(fields)]:
                return Record(name, {field: visit(item) for field, item in fields.items()})
            case "tuple", list(items):
                return tuple(map(visit, items))
            case "dict", list(pairs):
                return {visit(key): visit(item) for key, item in pairs}
            case "labels", [list(shape), list(items)]:
                return np.fromiter(map(visit, items), object, len(items)).reshape(shape)
            case "array", int(number) if number in unused:
                return unused.pop(number)
            case "scalar", int(number) if number in unused:
                return unused.pop(number).reshape(())[()]
            case "mt19937", _:
                return _random_state(visit(content))
            case _ if tag in _SIMPLE:
                return _SIMPLE[tag][2](content)
        raise ValueError(f"a value tagged {tag!r} is malformed")

    return built(visit(root), version)


def _random_state(state: Any) -> np.random.RandomState:
    _, key, position, *_ = state
    if not 0 <= position <= len(key) == 624:  # NumPy would read past the key
        raise ValueError("a random state is out of range")
    random = np.random.RandomState()
    random.set_state(state)
    return random
