"""Atomic writes: a file is written beside its target, and then renamed over the target."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

FilePath = str | os.PathLike[str]


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """A new file, which takes the place of `path` if the block ends without an error."""
    with _draft_of(path) as (file, draft, target):
        yield file
        file.flush()
        os.fsync(file.fileno())
        file.close()
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def require_writable(path: FilePath) -> None:
    """Raises OSError if `path` cannot be written, so that a caller learns it before long work."""
    with _draft_of(path):
        pass


@contextmanager
def _draft_of(path: FilePath) -> Iterator[tuple[IO[bytes], Path, Path]]:
    target = Path(os.path.realpath(path))  # so a symlink is written through, not replaced
    refusal = f"Cannot save to {os.fspath(path)!r}"
    if target.exists() and not target.is_file():
        raise OSError(f"{refusal}: it is not a regular file.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{refusal}: it is read-only.")
    draft = target.with_name(f".fsee-{secrets.token_hex(8)}.tmp")
    try:
        file = draft.open("xb")
    except OSError as error:
        raise type(error)(f"{refusal}: {error.strerror}.") from None
    try:
        with file:
            yield file, draft, target
    except OSError as error:
        if error.errno:  # a disk-full error names no file, and a rename error the temporary one
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)
