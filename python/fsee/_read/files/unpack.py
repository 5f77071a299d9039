"""Decompresses a file, and decodes its text."""

import bz2
import codecs
import gzip
import io
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from fsee._phrases import listed

MAX_UNPACKED = 2**34
CHUNK = 2**22
_FAULTS = (EOFError, OSError, RuntimeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


def _zstandard(file: IO[bytes]) -> Any:
    import pyarrow

    return pyarrow.CompressedInputStream(file, "zstd")


_COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_COMPRESSIONS |= {".bgz": gzip.open, ".zst": _zstandard}


def opened(path: Path, stack: ExitStack) -> tuple[IO[bytes], str]:
    """The file's bytes, decompressed to a temporary file if need be, and its format's suffix."""
    file, suffix = stack.enter_context(path.open("rb")), path.suffix.lower()
    if ".parquet" in path.suffixes and file.peek(4).startswith(b"PAR1"):
        return file, ".parquet"  # in x.parquet.gz, the compression is internal to Parquet
    if suffix != ".zip" and suffix not in _COMPRESSIONS:
        return file, suffix
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    try:
        packed, name = (
            _only_member(path, file)
            if suffix == ".zip"
            else (_COMPRESSIONS[suffix](file), path.stem)
        )
        with packed:
            while chunk := packed.read(CHUNK):
                require_unpackable(path, copy.tell() + len(chunk))
                copy.write(chunk)
    except _FAULTS as error:
        if getattr(error, "errno", None):  # a system error such as a full disk, not corrupt data
            raise
        raise ValueError(f"{str(path)!r} is cut short or is not {suffix} data ({error}).") from None
    copy.seek(0)
    return copy, PurePosixPath(name).suffix.lower()


def require_unpackable(path: Path, size: int) -> None:
    if size > MAX_UNPACKED:
        raise ValueError(f"Unpacked, {str(path)!r} is past the limit of {MAX_UNPACKED:,} bytes.")


@contextmanager
def decoded(path: Path, stream: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    """The stream decoded as text, with every kind of line ending read as a newline."""
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    try:
        with io.TextIOWrapper(stream, codec) as text:
            yield text
    except UnicodeError:
        raise ValueError(
            f"{str(path)!r} is not {encoding} text; give its --encoding, such as cp1252 or utf-16. "
            "If it is not text, its name must end as its format's does, such as in .parquet."
        ) from None


def _only_member(path: Path, file: IO[bytes]) -> tuple[IO[bytes], str]:
    zipped = zipfile.ZipFile(file)
    # Skip hidden files: macOS adds one beside each file that it zips.
    names = [n for n in zipped.namelist() if n[-1:] != "/" and PurePosixPath(n).name[:1] != "."]
    if len(names) != 1:
        held = listed(names, 5, repr) or "no file"
        raise ValueError(f"{str(path)!r} must hold one file, but it holds {held}; unzip it.")
    require_unpackable(path, zipped.getinfo(names[0]).file_size)
    return zipped.open(names[0]), names[0]
