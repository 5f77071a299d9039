"""A sweep: tests all feature subsets of one size against an outcome, on threads or in shards."""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._jobs import run_jobs

Screened = NDArray[np.int64]
"""A row for each subset: its loss, then its features."""
Ranked = tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]]
"""The best subsets, their G statistics, and their log p-values."""

MAX_SUBSETS = 10**15
_FEWEST_SHARDS, _MOST_SHARDS = 64, 1024
WORK_A_SHARD = 1e11
"""CPU cycles per shard: about half a minute. An interrupted run loses a shard on each worker."""


@dataclass(eq=False)
class Walk(ABC):
    """A visit to every subset. Tables do not pickle, so each process calls `make_table`."""

    make_table: Callable[[int], _core.Table]
    outcome: Codes
    given: list[int]
    features: list[int]
    order: int
    top: int
    threads: int = field(default=1, kw_only=True)

    def __post_init__(self) -> None:
        self._lock = threading.Lock()  # the threads of a Dask worker share one walk

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles without `threads`: workers use one, and the cache key must not depend on it."""
        return type(self), tuple(getattr(self, f.name) for f in fields(self) if not f.kw_only)

    @cached_property
    def table(self) -> _core.Table:
        return self.make_table(self.threads)

    def work(self) -> float:
        return _core.sweep_work(self.table, self.outcome, self.given, self.features, self.order)

    def whole(self, watch: _core.Watch | None = None) -> Screened:
        return self._screen(0, 1, self._planes, watch or _core.Watch(None))

    def in_shards(self, shards: int | None, **where: Any) -> Screened:
        """Runs the walk as `shards` jobs, and joins their best. `where` goes to `run_jobs`."""
        if shards is None:
            shards = int(np.clip(self.work() / WORK_A_SHARD, _FEWEST_SHARDS, _MOST_SHARDS))
        if not (shards := min(shards, _core.sweep_tasks(self.table, self.features, self.order))):
            return self.whole()
        jobs = [partial(_run_shard, shard, shards) for shard in range(shards)]
        return np.concatenate(run_jobs(jobs, shared=self, **where))

    @cached_property
    def _planes(self) -> _core.Planes:
        return _core.Planes(self.table, self.features, self.threads)

    @abstractmethod
    def _screen(
        self, shard: int, shards: int, planes: _core.Planes, watch: _core.Watch
    ) -> Screened:
        """The best subsets of one shard."""


def _run_shard(shard: int, shards: int, walk: Walk) -> Screened:
    with walk._lock:
        planes = walk._planes
    return walk._screen(shard, shards, planes, _core.Watch(None))


@dataclass(eq=False)
class Sweep(Walk):
    """Scores each subset by the G test of its joint value."""

    rank_by: str

    def ranked(self, screened: Screened) -> Ranked:
        return _core.rank(self.table, self.outcome, self.given, screened, self.top, self.rank_by)

    def _screen(
        self, shard: int, shards: int, planes: _core.Planes, watch: _core.Watch
    ) -> Screened:
        settings = self.order, self.top, self.rank_by, shard, shards, self.threads, watch
        return _core.screen(self.table, self.outcome, self.given, self.features, planes, *settings)


def count_subsets(features: int, order: int) -> int:
    if (count := math.comb(features, order)) > MAX_SUBSETS:
        raise ValueError(f"{count:.1e} subsets is past the limit of {MAX_SUBSETS:.0e}.")
    return count
