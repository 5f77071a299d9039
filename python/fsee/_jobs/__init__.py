"""Runs independent jobs, here or on a cluster, and keeps those that finish."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future, as_completed
from contextlib import closing, contextmanager
from functools import partial
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from fsee._atomic import FilePath
from fsee._progress import track
from fsee._settings import threads

Result = TypeVar("Result")

Arguments = tuple[object, ...]
Submit = Callable[[Callable[..., Any]], Future[Any]]

_ATTEMPTS = 3
_SHARED_HERE: list[object] = []
"""In a local worker, the arguments of its jobs."""


def run_jobs(
    jobs: Sequence[Callable[..., Result]],
    *,
    shared: object = None,
    n_jobs: int | None = -1,
    cluster: str | None = None,
    cache: FilePath | None = None,
    verbose: bool = False,
) -> list[Result]:
    """Each job's result, in order. A job must be repeatable, and its result fit for `fsee.save`.

    If there is something `shared`, it is every job's argument, and goes to each worker only once.
    Only this process touches `cache`, so workers need no shared disk.
    """
    from fsee._jobs.cache import Cache

    processes = threads(n_jobs)
    if cluster is not None and not (isinstance(cluster, str) and "://" in cluster):
        raise ValueError(f"cluster must be an address such as 'tcp://host:8786', not {cluster!r}.")
    kept = None if cache is None else Cache(cache, jobs, shared)
    results = {} if kept is None else kept.finished()
    if waiting := {number: job for number, job in enumerate(jobs) if number not in results}:
        with closing(
            _as_finished(waiting, () if shared is None else (shared,), processes, cluster)
        ) as finished:
            for number, result in track(finished, len(waiting), "Running", verbose):
                results[number] = result
                if kept is not None:
                    kept.keep(number, result)
    return [results[number] for number in range(len(jobs))]


def _as_finished(
    jobs: Mapping[int, Callable[..., Any]], shared: Arguments, processes: int, cluster: str | None
) -> Generator[tuple[int, Any], None, None]:
    if cluster is None and processes == 1:
        yield from ((number, job(*shared)) for number, job in jobs.items())
        return
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    waiting, deaths = dict(jobs), 0
    while waiting:  # Dask reruns a dead worker's jobs, but a local pool dies with any worker
        try:
            place = _processes(processes, shared) if cluster is None else _cluster(cluster, shared)
            with place as submit:
                with _sigint_blocked():
                    numbers = {submit(job): number for number, job in waiting.items()}
                for future in as_completed(numbers):
                    yield numbers[future], future.result()
                    del waiting[numbers[future]]
                    deaths = 0
        except TerminatedWorkerError as error:
            if (deaths := deaths + 1) == _ATTEMPTS:
                raise ChildProcessError(
                    f"A worker died {_ATTEMPTS} times in a row, perhaps for lack of memory."
                ) from error


@contextmanager
def _processes(count: int, shared: Arguments) -> Iterator[Submit]:
    """Unlike the standard library's, loky's workers take lambdas and need no `__main__` guard."""
    from joblib.externals.loky import ProcessPoolExecutor

    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    resource_tracker.ensure_running()  # which would otherwise unblock SIGINT as the workers start
    executor = ProcessPoolExecutor(
        count, env=one_thread, initializer=_start_worker, initargs=(os.getpid(), shared)
    )
    try:
        yield partial(executor.submit, _run_here)
    finally:
        # loky would look up the waiting jobs after it has dropped them, and print a KeyError.
        with executor._work_ids.mutex:
            executor._work_ids.queue.clear()
        executor.shutdown(kill_workers=True)


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """Workers that start meanwhile inherit this, so Ctrl-C reaches only their parent."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run_here(job: Callable[..., Result]) -> Result:
    return job(*_SHARED_HERE)


def _start_worker(parent: int, shared: Arguments) -> None:
    """Also ends this worker with its parent, which may be killed before it can do so."""
    _SHARED_HERE[:] = shared

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str, shared: Arguments) -> Iterator[Submit]:
    import cloudpickle

    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ValueError("A cluster needs Dask: pip install 'fsee[dask]'.") from None
    try:
        client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError as error:
        raise ConnectionError(f"No Dask scheduler answers at {address!r}.") from error
    with client:
        try:
            with warnings.catch_warnings():
                # Unlike scattered data, a task's result can be made again if its workers die.
                warnings.filterwarnings("ignore", "Sending large graph")
                sent = [
                    client.submit(cloudpickle.loads, cloudpickle.dumps(own), pure=False)
                    for own in shared
                ]
            executor = client.get_executor(pure=False)
            yield lambda job: executor.submit(job, *sent)
        except KilledWorker as error:
            raise ChildProcessError(
                "Each worker that took one job died, perhaps for lack of memory."
            ) from error
        except CancelledError as error:
            raise ConnectionError(f"The Dask scheduler at {address!r} dropped the jobs.") from error
