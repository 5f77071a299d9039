"""`save` and `load`, in a versioned file format that holds no code. See docs/format.md."""

import copyreg
import io
import os
from collections.abc import Callable
from typing import IO, Any, TypeVar

from fsee import _core
from fsee._atomic import FilePath, replacing
from fsee._saved import archive, records, values

Class = TypeVar("Class", bound=type)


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

    Raises ValueError if the file is truncated, altered, not fsee's, or from a newer fsee.
    """
    if isinstance(path, str | os.PathLike):
        with open(path, "rb") as file:
            return _read(file, repr(os.fspath(path)))
    if not hasattr(path, "read"):
        raise TypeError(f"path must be a path or a binary file, not {type(path).__name__}.")
    return _read(path, "the file")


load.__module__ = "fsee"  # pickles name this function, so it needs a path that never changes


def _read(file: IO[bytes], name: str) -> Any:
    try:
        return values.decode(*archive.read(file))
    except archive.UnreadableError as error:
        raise ValueError(f"Cannot load {name}: {error}.") from None
    except Exception as error:  # zip, JSON, NumPy and the constructors raise many types
        if type(error) is MemoryError:  # truly out of memory; a subclass means a size limit
            raise
        cause = str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise ValueError(f"Cannot load {name}: it is damaged ({cause}).") from error


def saved_as(name: str) -> Callable[[Class], Class]:
    """Registers a class, but not its subclasses, to be saved and pickled as the record `name`.

    A record's fields are the class's attributes and its constructor's arguments, unless the
    class has a method `_record` that gives the fields and a class method `_from_record`.
    """

    def register(kind: Class) -> Class:
        records.NAMES[kind], records.CLASSES[name] = name, kind
        copyreg.pickle(kind, _reduce)
        return kind

    return register


def _reduce(obj: Any) -> tuple[Any, ...]:
    save(obj, file := io.BytesIO())
    # Pickles, unlike saved files, also keep attributes that scikit-learn sets on an estimator.
    attached = (name for name in getattr(obj, "_attached", ()) if name in vars(obj))
    return load, (file,), {name: vars(obj)[name] for name in attached} or None


for _name in (
    *("Link", "Graph", "ActionGroup", "Conditional", "RewardSum", "Network"),
    *("Spline", "Linear", "FeatureMap", "FittedPolicy", "WeightedClauses", "FuzzyClauses"),
    *("Logger", "Branch", "Amounts", "Fence"),
):
    saved_as(_name)(getattr(_core, _name))
