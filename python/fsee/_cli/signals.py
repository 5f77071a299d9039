"""Ctrl-C, SIGTERM and SIGHUP, which all unwind a command, so that it saves and cleans up."""

import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

_REPEAT = 2.0
"""Seconds in which a further signal is the same request: `timeout` and shells send theirs twice."""


@contextmanager
def handling(numbers: Iterable[int], handler: Callable[[int, object], None]) -> Iterator[None]:
    with ExitStack() as stack:
        for number in numbers:
            stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


def stopping_signals() -> list[int]:
    """Those that the caller ignores, as `nohup` does, stay ignored."""
    numbers = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    return [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]


def exit_status(number: int) -> int:
    """What a shell reports of a program that this signal ended."""
    return 128 + number


@contextmanager
def signals_exit() -> Iterator[None]:
    """A signal ends the block quietly, even if a library turns it into an error of its own."""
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
