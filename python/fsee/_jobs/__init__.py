"""Runs independent jobs on local processes or a Dask cluster, and caches their results."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager
from itertools import islice
from multiprocessing import resource_tracker
from queue import SimpleQueue
from typing import Any, TypeVar

from fsee._atomic import FilePath
from fsee._progress import track
from fsee._settings import threads

Result = TypeVar("Result")

Arguments = tuple[object, ...]
Submit = Callable[[Callable[..., Any]], Future[Any]]

_ATTEMPTS = 3
_WORKER_ARGUMENTS: list[object] = []
"""In a local worker process, the arguments that `run_jobs` shares among all jobs."""


def run_jobs(
    jobs: Sequence[Callable[..., Result]],
    *,
    shared: object = None,
    n_jobs: int | None = -1,
    cluster: str | None = None,
    cache: FilePath | None = None,
    verbose: bool = False,
) -> list[Result]:
    """Each job's result, in order. A job must be safe to rerun, and `fsee.save` take its result.

    `shared`, unless it is None, is every job's argument, and is sent to each worker only once.
    Only this process touches `cache`, so workers need no shared disk.
    """
    from fsee._jobs.cache import Cache

    processes = threads(n_jobs)
    if cluster is not None and not (isinstance(cluster, str) and "://" in cluster):
        raise ValueError(f"cluster must be an address such as 'tcp://host:8786', not {cluster!r}.")
    kept = None if cache is None else Cache(cache, jobs, shared)
    results = {} if kept is None else kept.finished()
    if waiting := {number: job for number, job in enumerate(jobs) if number not in results}:
        arguments = () if shared is None else (shared,)
        with closing(_as_finished(waiting, arguments, processes, cluster)) as finished:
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
    at_once = processes if cluster is None else len(jobs)
    while waiting:  # Dask reruns a dead worker's jobs, but a local pool dies with any worker
        try:
            place = _processes(processes, shared) if cluster is None else _cluster(cluster, shared)
            with place as submit:
                for number, result in _results(submit, dict(waiting), at_once):
                    yield number, result
                    del waiting[number]
                    deaths = 0
        except TerminatedWorkerError as error:
            if (deaths := deaths + 1) == _ATTEMPTS:
                raise ChildProcessError(
                    f"A worker died {_ATTEMPTS} times in a row, perhaps for lack of memory."
                ) from error


def _results(
    submit: Submit, jobs: Mapping[int, Callable[..., Any]], at_once: int
) -> Iterator[tuple[int, Any]]:
    """Each job's number and result as it finishes, with at most `at_once` jobs outstanding."""
    unsent, numbers, finished = iter(jobs), dict[Future[Any], int](), SimpleQueue[Future[Any]]()
    for _ in jobs:
        with _sigint_blocked():
            for number in islice(unsent, at_once - len(numbers)):
                numbers[future := submit(jobs[number])] = number
                future.add_done_callback(finished.put)
        future = finished.get()
        yield numbers.pop(future), future.result()


@contextmanager
def _processes(count: int, shared: Arguments) -> Iterator[Submit]:
    """A loky process pool, whose workers can run lambdas and need no `__main__` guard.

    Killing the pool prints a KeyError if a job is not yet running. So the caller must keep at most
    one job a worker outstanding, which the pool then starts at once.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    resource_tracker.ensure_running()  # if the pool started the tracker, it would unblock SIGINT
    executor = ProcessPoolExecutor(
        count, env=one_thread, initializer=_start_worker, initargs=(os.getpid(), shared)
    )
    latest: Future[Any] | None = None

    def submit(job: Callable[..., Any]) -> Future[Any]:
        nonlocal latest
        latest = executor.submit(_run_in_worker, job)
        return latest

    try:
        yield submit
    finally:
        deadline = time.monotonic() + 1  # let the last job start, or the kill prints an error
        while latest and not (latest.running() or latest.done()) and time.monotonic() < deadline:
            time.sleep(0.001)
        executor.shutdown(kill_workers=True)


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """Defers Ctrl-C until the block ends. New workers inherit the mask, and never see Ctrl-C."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    handler, main = signal.getsignal(signal.SIGINT), threading.main_thread()
    # Masking is not enough: another thread may take the signal, and Python still runs the handler.
    if defers := callable(handler) and threading.current_thread() is main:
        signal.signal(signal.SIGINT, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    finally:
        if defers:
            signal.signal(signal.SIGINT, handler)
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run_in_worker(job: Callable[..., Result]) -> Result:
    return job(*_WORKER_ARGUMENTS)


def _start_worker(parent: int, shared: Arguments) -> None:
    """Stores the jobs' arguments, and makes the worker exit if its parent is killed."""
    _WORKER_ARGUMENTS[:] = shared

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
                # Send shared data as a task: unlike scattered data, it is rebuilt if workers die.
                warnings.filterwarnings("ignore", "Sending large graph")
                sent = [
                    client.submit(cloudpickle.loads, cloudpickle.dumps(argument), pure=False)
                    for argument in shared
                ]
            executor = client.get_executor(pure=False)
            yield lambda job: executor.submit(job, *sent)
        except KilledWorker as error:
            raise ChildProcessError(
                "Each worker that took one job died, perhaps for lack of memory."
            ) from error
        except CancelledError as error:
            raise ConnectionError(f"The Dask scheduler at {address!r} dropped the jobs.") from error
