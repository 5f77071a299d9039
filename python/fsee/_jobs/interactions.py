"""Ranks the sets of columns in which each column is significant given the others.

A sweep tests every set of one size. Any set with a strong column (one significant alone or in a
smaller set) would pass, so those are found first, and sets with one are tested conditional on it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fsee import _core
from fsee._jobs.sweeps import Ranked, Sweep

ALPHA = 0.05
_MOST_HELD = 32
"""The most individually significant columns to condition on. Each costs a lower-order sweep."""
_SPARE = 2
"""Shortlist this many times `top` sets, since a set's rank can fall once each column is tested."""


class RankedSet(NamedTuple):
    features: list[int]
    statistic: float
    log_p: float
    weakest_log_p: float
    """The largest log p-value among the set's test and each column's test given the others."""
    cells: int
    """The non-empty cells in the joint table of the set and the given columns."""


@dataclass(frozen=True)
class Ranking:
    sets: Sequence[RankedSet]
    order: int
    searched: int
    strong: Sequence[int]
    """The columns of significant smaller sets, strongest first."""
    crowded: bool
    """Whether too many columns are significant in smaller sets to condition on each in turn."""

    def significant(self) -> list[RankedSet]:
        return [row for row in self.sets if is_significant(row.weakest_log_p, self.searched)]


def is_significant(log_p: float, searched: int) -> bool:
    """Applies a Bonferroni correction for `searched` sets, which holds however they overlap."""
    return log_p + math.log(searched) <= math.log(ALPHA)


def rank_interactions(search: Sweep, run: Callable[[Sweep], Ranked]) -> Ranking:
    """Ranks column sets by their least significant column. `run` executes one exhaustive search."""
    smaller = list(_smaller_sets(search, run))
    strong = list(dict.fromkeys(column for subset in smaller for column in subset))
    held = strong[:_MOST_HELD]
    faint = _tested(search, [subset for _, subset in _listed(run(search.varied(skipped=held)))])
    guesses = []
    for place, column in enumerate(held):
        given, order = [*search.given, column], search.order - 1
        part = search.varied(given=given, skipped=held[:place], order=order)
        guesses += [(log_p, sorted([column, *rest])) for log_p, rest in _listed(run(part))]
    others = _tested(search, [subset for _, subset in sorted(guesses)[: _SPARE * search.top]])
    searched = math.comb(len(search.features), search.order)
    ranked = sorted(faint + others, key=lambda row: row.weakest_log_p)
    # Sets of individually significant columns also pass on additive effects alone, and can fill
    # the top places. So significant sets with no such column are kept even past `top`.
    late = [
        row
        for row in ranked[search.top :]
        if is_significant(row.weakest_log_p, searched) and not set(row.features) & set(strong)
    ]
    return Ranking(ranked[: search.top] + late, search.order, searched, strong, strong != held)


def _smaller_sets(search: Sweep, run: Callable[[Sweep], Ranked]) -> Iterator[list[int]]:
    """The significant sets of each lower order, among columns in no smaller significant set."""
    found: list[int] = []
    for order in range(1, search.order):
        part = search.varied(skipped=found[:], order=order, top=_MOST_HELD + 1)
        searched = math.comb(len(search.features), order)
        for log_p, subset in _listed(run(part)):
            if is_significant(log_p, searched):
                found += subset
                yield subset


def _listed(found: Ranked) -> list[tuple[float, list[int]]]:
    return list(zip(found[2].tolist(), found[0].tolist(), strict=True))


def _tested(search: Sweep, sets: list[list[int]]) -> list[RankedSet]:
    tests = _core.test_sets(search.table, search.outcome, search.given, sets)
    return [RankedSet(subset, *test) for subset, test in zip(sets, tests, strict=True)]
