"""Flattens and rebuilds nested dicts and tuples: spaces, observations, and batches of them."""

from collections.abc import Iterator, Mapping, Sized
from itertools import repeat
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fsee._read.cells import read_cells
from fsee._read.sources import Source, open_table

_TUPLES = (tuple, spaces.Tuple)
_SEQUENCES = (tuple, list, np.ndarray)
_BRANCHES = (dict, tuple)


def leaves(tree: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each leaf in order, with a name such as `arm[1].grip`, or "" if it lies under no key."""
    if isinstance(tree, Mapping):
        for key, part in tree.items():
            yield from leaves(part, f"{name}.{key}" if name else str(key))
    elif isinstance(tree, _TUPLES):
        for index, part in enumerate(tree):
            yield from leaves(part, name and f"{name}[{index}]")
    else:
        yield name, tree


def feature_names(name: str, shape: tuple[int, ...], first: int) -> list[str]:
    """A name for each element of an array, like name[0,1]; with no `name`, x{first} and onwards."""
    suffixes = (f"[{','.join(map(str, index))}]" if index else "" for index in np.ndindex(shape))
    return [name + suffix if name else f"x{i}" for i, suffix in enumerate(suffixes, first)]


def matching(layout: Any, given: Any, label: str = "The observation") -> list[Any]:
    """The items of the nested `given` at the positions of the leaves of `layout`, in order."""
    if isinstance(layout, dict):
        if type(given) is not dict and not isinstance(given, Mapping):
            raise TypeError(f"{label} must be a dict, not {type(given).__name__}.")
        try:
            items = [given[key] for key in layout]
        except KeyError as missing:
            raise ValueError(f"{label} lacks the key {missing}.") from None
        parts: Any = layout.items()
    elif isinstance(layout, tuple):
        if not isinstance(given, _SEQUENCES):
            raise TypeError(f"{label} must be a tuple, not {type(given).__name__}.")
        if len(items := list(given)) != len(layout):
            raise ValueError(f"{label} must have {len(layout)} parts, not {len(given)}.")
        parts = enumerate(layout)
    else:
        return [given]
    found = []
    for (key, part), item in zip(parts, items, strict=True):
        if isinstance(part, _BRANCHES):
            found += matching(part, item, f"{label}[{key!r}]")
        else:
            found.append(item)
    return found


def rebuilt(tree: Any, items: Iterator[Any], as_dict: Any = dict, as_tuple: Any = tuple) -> Any:
    """A tree of the same shape, with `items` for its leaves."""
    if isinstance(tree, Mapping):
        return as_dict([(k, rebuilt(part, items, as_dict, as_tuple)) for k, part in tree.items()])
    if isinstance(tree, _TUPLES):
        return as_tuple([rebuilt(part, items, as_dict, as_tuple) for part in tree])
    return next(items)


def flattened(batch: Any, single: bool = False) -> dict[str, NDArray[Any]]:
    """Nested observations as named columns. Each leaf has one row per step, unless `single`."""
    columns: dict[str, NDArray[Any]] = {}
    for name, leaf in leaves(batch):
        array = np.asarray(leaf, object if isinstance(leaf, list) else None)
        array = array[None] if single else array
        if not array.ndim:
            raise ValueError(f"Column {name!r} must hold one value for each step.")
        names = feature_names(name, array.shape[1:], len(columns))
        for feature, values in zip(names, array.reshape(len(array), len(names)).T, strict=True):
            if columns.setdefault(feature, values) is not values:
                raise ValueError(f"Two features are named {feature!r}; give them different keys.")
    return columns


def open_observations(given: Any) -> Source:
    """Opens a table, an array of any shape, a dict of columns or a list of nested observations."""
    is_column = hasattr(given, "__array__") and len(getattr(given, "shape", [0])) == 1
    if isinstance(given, range) or (is_column and not hasattr(given, "to_frame")):
        given = np.asanyarray(given)
    if isinstance(given, np.ndarray) and given.dtype == object and given.ndim == 1:
        given = given.tolist()
    if is_nested(given):
        return _open_columns(flattened(stacked(given)))
    if isinstance(given, list | tuple) and given and _is_single(given[0]):
        given = [[item] for item in given]
    elif isinstance(given, list | tuple) and given and getattr(given[0], "ndim", 0) > 1:
        given = [np.ravel(item) for item in given]
    elif isinstance(given, np.ndarray) and given.ndim not in (0, 2) and given.size:
        given = given if given.dtype.names else given.reshape(len(given), -1)
    elif hasattr(given, "to_frame"):
        given = given.to_frame()
    return open_table(given)


def open_row(row: Any, by_name: bool, asker: str) -> Source:
    """Opens one observation or a one-row table. `by_name` takes names from a pandas row's index."""
    if hasattr(row, "columns") or (hasattr(row, "tocsc") and row.ndim == 2):
        if (source := open_table(row)).rows != 1:
            raise ValueError(f"{asker} takes one row, not {source.rows:,} rows.")
        return source
    if hasattr(row, "_asdict"):
        row = row._asdict()
    elif hasattr(row, "to_dict"):  # a row of a pandas frame
        row = row.to_dict() if by_name else row.to_numpy()
    columns = flattened(row, single=True)
    numbered = list(columns) == feature_names("", (len(columns),), 0)
    return _open_columns(columns, named=isinstance(row, Mapping) or not numbered)


def _open_columns(columns: dict[str, NDArray[Any]], named: bool = True) -> Source:
    arrays = list(columns.values())
    if len(set(map(len, arrays))) != 1:
        raise ValueError("The observations need at least one column, and all of one length.")
    if not len(arrays[0]):
        raise ValueError("The log has no steps.")
    names = tuple(columns) if named else None
    return Source(len(arrays[0]), len(arrays), names, lambda i, name: read_cells(name, arrays[i]))


def is_nested(batch: Any) -> bool:
    """Whether `batch` is a dict of columns, or a list of observations that have parts."""
    if not isinstance(batch, list | tuple) or not batch:
        return isinstance(batch, Mapping)
    if isinstance(first := batch[0], tuple):
        return any(isinstance(part, Mapping | tuple | np.ndarray) for part in first)
    return isinstance(first, Mapping)


def stacked(batch: Any) -> Any:
    """A list of nested observations as one tree, whose leaves have one row per step."""
    if isinstance(batch, Mapping):
        # Under a key, a tuple holds the parts of one observation, and only a list holds steps.
        steps = (stacked(x) if is_nested(x) else x for _, x in leaves(batch))
        return rebuilt(batch, steps)
    layout = rebuilt(batch[0], repeat(None))
    try:
        parts = zip(*(matching(layout, each) for each in batch), strict=True)
        return rebuilt(layout, (np.stack(p) if np.ndim(p[0]) else list(p) for p in parts))
    except (TypeError, ValueError):
        raise ValueError("The observations do not all have the same parts.") from None


def _is_single(item: Any) -> bool:
    is_scalar = isinstance(item, str | bytes) or getattr(item, "ndim", None) == 0
    return is_scalar or not isinstance(item, Sized)
