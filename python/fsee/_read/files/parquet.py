"""Parquet, whose columns keep the types that the file gives them."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._read.cells import Cells, Content, read_cells
from fsee._read.files.database import Database, fetch, fetch_texts, one_file
from fsee._read.files.options import ReadOptions
from fsee._read.files.spelling import number
from fsee._read.files.table import TableFile
from fsee._read.files.texts import Interpreter, Texts

_BATCH_CELLS = 2**22


def open_parquet(database: Database, path: Path, options: ReadOptions) -> TableFile:
    names = _names(database, path)
    columns = ", ".join(f"c{index}" for index in range(len(names)))
    database.execute(
        f"CREATE TABLE cells AS FROM read_parquet(?, hive_partitioning = false) AS file({columns})",
        [one_file(path)],
    )
    table = database.table("cells")
    types = [kind.id for kind in table.types]
    rows, remarks = len(table), list[str]()
    interpreter = Interpreter(options, remarks)
    markers = [value for text in options.blanks if (value := number(text, ".")) is not None]
    step = min(1000, max(1, _BATCH_CELLS // max(rows, 1)))

    @lru_cache(1)
    def batch(first: int) -> dict[int, NDArray[Any]]:
        """Neighbouring columns come in one query, since each costs time on a wide table."""
        casts = {i: _cast(f"c{i}", types[i]) for i in range(first, min(first + step, len(names)))}
        wanted = {index: f"{cast} AS v{index}" for index, cast in casts.items() if cast}
        query = f"SELECT {', '.join(wanted.values())} FROM cells"
        return dict(zip(wanted, fetch(database, query), strict=True))

    def read(index: int, name: str, content: Content | None) -> Cells:
        if types[index] in ("list", "array", "struct", "map", "union"):
            raise ValueError(f"Column {name!r} holds lists or records; give --ignore {name!r}.")
        if not _cast("", types[index]):
            return interpreter.read(name, fetch_texts(database, index), content or "text")
        values = batch(index - index % step)[index]
        absent, data = np.ma.getmaskarray(values), np.ma.getdata(values)
        if data.dtype.kind in "iuf":
            absent = absent | np.isin(data, markers)
            if data.dtype.kind != "f" and (np.abs(data[~absent].astype(float)) >= 2**53).any():
                return interpreter.read(name, fetch_texts(database, index), content)
        if data.dtype.kind == "f" and (infinite := np.isinf(data) & ~absent).any():
            raise ValueError(
                f"Column {name!r} holds an infinity in row {infinite.argmax() + 1:,}; "
                f"give --missing {data[infinite.argmax()]}."
            )
        cells = read_cells(name, np.where(absent, np.zeros((), data.dtype), data))
        if absent.any():
            cells = Cells(np.where(absent, np.nan, cells.numbers), cells.content)
        return interpreter.read(name, _spelt(cells), "text") if content == "text" else cells

    return TableFile(path, names, rows, read, "Parquet", remarks)


def _names(database: Database, path: Path) -> list[str]:
    """The file's own names; `read_parquet` would alter those that repeat in any letter case."""
    query = "SELECT name, coalesce(num_children, 0) FROM parquet_schema(?)"
    names, nested = [], 0
    for name, children in database.execute(query, [one_file(path)]).fetchall()[1:]:
        if not nested:
            names.append(name)
        nested += children - bool(nested)
    return names


def _cast(column: str, kind: str) -> str | None:
    """The SQL that gives a column as NumPy values; None if it is text."""
    if kind == "date" or kind.startswith("timestamp"):
        return f"make_timestamp(epoch_us({column}))"
    if kind == "decimal" or kind.endswith("hugeint"):
        return f"{column}::DOUBLE"
    if kind in ("boolean", "float", "double", "interval") or kind.endswith(("int", "integer")):
        return f"({column})"
    return None


def _spelt(cells: Cells) -> Texts:
    texts, places = cells.spelt()
    return Texts([text or "" for text in texts], places)
