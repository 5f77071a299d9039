"""`Source`: one interface to the columns of arrays, lists, sparse matrices and data frames."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from narwhals.exceptions import DuplicateError
from numpy.typing import NDArray

from fsee import _core
from fsee._read.cells import Cells, read_cells, read_text
from fsee._settings import MEMORY_BUDGET


@dataclass(frozen=True)
class Source:
    rows: int
    width: int
    names: tuple[str, ...] | None
    read: Callable[[int, str], Cells]
    """Reads a column, given its index and a name to use in error messages."""
    small: NDArray[np.uint8] | None = None
    """The whole table, if it holds only booleans or whole numbers from 0 to 255."""
    boolean: bool = False
    numbered: bool = False
    """Whether the table is a frame with columns labelled 0, 1 and so on, and so has no `names`."""

    def name(self, index: int) -> str:
        return self.names[index] if self.names else f"x{index}"

    def column(self, index: int) -> Cells:
        return self.read(index, self.name(index))

    def take(self, places: Sequence[int]) -> "Source":
        """The columns at `places`, which keep their names."""
        names = tuple(map(self.name, places))
        small = None if self.small is None else self.small.take(places, axis=1)
        return Source(
            self.rows, len(names), names, lambda i, _: self.column(places[i]), small, self.boolean
        )

    def take_rows(self, rows: NDArray[np.integer]) -> "Source":
        small = None if self.small is None else self.small[rows]
        return replace(
            self, rows=len(rows), read=lambda i, name: self.read(i, name).take(rows), small=small
        )


def source_of(columns: dict[str, Cells]) -> Source:
    cells = list(columns.values())
    small = None
    if all(c.content == "number" and c.numbers.dtype == np.uint8 for c in cells):
        small = np.array([column.numbers for column in cells]).T
        cells = [Cells(numbers, "number") for numbers in small.T]
    return Source(len(cells[0].numbers), len(cells), tuple(columns), lambda i, _: cells[i], small)


def places_of(wanted: Sequence[str], names: Sequence[str], refusal: str) -> list[int]:
    """The index in `names` of each wanted name. `refusal` starts the error for an absent name."""
    places = {name: index for index, name in enumerate(names)}
    try:
        return [places[name] for name in wanted]
    except KeyError as absent:
        raise ValueError(f"{refusal} {absent}.") from None


def row_chunks(rows: int, columns: int) -> Iterator[slice]:
    """Row slices small enough to convert in little memory, and to let Ctrl-C act promptly."""
    if rows > _core.MAX_ROWS or columns > _core.MAX_FEATURES:
        raise ValueError(
            f"{rows:,} rows by {columns:,} features is past the limit of {_core.MAX_ROWS:,} rows "
            f"or {_core.MAX_FEATURES:,} features."
        )
    step = max(128, 2**22 // max(columns, 1))
    return (slice(start, start + step) for start in range(0, rows, step))


def open_table(X: Any) -> Source:
    if isinstance(X, Source):
        return X
    if hasattr(X, "tocsc"):
        return _open_sparse(X)
    if (frame := _as_frame(X)) is not None:
        source = _open_frame(frame)
        return replace(source, numbered=source.names is None)
    if names := (array := as_array(X)).dtype.names:  # a record array
        shape = _checked_shape((*array.shape, len(names)))
        return Source(*shape, names, lambda i, name: _read_field(name, array[names[i]]))
    return _open_array(array)


def take_columns(X: Any, choose: Callable[[tuple[str, ...] | None, int, bool], list[int]]) -> Any:
    """Selects columns of X, in X's type. `choose(names, width, numbered)` gives the indices."""
    if (frame := _as_frame(X)) is not None:
        names = _names_of(frame)
        return frame[:, choose(names, frame.shape[1], names is None)].to_native()
    table = X.tocsr() if hasattr(X, "tocsr") else as_array(X)
    if names := table.dtype.names:
        return table[[names[index] for index in choose(names, len(names), False)]]
    return table[:, choose(None, _checked_shape(table.shape)[1], False)]


def open_column(y: Any, name: str) -> tuple[str, Cells]:
    """A single column's name and cells. An unnamed column is called `name`."""
    if isinstance(y, Source) and y.width == 1:
        return y.name(0), y.column(0)
    series = nw.from_native(y, allow_series=True, pass_through=True)
    if isinstance(series, nw.DataFrame) and series.shape[1] == 1:
        series = series[:, 0]
    if isinstance(series, nw.Series):
        name = series.name if isinstance(series.name, str) and series.name else name
        return name, _read_series(name, series)
    array = as_array(y)
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be one column, but its shape is {array.shape}.")
    return name, read_cells(name, array.ravel())


def _as_frame(X: Any) -> nw.DataFrame[Any] | None:
    try:
        frame = nw.from_native(X, pass_through=True)
    except DuplicateError as error:
        raise ValueError(f"X repeats a column name ({' '.join(str(error).split())}).") from None
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    return frame if isinstance(frame, nw.DataFrame) else None


