"""Opens a table in a file, by the format that its suffix names. See docs/files.md."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from fsee._read.files.delimited import open_delimited
from fsee._read.files.options import ReadOptions
from fsee._read.files.plink import refuse_other_genotypes
from fsee._read.files.table import TableFile, Wanted
from fsee._read.files.unpack import opened

__all__ = ["ReadOptions", "TableFile", "Wanted", "open_file"]

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ARROW = {
    "Parquet": (".parquet", ".pq", ".parq"),
    "Feather": (".feather", ".arrow", ".ipc"),
    "JSON Lines": (".jsonl", ".ndjson", ".json"),
}
_UNSUPPORTED = {
    "libsvm": (".libsvm", ".svm", ".svmlight"),
    "SPSS, Stata or SAS": (".sav", ".dta", ".sas7bdat", ".xpt"),
    "R data": (".rds", ".rdata", ".rda"),
    "HDF5": (".h5", ".hdf5", ".h5ad"),
    "NumPy or MATLAB": (".npy", ".npz", ".mat"),
    "pickle": (".pkl", ".pickle"),
    "database": (".db", ".sqlite", ".duckdb"),
    "ORC or Avro": (".orc", ".avro"),
    "tar, 7z or RAR": (".tar", ".tgz", ".7z", ".rar"),
    "PDF, XML or HTML": (".pdf", ".xml", ".html"),
}


@contextmanager
def open_file(path: Path, options: ReadOptions) -> Iterator[TableFile]:
    """Columns can be read until the `with` block ends. A format's library is imported on demand."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file {str(path)!r}.")
    refuse_other_genotypes(path)
    with ExitStack() as stack:
        stream, suffix = (None, ".parquet") if path.is_dir() else opened(path, stack)
        if options.sheet is not None and suffix not in _WORKBOOKS:
            raise ValueError(f"--sheet is for workbooks, and {str(path)!r} is not one.")
        if suffix == ".bed":
            raise ValueError(
                f"{str(path)!r} is a PLINK file, which only `fsee sweep` reads, uncompressed."
            )
        if kind := next((kind for kind, ends in _UNSUPPORTED.items() if suffix in ends), None):
            raise ValueError(
                f"{str(path)!r} is in a format that fsee does not support ({kind}); export the "
                "table as CSV or Parquet."
            )
        form = next((form for form, ends in _ARROW.items() if suffix in ends), None)
        if form or stream is None:
            from fsee._read.files.arrow import open_arrow

            yield stack.enter_context(open_arrow(path, stream, form or "Parquet", options))
        elif suffix in _WORKBOOKS:
            from fsee._read.files.workbook import open_workbook

            yield open_workbook(path, stream, options, stack)
        elif suffix == ".arff":
            from fsee._read.files.arff import open_arff

            yield open_arff(path, stream, options)
        else:
            yield open_delimited(path, stream, options, stack)
