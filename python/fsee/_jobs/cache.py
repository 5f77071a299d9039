"""A folder of finished jobs, each in a file named by a digest of the job's contents."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from fsee._atomic import FilePath, require_writable
from fsee._jobs.digest import digest
from fsee._saved import load, save


class Cache:
    def __init__(self, folder: FilePath, jobs: Sequence[object], shared: object = None) -> None:
        self._folder = Path(folder)
        common = None if shared is None else digest(shared)
        self._keys = [digest(job if common is None else (common, job)) for job in jobs]
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise type(error)(
                f"Cannot make the cache folder {str(self._folder)!r}: {error.strerror}."
            ) from None

    def finished(self) -> dict[int, Any]:
        """The intact cached results by job number. Raises if a missing one could not be saved."""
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
