"""Screens every set of columns for a departure from the null model, in the model's residuals."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._interactions.study import Coding, Floats, Sets, Study
from fsee._jobs.sweeps import Screened, Walk

Run = Callable[[Walk], Screened]
Residuals = tuple[NDArray[np.uint32], Floats]
"""Some rows, and the score of each."""

MOST_CANDIDATES = 20_000
MOST_CLUMPED = 100
"""The most sets that are listed once for their loci though not significant. Each costs a pass."""
_LEAST_PASSED, _MOST_PASSED, _ROWS_SCANNED = 3e-5, 0.01, 5e7
"""The bit kernels pass as many sets as make so many rows to scan, within these shares. More lose
fewer sets that are only just significant, and take longer."""
_FEWEST_PASSED, _KEPT_A_LISTED = 1000, 50
_SAMPLED_SETS, _INFLATED = 300, 1.25


@dataclass(eq=False)
class _Screen(Walk):
    missing: list[int]
    residuals: Residuals
    bar: float
    inflation: float

    def _screen(
        self, shard: int, shards: int, planes: _core.Planes, watch: _core.Watch
    ) -> Screened:
        study = _core.Study(self.table, self.missing, self.given)
        settings = self.order, self.top, self.bar, self.inflation, shard, shards, self.threads
        return study.screen(*self.residuals, self.features, planes, *settings, watch)


class Screening:
    """The quick test of sets from their tables, in each coding and for each logit of the target."""

    def __init__(
        self, study: Study, model: _core.NullModel, order: int, leads: Sequence[int] = ()
    ) -> None:
        self._study, self._model, self._order = study, model, order
        # A table of residuals takes all cells to vary alike. Those of strong columns do not if the
        # target is classes, so their sets get the score test, which weighs each row.
        self._leads = [] if study.is_real else list(leads)
        while math.comb(len(self._leads), order) > _FEWEST_PASSED:
            self._leads.pop()
        self._inflation = self._find_inflation()

    def candidates(self, near: float, top: int, threads: int, run: Run) -> Sets:
        """The sets whose log p is at most `near`, and enough others to list `top`."""
        study, count = self._study, self._study.count(self._order)
        spare = _KEPT_A_LISTED * min(top, MOST_CLUMPED) + top
        share = np.clip(_ROWS_SCANNED / study.rows / count, _LEAST_PASSED, _MOST_PASSED)
        share, most = max(share, (_FEWEST_PASSED + spare) / count), MOST_CANDIDATES + spare
        # By Fisher's approximation, the root of a chi-squared variable has a variance of a half.
        bar = -NormalDist().inv_cdf(share) / math.sqrt(2) if share < 0.25 else 0
        of_leads = list(combinations(sorted(self._leads), self._order))
        found = [np.array(of_leads, np.int64).reshape(-1, self._order)]
        for coding in study.codings:
            for residuals in self._model.scores():
                groups = coding.core(study.given).round_scores(*residuals)
                walk = coding.make_table, groups, study.given, study.features, self._order, most
                screen = _Screen(
                    *walk, coding.missing, residuals, bar, self._inflation, threads=threads
                )
                screen.table = coding.table
                best = np.unique(run(screen), axis=0)[:most]
                is_near = best[:, 0] <= near * self._inflation * _core.LOSS_A_NAT
                found.append(best[: np.count_nonzero(is_near) + spare, 1:])
        return np.unique(np.concatenate(found), axis=0)

    def tests(self, sets: Sets) -> Floats:
        """The statistic, degrees of freedom and log p of each set's table of the values' codes."""
        return self._tests(sets, self._study.codings[0])[:, 0]

    def log_ps(self, sets: Sets) -> Floats:
        """Each set's least log p in the model as it now is, less the inflation."""
        tests = [self._tests(sets, coding)[:, :, 2] for coding in self._study.codings]
        log_ps, of_leads = np.min(tests, axis=(0, 2)), np.isin(sets, self._leads).all(axis=1)
        scores = self._model.score_tests(sets[of_leads])[:, 0, 2]
        log_ps[of_leads] = np.minimum(log_ps[of_leads], scores)
        return np.asarray(log_ps / self._inflation)

    def _tests(self, sets: Sets, coding: Coding) -> Floats:
        """The core's two tests of each set, pooled over the logits."""
        core = coding.core(self._study.given)
        tests, *others = [core.departures(*each, sets) for each in self._model.scores()]
        if others:
            tests += sum(others)
            for test in tests.reshape(-1, 3):
                test[2] = _core.log_chi_squared_tail(test[0], max(1, test[1]))
        return tests

    def _find_inflation(self) -> float:
        """Genomic control: related rows swell every statistic, and would flood the screen."""
        if self._study.count(self._order) < _SAMPLED_SETS or self._order == 1:
            return 1
        rng, features = np.random.default_rng(0), np.array(self._study.features)
        drawn = [rng.choice(features, self._order, replace=False) for _ in range(_SAMPLED_SETS)]
        statistics, freedoms, _ = self.tests(np.sort(drawn)).T
        if not (tested := freedoms > 0).any():
            return 1
        medians = freedoms[tested] * (1 - 2 / (9 * freedoms[tested])) ** 3
        inflation = float(np.median(statistics[tested] / medians))
        return inflation if inflation > _INFLATED else 1