def as_array(given: Any) -> NDArray[Any]:
    if isinstance(given, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(given), np.array(None), given.data)
    if not isinstance(given, list | tuple):
        return np.asarray(given)
    # Mixed lists become object arrays: NumPy would turn numbers into text, padded to the longest.
    rows = (row if isinstance(row, list | tuple) else (row,) for row in given)
    kinds = set(map(type, chain.from_iterable(rows)))
    as_objects = any(issubclass(kind, str | bytes) for kind in kinds)
    try:
        array = np.array(given, object if as_objects else None)
        if array.dtype == float and int in kinds and (np.abs(array) >= 2**53).any():
            return np.array(given, object)
    except ValueError:
        array = None
    if array is None or (array.ndim == 1 and any(isinstance(r, list | tuple) for r in given)):
        raise ValueError("The rows have unequal lengths.")
    return array.astype(object) if array.dtype.kind in "US" else array


def _checked_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    if shape and shape[0] == 0:
        raise ValueError("X has no rows.")
    if len(shape) != 2:
        raise ValueError(f"Reshape your data to rows by columns: X has the shape {shape}.")
    if shape[1] == 0:  # in the words that scikit-learn's checks look for
        raise ValueError(f"X has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")
    row_chunks(*shape)  # refuses a table past the limits
    return shape[0], shape[1]


def _as_bytes(array: NDArray[Any]) -> NDArray[np.uint8] | None:
    if array.dtype in (np.bool_, np.uint8):
        return (array if array.flags.forc else array.copy()).view(np.uint8)
    if array.dtype.kind not in "iuf":
        return None
    small = np.empty_like(array, np.uint8)
    for rows in row_chunks(*array.shape):
        with np.errstate(invalid="ignore"):
            small[rows] = array[rows]
        if not np.array_equal(small[rows], array[rows]):
            return None
    return small


def _open_array(array: NDArray[Any], names: tuple[str, ...] | None = None) -> Source:
    shape = _checked_shape(array.shape)
    small, boolean = _as_bytes(array), array.dtype == np.bool_
    table = array if small is None or boolean else small
    # One scan for infinities in memory order is quicker than a strided scan of each column.
    if table.dtype.kind == "f" and not any(np.isinf(table[r]).any() for r in row_chunks(*shape)):
        return Source(*shape, names, lambda i, _: Cells(table[:, i], "number"))
    return Source(*shape, names, lambda i, name: read_cells(name, table[:, i]), small, boolean)


def _open_sparse(matrix: Any) -> Source:
    rows, width = _checked_shape(matrix.shape)
    if rows * width > MEMORY_BUDGET:
        raise ValueError(
            f"A sparse matrix of {rows:,} rows by {width:,} columns is past the limit of "
            f"{MEMORY_BUDGET:,} cells."
        )
    matrix = matrix.tocsc(copy=True)
    matrix.sum_duplicates()
    if matrix.dtype == np.bool_:
        return _open_array(matrix.toarray())
    if _as_bytes(matrix.data[:, None]) is not None:
        return _open_array(matrix.astype(np.uint8).toarray())

    def read(index: int, name: str) -> Cells:
        stored = slice(*matrix.indptr[index : index + 2])
        column = np.zeros(rows, matrix.dtype)
        column[matrix.indices[stored]] = matrix.data[stored]
        return read_cells(name, column)

    return Source(rows, width, None, read)


def _names_of(frame: nw.DataFrame[Any]) -> tuple[str, ...] | None:
    keys: list[Any] = frame.columns
    names = None if keys == list(range(len(keys))) else tuple(map(str, keys))
    if names and len(set(names)) < len(names):
        raise ValueError(f"X repeats the column name {max(names, key=names.count)!r}.")
    return names


def _open_frame(frame: nw.DataFrame[Any]) -> Source:
    shape, keys, names = _checked_shape(frame.shape), frame.columns, _names_of(frame)
    first = frame.get_column(keys[0]).dtype  # most frames are ruled out without reading every type
    dtypes = set(frame.schema.dtypes()) if first.is_integer() or first == nw.Boolean else {first}
    if dtypes == {nw.Boolean()} or all(dtype.is_integer() for dtype in dtypes):
        array = frame.to_numpy()
        if array.dtype.kind in "iub":  # otherwise the frame has nulls
            return _open_array(array, names)
    return Source(*shape, names, lambda i, name: _read_series(name, frame.get_column(keys[i])))


def _read_series(name: str, series: nw.Series[Any]) -> Cells:
    if series.dtype == nw.Categorical or series.dtype == nw.Enum:
        # Only a polars Enum is ordinal: older polars calls a Categorical ordered, by first use.
        is_polars = series.implementation.is_polars()
        ranked = series.dtype == nw.Enum if is_polars else nw.is_ordered_categorical(series)
        return read_text(
            series.to_list(), series.cat.get_categories().to_list() if ranked else None
        )
    if series.dtype.is_nested():
        raise TypeError(f"Column {name!r} holds lists or records, not single values.")
    if series.dtype.is_integer() and series.null_count():  # floats would merge huge integers
        absent = series.is_null().to_numpy()
        return read_cells(name, series.fill_null(0).to_numpy()).without(absent)
    return read_cells(name, series.to_numpy())


def _read_field(name: str, values: NDArray[Any]) -> Cells:
    if values.ndim > 1 or values.dtype.names:
        raise TypeError(f"Column {name!r} holds lists or records, not single values.")
    return read_cells(name, values)
