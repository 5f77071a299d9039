"""The time budget and the progress of a search, followed from a second thread."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from fsee import _core
from fsee._phrases import sets_of
from fsee._progress import bars

_WORK_A_SECOND = 3e9  # on one thread
_LOOK_EVERY = 0.1  # seconds


@contextmanager
def watched(time_budget: float | None, threads: int, shown: bool) -> Iterator[_core.Watch]:
    """The search itself stays on the caller's thread, where Ctrl-C reaches it."""
    watch, done = _core.Watch(), threading.Event()
    with ExitStack() as stack:
        if time_budget is not None:
            timer = threading.Timer(min(time_budget, threading.TIMEOUT_MAX), watch.stop)
            timer.start()
            stack.callback(timer.join)
            stack.callback(timer.cancel)
        if shown:
            follower = threading.Thread(target=_follow, args=(watch, done, threads))
            follower.start()
            stack.callback(follower.join)
            stack.callback(done.set)
        yield watch


def _follow(watch: _core.Watch, done: threading.Event, threads: int) -> None:
    with bars() as progress:
        task, sweep = progress.add_task("Testing single columns", total=None), (0, 0.0)
        while not done.wait(_LOOK_EVERY):
            if (latest := (watch.order, watch.work)) != sweep and latest[0]:
                sweep = latest
                label, seconds = f"Searching {sets_of(sweep[0])}", sweep[1] / _WORK_A_SECOND
                if seconds >= threads:
                    progress.console.print(f"{label}: about {_duration(seconds / threads)}.")
                progress.reset(task, total=1, description=label)
            progress.update(task, completed=watch.share_done)


def _duration(seconds: float) -> str:
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} s"
