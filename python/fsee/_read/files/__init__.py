"""The one reader of CSV, TSV, gzip and Parquet files. docs/files.md describes it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fsee._read.files.options import ReadOptions
from fsee._read.files.table import TableFile

__all__ = ["ReadOptions", "TableFile", "open_file"]


@contextmanager
def open_file(path: Path, options: ReadOptions) -> Iterator[TableFile]:
    """Columns can be read until the block ends, and what was read stays valid after it."""
    import duckdb  # slow to import, and most commands read no file

    from fsee._read.files.database import connect
    from fsee._read.files.delimited import open_delimited
    from fsee._read.files.parquet import open_parquet

    if not path.exists() or path.is_dir():
        raise FileNotFoundError(f"There is no file {str(path)!r}.")
    with tempfile.TemporaryDirectory(prefix="fsee-") as scratch, connect(scratch) as database:
        try:
            if path.suffix.lower() in (".parquet", ".pq"):
                yield open_parquet(database, path, options)
            else:
                yield open_delimited(database, path, options, Path(scratch))
        except duckdb.Error as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            raise ValueError(f"Cannot read {str(path)!r}: {cause}.") from None
        except RuntimeError as error:
            if isinstance(error.__cause__, KeyboardInterrupt):  # as DuckDB reports Ctrl-C
                raise error.__cause__ from None
            raise
