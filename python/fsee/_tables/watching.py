"""Shows a Markov boundary search's progress bar and time estimate, from a second thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from fsee import _core
from fsee._phrases import sets_of

_WORK_A_SECOND = {"avx512": 7e9, "avx2": 3.5e9, "portable": 1e9}  # `Watch.work`, per thread
_LOOK_EVERY = 0.1  # seconds


@contextmanager
def progress_of(watch: _core.Watch, threads: int, first_task: str) -> Iterator[None]:
    """Shows a progress bar. The search stays on the caller's thread, where Ctrl-C reaches it."""
    done = threading.Event()
    follower = threading.Thread(target=_follow, args=(watch, done, threads, first_task))
    follower.start()
    try:
        yield
    finally:
        done.set()
        follower.join()


def _follow(watch: _core.Watch, done: threading.Event, threads: int, first_task: str) -> None:
    from rich.console import Console
    from rich.progress import Progress

    # No auto_refresh, since rich does not wait for its refreshing thread to end.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
        task, sweep = progress.add_task(first_task, total=None), (0, 0.0)
        while not done.wait(_LOOK_EVERY):
            if (latest := (watch.order, watch.work)) != sweep and latest[0]:
                sweep = latest
                label, work = f"Searching {sets_of(sweep[0])}", sweep[1] / threads
                if work >= _work_a_second():
                    progress.console.print(f"{label}: about {duration_of(work)}.")
                progress.reset(task, total=1, description=label)
            progress.update(task, completed=watch.share_done, refresh=True)


def _work_a_second() -> float:
    return _WORK_A_SECOND.get(_core.simd_level(), _WORK_A_SECOND["portable"])


def duration_of(work: float) -> str:
    seconds = max(1, work / _work_a_second())
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} s"
