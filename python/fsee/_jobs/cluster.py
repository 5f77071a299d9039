"""A joblib backend for a Dask cluster.

joblib's own scatters large arguments, which are then lost with the worker that holds them, and it
waits for ever on a task that Dask has given up.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from joblib import ParallelBackendBase


class _Backend(ParallelBackendBase):  # type: ignore[misc]
    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__(nesting_level=0)
        self._client = client

    def effective_n_jobs(self, n_jobs: int) -> int:
        # Given 1, joblib would run the jobs in this process.
        return max(2, sum(self._client.nthreads().values()))

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> Any:
        future = self._client.submit(func, pure=False)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        return future.result()


@contextmanager
def connected(address: str) -> Iterator[_Backend]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ValueError("A cluster needs Dask: pip install 'fsee[dask]'.") from None
    try:
        client = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError as error:
        raise ConnectionError(f"No Dask scheduler answers at {address!r}.") from error
    with client:
        try:
            client.wait_for_workers(1)
            yield _Backend(client)
        except KilledWorker as error:
            raise ChildProcessError(
                "Each worker that took one job died, perhaps for lack of memory."
            ) from error
        except CancelledError as error:
            raise ConnectionError(f"The Dask scheduler at {address!r} dropped the jobs.") from error
