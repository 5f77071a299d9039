"""Checks a value against a type annotation, so that saved classes need not check their fields."""

from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

_ALIKE: dict[Any, Any] = {
    bool: bool | np.bool_,
    int: int | np.integer,
    float: float | int | np.floating | np.integer,
}


def conforms(value: Any, hint: Any) -> bool:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is None:
        return hint is Any or isinstance(value, _ALIKE.get(hint, hint))
    if origin in (Union, UnionType):
        return any(conforms(value, part) for part in parts)
    if origin is Literal:
        return isinstance(value, str | int) and value in parts
    if origin in (np.ndarray, NDArray):
        scalar = (get_args(parts[-1]) or parts)[-1]
        return isinstance(value, np.ndarray) and (
            scalar is Any or np.issubdtype(value.dtype, scalar)
        )
    if not isinstance(value, origin):
        return False
    if isinstance(value, dict):
        return all(conforms(item, tuple[parts]) for item in value.items())  # type: ignore[valid-type]
    if origin is tuple and parts[-1] is not ...:
        return len(value) == len(parts) and all(map(conforms, value, parts))
    return all(conforms(item, parts[0]) for item in value)
