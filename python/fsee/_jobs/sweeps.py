"""One sweep, on threads or in shards."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._jobs import run_jobs

Ranked = tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]
"""The best subsets, their G, and their log p."""

MAX_SUBSETS = 10**15
_FEWEST_SHARDS, _MOST_SHARDS = 64, 4096
_WORK_A_SHARD = 1e11
"""About half a minute, which is what a stopped run loses on each worker."""


@dataclass(eq=False)
class Sweep:
    """A table cannot be sent to a process, so each makes its own, once, from compact codes."""

    make_table: Callable[[int], _core.Table]
    outcome: Codes
    given: list[int]
    order: int
    top: int
    by_statistic: bool
    threads: int = 1

    def __post_init__(self) -> None:
        self._lock = threading.Lock()  # the threads of a Dask worker share one sweep

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker uses one thread, and the cache does not tell numbers of threads apart."""
        return type(self), (self.make_table, *self._settings())

    @cached_property
    def table(self) -> _core.Table:
        return self.make_table(self.threads)

    def work(self) -> float:
        return _core.sweep_work(self.table, self.outcome, self.given, self.order)

    def whole(self, watch: _core.Watch | None = None) -> Ranked:
        return _core.sweep(self.table, *self._settings(), self.threads, watch or _core.Watch(None))

    def in_shards(self, shards: int | None, **where: Any) -> Ranked:
        """`where` is for `run_jobs`."""
        if shards is None:
            shards = int(np.clip(self.work() / _WORK_A_SHARD, _FEWEST_SHARDS, _MOST_SHARDS))
        shards = min(shards, _core.sweep_tasks(self.table, self.given, self.order))
        jobs = [partial(_screen, shard, shards) for shard in range(shards)]
        found = np.concatenate(run_jobs(jobs, shared=self, **where)).tolist()
        return _core.rank(self.table, self.outcome, self.given, found, self.top, self.by_statistic)

    @cached_property
    def _planes(self) -> _core.Planes:
        return _core.Planes(self.table, self.given, self.threads)

    def _settings(self) -> tuple[Codes, list[int], int, int, bool]:
        return self.outcome, self.given, self.order, self.top, self.by_statistic


def _screen(shard: int, shards: int, sweep: Sweep) -> NDArray[np.int32]:
    with sweep._lock:
        table, planes = sweep.table, sweep._planes
    return _core.screen(table, *sweep._settings(), shard, shards, sweep.threads, planes)


def count_subsets(features: int, order: int) -> int:
    if (count := math.comb(features, order)) > MAX_SUBSETS:
        raise ValueError(f"{count:.1e} subsets is past the limit of {MAX_SUBSETS:.0e}.")
    return count
