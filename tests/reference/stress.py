"""Runs code on racing threads, or under Ctrl-C, and makes tables to run it on."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest


def byte_table(rows, columns, seed=0):
    return np.random.default_rng(seed).integers(0, 2, (rows, columns), np.uint8)


def together(*jobs):
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            return [future.result() for future in list(map(pool.submit, jobs))]
    finally:
        sys.setswitchinterval(before)


@contextmanager
def interrupted():
    """Ctrl-C, once the block has used a little processor time. The block must be endless."""
    if not hasattr(signal, "setitimer"):
        pytest.skip("needs a processor-time signal")
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
