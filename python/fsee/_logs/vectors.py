"""Expands columns of vectors or records into a column for each part: obs[0], obs.speed."""

import ast
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from fsee._encode.schema import Schema
from fsee._read.cells import Cells, read_cells, read_text
from fsee._read.nested import flattened, open_observations, open_row, stacked
from fsee._read.sources import Source, places_of, source_of

_VECTORS = (list, tuple, np.ndarray, Mapping)
_STARTS_A_VECTOR = re.compile(r"[\[({]|array\(|tensor\(")
_CONSTRUCTOR = re.compile(r"\b(?:np\.\w+|array|tensor)\(([^()]*?)(?:,\s*dtype=[\w.]+)?\)")
_TOKEN = re.compile(r"""(?:'[^']*'|"[^"]*")(?:\s*:)?|[][(){}]|[^][(){}\s,]+""")
_WORDS = {"True": 1, "true": 1, "False": 0, "false": 0, "None": np.nan, "null": np.nan}


def open_log(given: Any, stays_text: Callable[[str], bool], whole: Collection[str] = ()) -> Source:
    """`open_observations`, with vectors expanded unless named in `whole` or by `stays_text`."""
    source = open_observations(given)
    holds_numbers = isinstance(given, np.ndarray) and given.dtype.kind in "biuf"
    if source.small is not None or holds_numbers or hasattr(given, "tocsc"):
        return source
    objects = _objects(given)
    columns: dict[str, Cells] = {}
    expanded = False
    for index in range(source.width):
        name = source.name(index)
        has_objects = index in objects and name not in whole
        parts = _parts_of_objects(name, objects[index]) if has_objects else None
        if parts is None:
            cells = source.column(index)
            parts = parts_of_text(name, cells) if cells.levels and not stays_text(name) else None
        expanded |= parts is not None
        for part, values in ({name: cells} if parts is None else parts).items():
            if columns.setdefault(part, values) is not values:
                raise ValueError(f"Two features are named {part!r}; rename one of the columns.")
    found = source_of(columns)
    return found if source.names or (expanded and source.width > 1) else replace(found, names=None)


def read_state(
    observation: Any, schema: Schema, wanted: Sequence[str], many: bool
) -> tuple[int, list[Cells]]:
    """The number of rows in one observation or in `many`, and the cells of the `wanted` features.

    Vector columns are expanded only if some wanted feature is not already a column.
    """
    names, lacking = schema.names, "The observation lacks the necessary feature"
    if hasattr(observation, "keys") and not len(observation.keys()):  # a dict or a series
        places_of(wanted, (), lacking)
        return len(observation) if many else 1, []
    is_frame = hasattr(observation, "columns")
    if not is_frame and not many and schema.named and hasattr(observation, "to_dict"):
        observation = observation.to_dict()
    row = (
        open_observations(observation)
        if many
        else open_row(_unpacked(observation), schema.named, "act")
    )
    if not set(wanted) <= set(row.names or (names if row.width == len(names) else ())):
        row = open_log(observation if is_frame else row, names.__contains__, names)
        if is_frame and row.names == tuple(f"x{place}" for place in range(len(names))):
            row = replace(row, names=None)  # x0, x1, ... are default names: match by position
    if row.names is None and row.width != len(names):
        raise ValueError(
            f"The observation has {row.width:,} features, but the log had {len(names):,}."
        )
    places = places_among(wanted, names, row.names or names, lacking)
    return row.rows, list(map(row.read, places, wanted))


def parts_named(name: str, names: Collection[str]) -> list[str]:
    """`[name]` if it is in `names`, or else the columns that it was expanded to."""
    if name in names:
        return [name]
    if parts := [part for part in names if part.startswith((f"{name}[", f"{name}."))]:
        return parts
    raise ValueError(f"There is no column named {name!r}.")


def places_among(
    wanted: Sequence[str], trained: Sequence[str], names: Sequence[str], refusal: str
) -> list[int]:
    """The places in `names` of the `wanted` features, which are among the `trained` ones.

    Either side may name parts of one column, obs[0] or obs.speed, where the other has x0 or speed.
    """
    for pair in ((trained, names), (_rootless(trained), names), (trained, _rootless(names))):
        for spellings, given in (pair, map(_unwrapped, pair)):
            spelling = dict(zip(trained, spellings, strict=True))
            if set(respelt := [spelling[name] for name in wanted]) <= set(given):
                return places_of(respelt, given, refusal)
    return places_of(wanted, names, refusal)


def _rootless(names: Sequence[str]) -> Sequence[str]:
    """Strips a column name that all `names` share: obs.speed becomes speed, and obs[0] x0."""
    root = re.split(r"[.\[]", names[0])[0]
    if all(name.startswith(f"{root}.") for name in names):
        return [name[len(root) + 1 :] for name in names]
    if not all(name.startswith(f"{root}[") for name in names):
        return names
    indices = [tuple(map(int, re.findall(r"\d+", name[len(root) :]))) for name in names]
    is_whole = indices == list(np.ndindex(*(last + 1 for last in indices[-1][:8])))
    return [f"x{place}" for place in range(len(names))] if is_whole else names


