"""What the readers ask of DuckDB. Users' names and values never enter the text of a query."""

import glob
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from fsee._read.files.texts import Texts

Database = duckdb.DuckDBPyConnection


def connect(scratch: str) -> Database:
    database = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": scratch,
        }
    )
    database.execute("SET enable_progress_bar = false")
    return database


def one_file(path: Path) -> str:
    """A path that DuckDB can take for neither a pattern nor a URL."""
    return glob.escape(str(path.absolute()))


def fetch(database: Database, query: str, *parameters: object) -> list[NDArray[Any]]:
    return list(map(np.asanyarray, database.execute(query, parameters).fetchnumpy().values()))


def fetch_texts(database: Database, index: int) -> Texts:
    """A column of the table `cells`, coded in the database so that no row makes a string."""
    text = f"coalesce(c{index}::VARCHAR, '')"
    database.execute(f"CREATE OR REPLACE TYPE level AS ENUM (SELECT DISTINCT {text} FROM cells)")
    (levels,) = fetch(database, "SELECT unnest(enum_range(NULL::level))")
    (codes,) = fetch(database, f"SELECT enum_code({text}::level) FROM cells")
    return Texts([level.strip() for level in levels.tolist()], codes)
