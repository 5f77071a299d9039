"""Saved work: one versioned format that holds no code. docs/format.md describes it."""

import io
import os
from typing import IO, Any, ClassVar, SupportsIndex

from fsee._io import archive, registry, values
from fsee._io.atomic import FilePath, replacing


def save(obj: object, path: FilePath | IO[bytes]) -> None:
    """Saves an agent, an estimator or a result, or lists, tuples and dicts of them.

    A file at `path` is replaced whole or not at all. `path` may also be an open binary file.
    """
    state, arrays = values.encode(obj)
    if isinstance(path, str | os.PathLike):
        with replacing(path) as file:
            archive.write(file, state, arrays)
    else:
        archive.write(path, state, arrays)


def load(path: FilePath | IO[bytes]) -> Any:
    """Opens what `save` wrote, without running any code from the file.

    Raises ValueError if the file is cut, altered, foreign, or from a newer fsee.
    """
    if isinstance(path, str | os.PathLike):
        with open(path, "rb") as file:
            return _read(file, repr(os.fspath(path)))
    if not hasattr(path, "read"):
        raise TypeError(f"path must be a path or a binary file, not {type(path).__name__}.")
    return _read(path, "the file")


load.__module__ = "fsee"  # pickles name this function, and only the public name is kept for good


def _read(file: IO[bytes], name: str) -> Any:
    try:
        return values.decode(*archive.read(file))
    except archive.UnreadableError as error:
        raise ValueError(f"Cannot load {name}: {error}.") from None
    except Exception as error:  # zip, JSON, NumPy and each constructor have errors of their own
        if type(error) is MemoryError:  # the machine's fault, unlike a refused budget
            raise
        cause = str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise ValueError(f"Cannot load {name}: it is damaged ({cause}).") from error


class Saveable:
    """Sends pickle and `copy` through the saved format, for a type in the registry."""

    _pickled_apart: ClassVar[tuple[str, ...]] = ()
    """Attributes that other libraries attach, which pickles keep and files do not."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        if registry.name_of(type(self)) is None:  # a user's subclass, whose state is unknown
            return super().__reduce_ex__(protocol)
        save(self, file := io.BytesIO())
        apart = {name: vars(self)[name] for name in self._pickled_apart if name in vars(self)}
        return load, (file,), apart or None