def _unwrapped(names: Sequence[str]) -> list[str]:
    """Renames x[0] to x if there is no x[1]: stable-baselines3 stores a scalar as a vector."""
    known = set(names)
    return [n if f"{n[:-3]}[1]" in known else n.removesuffix("[0]") for n in names]


def _objects(given: Any) -> dict[int, list[Any]]:
    """The cells of each column of a frame that may hold vectors, by column index."""
    frame = nw.from_native(given, allow_series=True, pass_through=True)
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    if not isinstance(frame, nw.DataFrame | nw.Series):
        return {}
    columns = [frame] if isinstance(frame, nw.Series) else frame.iter_columns()
    return {
        index: column.to_list()
        for index, column in enumerate(columns)
        if column.dtype.is_nested() or column.dtype == nw.Object
    }


def _parts_of_objects(name: str, items: list[Any]) -> dict[str, Cells] | None:
    present = np.array([isinstance(item, _VECTORS) for item in items])
    if not present.any():
        return None
    others = [item for item in items if not isinstance(item, _VECTORS)]
    vectors = [_unpacked(item) for item in items if isinstance(item, _VECTORS)]
    try:
        if read_text(others).levels:
            raise ValueError
        columns = flattened({name: _as_batch(vectors)})
    except ValueError:
        if isinstance(vectors[0], tuple):  # tuples of several lengths are labels
            return None
        raise ValueError(f"The cells of column {name!r} do not all have the same parts.") from None
    rows = np.where(present, np.cumsum(present) - 1, -1)
    return {part: _at(read_cells(part, values), rows) for part, values in columns.items()}


def _unpacked(cell: Any) -> Any:
    """Turns nested object arrays into lists, and lists of records into tuples, for flattening."""
    if isinstance(cell, Mapping):
        return {key: _unpacked(part) for key, part in cell.items()}
    if isinstance(cell, np.ndarray) and cell.dtype == object:
        cell = cell.tolist()
    if not (isinstance(cell, list) and cell and isinstance(cell[0], _VECTORS)):
        return cell
    parts = list(map(_unpacked, cell))
    return tuple(parts) if isinstance(parts[0], Mapping) else parts


def _as_batch(vectors: list[Any]) -> Any:
    if isinstance(vectors[0], tuple | Mapping):
        return stacked(vectors)
    array = np.array(vectors)
    return np.array(vectors, object) if array.dtype.kind in "US" else array


def parts_of_text(name: str, cells: Cells) -> dict[str, Cells] | None:
    """The parts of vectors printed by Python, NumPy or JSON; None unless all have one layout."""
    if not cells.levels or not all(map(_STARTS_A_VECTOR.match, cells.levels)):
        return None
    tokens = [_TOKEN.findall(_CONSTRUCTOR.sub(r"\1", text)) for text in cells.levels]
    if "..." in tokens[0] and len(tokens[0]) > 3:
        raise ValueError(f"Column {name!r} holds vectors that were cut short with '...'.")
    if len(set(map(len, tokens))) > 1:
        return None
    table = np.array(tokens, object)
    layout = np.array([token in "[](){}" or token.endswith(":") for token in tokens[0]])
    if (table[:, layout] != table[0, layout]).any():
        return None
    # Parsing the first cell, with each value replaced by its token's index, names the parts.
    literal = "".join(
        (token if layout[place] else str(place)) + "," * (token[-1] not in "[({:")
        for place, token in enumerate(tokens[0])
    )
    rows = np.nan_to_num(cells.numbers, nan=-1).astype(np.intp)
    try:
        places = flattened({name: ast.literal_eval(literal[:-1])}, single=True)
        parts = {part: _read_tokens(part, table[:, int(at[0])]) for part, at in places.items()}
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None
    if not parts or (len(parts) == 1 and tokens[0][0] == "("):  # "(5)" is an accountant's -5
        return None
    return {part: _at(values, rows) for part, values in parts.items()}


def _read_tokens(name: str, tokens: NDArray[Any]) -> Cells:
    if tokens[0][0] in "'\"":
        return read_text([None if token in _WORDS else token[1:-1] for token in tokens])
    numbers = np.array(list(map(_WORDS.get, tokens, tokens)), float)
    is_boolean = tokens[0].lower() in ("true", "false")
    return Cells(numbers, "boolean") if is_boolean else read_cells(name, numbers)


def _at(cells: Cells, rows: NDArray[np.intp]) -> Cells:
    """The cells at these rows, and a missing one for -1."""
    return cells.take(rows).without(rows < 0)
