"""A folder of finished jobs, each in a file named by a digest of the job's contents."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cloudpickle

from fsee._atomic import FilePath, require_writable
from fsee._saved import load, save
from fsee._version import __version__


class Cache:
    def __init__(self, folder: FilePath, jobs: Sequence[object]) -> None:
        self._folder = Path(folder)
        self._keys = [_digest(job) for job in jobs]
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise type(error)(
                f"Cannot make the cache folder {str(self._folder)!r}: {error.strerror}."
            ) from None

    def finished(self) -> dict[int, Any]:
        """The results that are kept and intact, by job number."""
        results = {}
        for number, key in enumerate(self._keys):
            with suppress(FileNotFoundError, ValueError):
                match load(self._path(number)):
                    case {"job": str(job), "result": result} if job == key:
                        results[number] = result
            if number not in results:
                require_writable(self._path(number))
        return results

    def keep(self, number: int, result: object) -> None:
        save({"job": self._keys[number], "result": result}, self._path(number))

    def _path(self, number: int) -> Path:
        return self._folder / f"{self._keys[number]}.fsee"


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """Unlike `joblib.hash`, this sees the code of lambdas and of a script's own definitions."""

    def reducer_override(self, obj: object) -> Any:
        reduced = super().reducer_override(obj)
        if isinstance(obj, type) and reduced is not NotImplemented and len(reduced) > 2:
            # Leaves out the random id that cloudpickle gives such a class in each process.
            return str, (obj.__qualname__,), (obj.__bases__, reduced[2])
        return reduced


def _digest(job: object) -> str:
    digest = hashlib.sha256(__version__.encode())
    _Describer(SimpleNamespace(write=digest.update), protocol=5).dump(job)
    return digest.hexdigest()
