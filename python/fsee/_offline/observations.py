"""Logged observations of any shape, as the tables that the encoder takes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._data.cells import Cells, label, read_cells, read_text
from fsee._data.column import Column
from fsee._data.sources import Source, open_table
from fsee._data.table import TableSchema


def open_observations(given: Any) -> Source:
    """A table, an array of any shape, a dict of columns, or a list of nested observations."""
    if isinstance(given, list | tuple) and given and _is_nested(given[0]):
        return open_nested(_stacked(given))
    if isinstance(given, Mapping):
        return open_nested(given)
    if isinstance(given, list | tuple) and given and np.isscalar(given[0]):
        given = [[item] for item in given]
    elif isinstance(given, np.ndarray) and given.ndim not in (0, 2) and given.size:
        given = given.reshape(len(given), -1)
    elif hasattr(given, "to_frame"):
        given = given.to_frame()
    return open_table(given)


def open_nested(batch: Any) -> Source:
    """Dicts and tuples whose leaves have one row a step."""
    columns = flattened(batch)
    if len({len(column) for column in columns.values()}) != 1:
        raise ValueError("The observations need at least one column, and all of one length.")
    names = tuple(columns)
    if not (rows := len(columns[names[0]])):
        raise ValueError("The log has no steps.")
    return Source(rows, len(names), names, lambda i, name: read_cells(name, columns[names[i]]))


def flattened(batch: Any, single: bool = False) -> dict[str, NDArray[Any]]:
    """Each feature's values, under the name that an agent would give it."""
    columns: dict[str, NDArray[Any]] = {}
    for name, leaf in _leaves(batch, ""):
        array = np.asarray(leaf, object if isinstance(leaf, list) else None)
        array = array[None] if single else array
        if not array.ndim:
            raise ValueError(f"Column {name!r} must hold one value for each step.")
        for index in np.ndindex(array.shape[1:]):
            suffix = f"[{','.join(map(str, index))}]" if index else ""
            feature = name + suffix if name else f"x{len(columns)}"
            if feature in columns:
                raise ValueError(f"Two features are named {feature!r}; give them different keys.")
            columns[feature] = array[:, *index]
    return columns


def pooled(before: Source, after: Source, known: NDArray[np.bool_]) -> Source:
    """States and the `known` next states as one table, which is read a column at a time."""
    rows = slice(None) if known.all() else known

    def read(index: int, name: str) -> Cells:
        later = after.read(index, name)
        return _joined(before.read(index, name), replace(later, numbers=later.numbers[rows]))

    return Source(before.rows + int(known.sum()), before.width, before.names, read)


def aligned(after: Source, before: Source) -> Source:
    """Next states, with their columns in the order of the states'."""
    if after.width != before.width:
        raise ValueError(
            f"observations has {before.width:,} features, but next_observations has "
            f"{after.width:,}."
        )
    if before.names is None or after.names is None or before.names == after.names:
        return replace(after, names=before.names)
    place = {name: index for index, name in enumerate(after.names)}
    if lacking := [name for name in before.names if name not in place]:
        raise ValueError(f"next_observations lacks the column {lacking[0]!r}.")
    return columns_of(after, [place[name] for name in before.names])


def columns_of(source: Source, places: Sequence[int]) -> Source:
    names = source.names and tuple(source.names[place] for place in places)
    small = None if source.small is None else source.small[:, places]
    return replace(
        source,
        width=len(places),
        names=names,
        read=lambda index, name: source.read(places[index], name),
        small=small,
    )


def recorded(source: Source) -> NDArray[np.bool_]:
    """The rows that are not wholly missing."""
    found = np.full(source.rows, source.small is not None)
    for index in range(source.width):
        if found.all():
            break
        name = source.names[index] if source.names else f"x{index}"
        found |= ~np.isnan(source.read(index, name).numbers)
    return found


def encode_one(schema: TableSchema, features: Sequence[int], observation: Any) -> list[int]:
    """The codes of some features in one observation. The others are not looked at."""
    if hasattr(observation, "columns"):
        source = open_table(observation)
        if source.rows != 1:
            raise ValueError(f"act takes one observation, not {source.rows:,} rows.")
        names = list(source.names or (f"x{index}" for index in range(source.width)))
        read = source.read
    else:
        if hasattr(observation, "_asdict"):
            observation = observation._asdict()
        elif hasattr(observation, "to_dict"):  # a row of a pandas frame
            observation = observation.to_dict() if schema.named else observation.to_numpy()
        given = flattened(observation, single=True)
        names, arrays = list(given), list(given.values())

        def read(index: int, name: str, /) -> Cells:
            return read_cells(name, arrays[index])

    if not isinstance(observation, Mapping) and names == [f"x{i}" for i in range(len(names))]:
        if len(names) != len(schema.columns):
            raise ValueError(
                f"The observation has {len(names):,} features, but the log had "
                f"{len(schema.columns):,}."
            )
        names = schema.names
    place = {name: index for index, name in enumerate(names)}
    columns = [schema.columns[feature] for feature in features]
    if lacking := [column.name for column in columns if column.name not in place]:
        raise ValueError(f"The observation lacks the necessary feature {lacking[0]!r}.")
    return [_code(column, read(place[column.name], column.name)) for column in columns]


def _code(column: Column, cell: Cells) -> int:
    code, number = int(column.encode(cell)[0]), cell.numbers[0].item()
    if code == column.arity:
        found = "missing" if np.isnan(number) else repr(cell.value(number))
        raise ValueError(f"Feature {column.name!r} is {found}, which it never was in the log.")
    if column.edges and column.values and code < column.levels:
        return int(np.abs(np.array(column.values, float) - number).argmin())
    return code


def _joined(first: Cells, second: Cells) -> Cells:
    contents = {first.content, second.content}
    if first.levels == second.levels and (len(contents) == 1 or contents == {"number", "boolean"}):
        return replace(first, numbers=np.concatenate([first.numbers, second.numbers]))
    if np.isnan(second.numbers).all():
        return replace(first, numbers=np.concatenate([first.numbers, second.numbers]))
    return read_text([*_texts(first), *_texts(second)])


def _texts(cells: Cells) -> list[str | None]:
    found, places = np.unique(cells.numbers, return_inverse=True)
    texts = [None if np.isnan(n) else label(cells.value(n), cells.content) for n in found.tolist()]
    listed: list[str | None] = np.array(texts, object)[places].tolist()
    return listed


def _is_nested(observation: Any) -> bool:
    if isinstance(observation, tuple):
        return any(isinstance(part, Mapping | tuple | np.ndarray) for part in observation)
    return isinstance(observation, Mapping)


def _stacked(observations: Sequence[Any]) -> Any:
    first = observations[0]
    try:
        if isinstance(first, Mapping):
            return {key: _stacked([each[key] for each in observations]) for key in first}
        if isinstance(first, tuple):
            return tuple(map(_stacked, zip(*observations, strict=True)))
        return np.stack(observations) if np.ndim(first) else list(observations)
    except (KeyError, TypeError, ValueError):
        raise ValueError("The observations do not all have the same parts.") from None


def _leaves(batch: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(batch, Mapping):
        for key, part in batch.items():
            yield from _leaves(part, f"{name}.{key}" if name else str(key))
    elif isinstance(batch, tuple):
        for index, part in enumerate(batch):
            yield from _leaves(part, name and f"{name}[{index}]")
    else:
        yield name, batch
