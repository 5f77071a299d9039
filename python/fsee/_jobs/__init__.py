"""Runs independent jobs through joblib, here or on a cluster, and keeps those that finish."""

import traceback
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, nullcontext
from typing import Any, TypeVar

from fsee._io.atomic import FilePath
from fsee._progress import track
from fsee._settings import threads

Result = TypeVar("Result")
Job = Callable[[], Any]

_ATTEMPTS = 3


def run_jobs(
    jobs: Sequence[Callable[[], Result]],
    *,
    n_jobs: int | None = -1,
    cluster: str | None = None,
    cache: FilePath | None = None,
    verbose: bool = False,
) -> list[Result]:
    """Each job's result, in order. A job must be repeatable, and its result fit for `fsee.save`.

    Only this process touches `cache`, so workers need no shared disk.
    """
    from fsee._jobs.cache import Cache

    processes = threads(n_jobs)
    if cluster is not None and not (isinstance(cluster, str) and "://" in cluster):
        raise ValueError(f"cluster must be an address such as 'tcp://host:8786', not {cluster!r}.")
    kept = None if cache is None else Cache(cache, jobs)
    results = {} if kept is None else kept.finished()
    waiting = {number: job for number, job in enumerate(jobs) if number not in results}
    if waiting:
        with closing(_despite_deaths(waiting, processes, cluster)) as finished:
            for number, result in track(finished, len(waiting), "Running", verbose):
                results[number] = result
                if kept is not None:
                    kept.keep(number, result)
    return [results[number] for number in range(len(jobs))]


def _despite_deaths(
    jobs: Mapping[int, Job], processes: int, cluster: str | None
) -> Generator[tuple[int, Any], None, None]:
    """Dask reruns a dead worker's jobs itself, but a local pool dies with any of its workers."""
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    waiting, deaths = dict(jobs), 0
    while waiting:
        try:
            with closing(_as_finished(dict(waiting), processes, cluster)) as finished:
                for number, result in finished:
                    del waiting[number]
                    deaths = 0
                    yield number, result
        except TerminatedWorkerError as error:
            if (deaths := deaths + 1) == _ATTEMPTS:
                raise ChildProcessError(
                    f"A worker died {_ATTEMPTS} times in a row, perhaps for lack of memory."
                ) from error


def _as_finished(
    jobs: Mapping[int, Job], processes: int, cluster: str | None
) -> Generator[tuple[int, Any], None, None]:
    import joblib

    from fsee._jobs.cluster import connected

    with nullcontext("loky") if cluster is None else connected(cluster) as backend:
        # Jobs go singly, since the finished part of a batch would die with its worker.
        parallel = joblib.Parallel(processes, backend, "generator_unordered", batch_size=1)
        outcomes = parallel(joblib.delayed(_outcome)(*item) for item in jobs.items())
        try:
            for number, result, error in outcomes:
                if error is not None:
                    raise error
                yield number, result
        except BaseException as error:
            outcomes.throw(error)  # cancels the rest, without the warning that closing gives
            raise


def _outcome(number: int, job: Job) -> tuple[int, Any, Exception | None]:
    """An error waits its turn as a value. Raised, it would make joblib drop unread results."""
    try:
        return number, job(), None
    except Exception as error:
        error.add_note(f"In the job:\n{traceback.format_exc()}")
        return number, None, error
