"""A sweep: tests all feature subsets of one size against an outcome, on threads or in shards."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._jobs import run_jobs

Ranked = tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]
"""The best subsets, their G statistics, and their log p-values."""

MAX_SUBSETS = 10**15
_FEWEST_SHARDS, _MOST_SHARDS = 64, 1024
WORK_A_SHARD = 1e11
"""CPU cycles per shard: about half a minute. An interrupted run loses a shard on each worker."""


@dataclass(eq=False)
class Sweep:
    """An exhaustive subset search. Tables do not pickle, so each process calls `make_table`."""

    make_table: Callable[[int], _core.Table]
    outcome: Codes
    given: list[int]
    order: int
    top: int
    rank_by: str
    skipped: Sequence[int] = ()
    threads: int = 1

    def __post_init__(self) -> None:
        self._lock = threading.Lock()  # the threads of a Dask worker share one sweep

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles without `threads`: workers use one, and the cache key must not depend on it."""
        return type(self), tuple(getattr(self, field.name) for field in fields(self)[:-1])

    @cached_property
    def table(self) -> _core.Table:
        return self.make_table(self.threads)

    @cached_property
    def features(self) -> list[int]:
        left_out = {*self.given, *self.skipped}
        return [f for f in range(len(self.table.arities)) if f not in left_out]

    def varied(self, **changes: Any) -> Self:
        """A copy with `changes`. Shares the table, and its bit-packed form if features match."""
        other = replace(self, **changes)
        other.table = self.table
        if other.features == self.features:
            other._planes = self._planes
        return other

    def work(self) -> float:
        return _core.sweep_work(self.table, self.outcome, self.given, self.features, self.order)

    def whole(self, watch: _core.Watch | None = None) -> Ranked:
        return self._ranked(_screen(0, 1, self, watch))

    def in_shards(self, shards: int | None, **where: Any) -> Ranked:
        """Runs the search as `shards` jobs and merges their best. `where` goes to `run_jobs`."""
        if shards is None:
            shards = int(np.clip(self.work() / WORK_A_SHARD, _FEWEST_SHARDS, _MOST_SHARDS))
        if not (shards := min(shards, _core.sweep_tasks(self.table, self.features, self.order))):
            return self.whole()
        jobs = [partial(_screen, shard, shards) for shard in range(shards)]
        return self._ranked(np.concatenate(run_jobs(jobs, shared=self, **where)))

    @cached_property
    def _planes(self) -> _core.Planes:
        return _core.Planes(self.table, self.features, self.threads)

    def _ranked(self, screened: NDArray[np.int64]) -> Ranked:
        return _core.rank(self.table, self.outcome, self.given, screened, self.top, self.rank_by)


def _screen(
    shard: int, shards: int, sweep: Sweep, watch: _core.Watch | None = None
) -> NDArray[np.int64]:
    with sweep._lock:
        table, features, planes = sweep.table, sweep.features, sweep._planes
    settings = sweep.order, sweep.top, sweep.rank_by, shard, shards, sweep.threads
    watch = watch or _core.Watch(None)
    return _core.screen(table, sweep.outcome, sweep.given, features, planes, *settings, watch)


def count_subsets(features: int, order: int) -> int:
    if (count := math.comb(features, order)) > MAX_SUBSETS:
        raise ValueError(f"{count:.1e} subsets is past the limit of {MAX_SUBSETS:.0e}.")
    return count
