"""Parquet, Feather and JSON Lines, through pyarrow."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fsee import _core
from fsee._read.cells import Cells, read_cells, read_text
from fsee._read.files.options import ReadOptions
from fsee._read.files.table import TableFile
from fsee._read.files.typed import typed_file
from fsee._read.files.unpack import decoded
from fsee._read.sources import row_chunks

_BATCH_CELLS = 2**24
"""The cells read at once from Parquet. Small integers shrink to uint8 before the next batch."""
_PERIODS = {"period[D]": "D", "period[M]": "M", "period[Q-DEC]": "3M", "period[Y-DEC]": "Y"}
_STRING_OR_NAN = re.compile(rb'("(?:[^"\\\n]|\\.)*")|NaN')

Batches = Callable[[list[int]], Iterator[Any]]


@contextmanager
def open_arrow(
    path: Path, stream: IO[bytes] | None, form: str, options: ReadOptions
) -> Iterator[TableFile]:
    """If `stream` is None, `path` is a folder of Parquet files that together form one table."""
    try:
        if form == "Parquet" and stream is not None:
            schema, columns = _parquet(stream)
        else:
            table = _whole_table(path, stream, form, options)
            schema, columns = table.schema, lambda places: map(table.column, places)
        pandas = json.loads((schema.metadata or {}).get(b"pandas", "{}"))
        kinds = {c.get("field_name"): c.get("numpy_type") for c in pandas.get("columns", ())}
        # Only the values show how long a column's lists are, so nested columns are read now.
        nested = [i for i, kind in enumerate(schema.types) if pa.types.is_nested(kind)]
        read = dict(zip(nested, columns(nested), strict=True))
        parts: list[tuple[str, Any]] = []
        for index, name in enumerate(schema.names):
            parts += (
                _parts(name, read[index].combine_chunks()) if index in read else [(name, index)]
            )

        def load(places: list[int]) -> Iterator[Cells]:
            chosen = [parts[place] for place in places]
            flat = columns([part for _, part in chosen if isinstance(part, int)])
            for name, part in chosen:
                if isinstance(part, int):
                    yield _periods(name, _cells(name, next(flat)), kinds.get(name, ""))
                else:
                    yield _cells(name, part)

        names, keys = [name for name, _ in parts], () if stream else _folder_keys(path)
        file = typed_file(path, names, load, form, options, untyped=keys)
        index = pandas.get("index_columns", ())
        file.row_labels = {name: "pandas' index" for name in index if isinstance(name, str)}
        yield file
    except (pa.ArrowException, OSError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise ValueError(f"Cannot read {str(path)!r} as {form}: {cause}.") from None


def _native(stream: IO[bytes]) -> Any:
    """Reopens `stream` in Arrow, whose threads abort if they free a Python object at exit."""
    return pa.OSFile(f"/dev/fd/{stream.fileno()}")


def _parquet(stream: IO[bytes]) -> tuple[Any, Batches]:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(_native(stream))
    schema, rows = file.schema_arrow, file.metadata.num_rows
    names, step = schema.names, max(1, _BATCH_CELLS // max(rows, 1))
    row_chunks(rows, len(names))  # refuses a table past the limits

    def columns(places: list[int]) -> Iterator[Any]:
        for first in range(0, len(places), step):
            some = [names[place] for place in places[first : first + step]]
            yield from map(file.read(some).column, some)

    return schema, columns


def _whole_table(path: Path, stream: IO[bytes] | None, form: str, options: ReadOptions) -> Any:
    if stream is None:
        from pyarrow import dataset, fs

        parts = [str(part) for part in sorted(path.rglob("*")) if _is_part(part.relative_to(path))]
        if not (parts := [part for part in parts if Path(part).is_file()]):
            raise ValueError(f"{str(path)!r} is a folder, but it holds no Parquet files.")
        parts.sort(key=lambda part: (Path(part).parent, len(part)))  # part 2 before part 10
        opened = partial(dataset.dataset, parts, filesystem=fs.LocalFileSystem())
        # By itself, pyarrow would drop a column that the first part lacks.
        schemas = [part.physical_schema for part in opened().get_fragments()]
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        by_key = pa.schema(
            [(key, pa.string()) for key in _folder_keys(path) if key not in schema.names]
        )
        hive = {"partitioning": dataset.HivePartitioning(by_key), "partition_base_dir": str(path)}
        return opened(schema=pa.unify_schemas([schema, by_key]), **hive).to_table()
    if form == "Feather":
        from pyarrow import feather

        source = _native(stream)
        is_file = source.read_at(4, 0) in (b"ARRO", b"FEA1")  # or else Arrow's stream format
        source.seek(0)
        return feather.read_table(source) if is_file else pa.ipc.open_stream(source).read_all()
    with decoded(path, stream, options.encoding) as text:
        return _json_lines(path, text.read().encode())


def _json_lines(path: Path, data: bytes) -> Any:
    from pyarrow import json as reader

    if b"NaN" in data:  # Python writes NaN, which is not JSON
        data = _STRING_OR_NAN.sub(lambda found: found[1] or b"null", data)
    (sink := pa.BufferOutputStream()).write(data)  # copied, so Arrow frees no Python object
    native = sink.getvalue()

    def read(types: dict[str, Any]) -> Any:
        blocks = reader.ReadOptions(block_size=_core.MAX_LINE_BYTES)
        schema = reader.ParseOptions(explicit_schema=pa.schema(types))
        return reader.read_json(pa.BufferReader(native), blocks, schema)

    table = None if data[:100].lstrip().startswith(b"[") else read({})
    if table is None or (table.num_rows < 2 and all(map(pa.types.is_nested, table.schema.types))):
        raise ValueError(
            f"{str(path)!r} is one JSON document, which fsee does not support; write JSON Lines, "
            "with one object for each row."
        )
    # pyarrow rounds integers from 2^63 to doubles, which would merge codes.
    for place, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        if column.type == pa.float64() and (_cells(name, column).numbers >= 2**63).any():
            with suppress(pa.ArrowInvalid):  # the column really holds floats
                table = table.set_column(place, name, read({name: pa.uint64()}).column(name))
    return table


def _folder_keys(path: Path) -> list[str]:
    """The Hive partition columns: `site`, for subfolders such as site=a."""
    folders = (folder.name for folder in sorted(path.rglob("*=*")) if folder.is_dir())
    return list(dict.fromkeys(name.partition("=")[0] for name in folders))


def _is_part(name: Path) -> bool:
    """Whether a file is Parquet data. Spark's and Dask's metadata files start with _ or a dot."""
    hidden = any(step.startswith(("_", ".")) for step in name.parts)
    return not hidden and name.suffix.lower() in (".parquet", ".pq", ".parq", "")


def _parts(name: str, array: Any) -> list[tuple[str, Any]]:
    """Splits a nested column: one column per struct field, or per index of equal-length lists."""
    if pa.types.is_struct(array.type):
        fields = zip(array.type, array.flatten(), strict=True)
        return [part for key, values in fields for part in _parts(f"{name}.{key.name}", values)]
    if not hasattr(array, "value_lengths") or pa.types.is_map(array.type):
        return [(name, array)]
    lengths = array.value_lengths().drop_null().unique().to_pylist()
    if len(lengths) != 1 or not lengths[0]:
        return [(name, array)]
    from pyarrow.compute import list_element

    parts = (_parts(f"{name}[{i}]", list_element(array, i)) for i in range(lengths[0]))
    return [(part.replace("][", ","), values) for some in parts for part, values in some]


def _periods(name: str, cells: Cells, pandas_type: str) -> Cells:
    """Converts a pandas Period column, stored as periods since 1970, to their first dates."""
    if pandas_type not in _PERIODS or cells.content != "number":
        return cells
    starts = np.nan_to_num(cells.numbers).astype(np.int64).view(f"M8[{_PERIODS[pandas_type]}]")
    return read_cells(name, starts).without(np.isnan(cells.numbers))


def _cells(name: str, column: Any) -> Cells:
    kind, types = column.type, pa.types
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if types.is_floating(kind) or types.is_integer(kind):  # keeps inf, for --missing inf
        return _without_nulls(column, Cells(_numbers(column), "number"))
    if types.is_boolean(kind):
        return _without_nulls(column, Cells(_bits(column, 1), "boolean"))
    if types.is_timestamp(kind) or types.is_duration(kind):
        dtype = f"{'M' if types.is_timestamp(kind) else 'm'}8[{kind.unit}]"
        return _without_nulls(column, read_cells(name, _numbers(column).view(dtype)))
    if isinstance(kind, pa.BaseExtensionType):
        return _cells(name, column.storage)
    if types.is_nested(kind):
        raise ValueError(f"Column {name!r} holds lists of unequal lengths; give --ignore {name!r}.")
    if types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind):
        column = column.dictionary_encode()
    if not types.is_dictionary(column.type):
        return read_cells(name, column.to_numpy(zero_copy_only=False))
    values = column.dictionary.to_pylist()
    if not column.type.ordered and not all(isinstance(value, str) for value in values):
        return _cells(name, column.dictionary_decode())
    distinct = read_text([*values, None], values if column.type.ordered else None)
    places = _numbers(column.indices).astype(np.intp)
    return distinct.take(np.where(_bits(column, 0), places, -1) if column.null_count else places)


# Reads an Arrow array's buffer directly, since `to_numpy` imports pandas, which is slow.
def _numbers(array: Any) -> NDArray[Any]:
    kind = array.type
    code = "f" if pa.types.is_floating(kind) else "u" if pa.types.is_unsigned_integer(kind) else "i"
    values = np.frombuffer(
        array.buffers()[1] or b"", f"{code}{kind.bit_width // 8}", array.offset + len(array)
    )
    return values[array.offset :]


def _bits(array: Any, buffer: int) -> NDArray[np.uint8]:
    packed = np.frombuffer(array.buffers()[buffer] or b"", np.uint8)
    return np.unpackbits(packed, bitorder="little")[array.offset :][: len(array)]


def _without_nulls(array: Any, cells: Cells) -> Cells:
    return cells.without(_bits(array, 0) == 0) if array.null_count else cells
