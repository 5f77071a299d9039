"""One sweep, on threads or in shards."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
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


@dataclass(frozen=True, eq=False)
class Sweep:
    """A table cannot be sent to a process, so each makes its own, once, from compact codes."""

    make_table: Callable[[], _core.Table]
    outcome: Codes
    given: list[int]
    order: int
    top: int
    by_statistic: bool

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def table(self) -> _core.Table:
        return self.make_table()

    def work(self) -> float:
        return _core.sweep_work(self.table, self.outcome, self.given, self.order)

    def on_threads(self, threads: int, watch: _core.Watch | None = None) -> Ranked:
        return _core.sweep(*self._arguments(), threads, watch)

    def in_shards(self, shards: int | None, threads: int = 1, **where: Any) -> Ranked:
        """Each shard has `threads`, and `where` is for `run_jobs`."""
        if shards is None:
            shards = int(np.clip(self.work() / _WORK_A_SHARD, _FEWEST_SHARDS, _MOST_SHARDS))
        shards = min(shards, _core.sweep_tasks(self.table, self.given, self.order))
        jobs = [_Shard(shard, shards, threads) for shard in range(shards)]
        found = np.concatenate(run_jobs(jobs, shared=self, **where)).tolist()
        return _core.rank(self.table, self.outcome, self.given, found, self.top, self.by_statistic)

    def _arguments(self) -> tuple[_core.Table, Codes, list[int], int, int, bool]:
        return self.table, self.outcome, self.given, self.order, self.top, self.by_statistic


@dataclass(frozen=True)
class _Shard:
    number: int
    shards: int
    threads: int = 1

    def __call__(self, sweep: Sweep) -> NDArray[np.int32]:
        return _core.screen(*sweep._arguments(), self.number, self.shards, self.threads)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker uses one thread, and the cache does not tell the numbers of threads apart."""
        return type(self), (self.number, self.shards)


def count_subsets(features: int, order: int) -> int:
    if (count := math.comb(features, order)) > MAX_SUBSETS:
        raise ValueError(f"{count:.1e} subsets is past the limit of {MAX_SUBSETS:.0e}.")
    return count
