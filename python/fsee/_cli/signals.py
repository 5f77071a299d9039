"""Turns Ctrl-C, SIGTERM and SIGHUP into `SystemExit`, so that a command saves and cleans up."""

import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

_REPEAT = 2.0
"""Seconds after a stop signal in which repeats are ignored: `timeout` and shells send it twice."""


@contextmanager
def handling(numbers: Iterable[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    with ExitStack() as stack:
        for number in numbers:
            stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


def stopping_signals() -> list[int]:
    """SIGINT, SIGTERM and SIGHUP, except any that is already ignored, as under `nohup`."""
    numbers = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    return [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]


def exit_status(number: int) -> int:
    """The status that a shell reports for a program that this signal ended."""
    return 128 + number


@contextmanager
def signals_exit() -> Iterator[None]:
    """Exits quietly on a stop signal, even if a library turns the `SystemExit` into an error."""
    status, last = 0, -_REPEAT

    def stop(number: int, _: object) -> None:
        nonlocal status, last
        if time.monotonic() - last >= _REPEAT:
            status, last = exit_status(number), time.monotonic()
            sys.exit(status)

    with handling(stopping_signals(), stop):
        try:
            yield
        finally:
            if status:
                sys.exit(status)
