"""Finds the single effects, and then the interactions of each order, in a growing null model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from fsee import _core
from fsee._interactions.ancestry import Ancestry
from fsee._interactions.loci import has_neighbours, repeats_of
from fsee._interactions.scale import better_scale, log_link_means, rescaled
from fsee._interactions.screen import MOST_CANDIDATES, MOST_CLUMPED, Run, Screening
from fsee._interactions.study import Adjustment, Finding, Findings, Floats, Sets, Study

if TYPE_CHECKING:
    from fsee._interactions.mixed import MixedModel

MOST_RELATIVES = 20_000
_MOST_LEADS, _ROWS_A_LEAD = 100, 30
_NEAR_THE_BAR = {True: 0.7, False: 0.45}
"""The share of the bar that a quick test must reach for a refit, by whether the columns are SNPs.
The quick test sees a real column only in bins."""
_TRIED_IN_A_CLUMP = 4
_MOST_FAILURES, _MOST_FINDINGS = 300, 100
_RESCREEN = 0.8
"""The screen runs again if findings leave less than this share of the error that it saw."""


def find_interactions(
    study: Study, order: int, top: int, bins: int, threads: int, run: Run
) -> Findings:
    """`run` executes one exhaustive screen."""
    # On one BLAS thread, rounding is the same for any `threads`, and so are a cache's keys.
    with threadpool_limits(1):
        core = study.codings[0].core([])
        ancestry = study.genome and Ancestry.of(core, study.genome, study.features)
    search = _Search(study, ancestry, bins, threads, run)  # may load SciPy, with its own BLAS
    with threadpool_limits(1):
        return search.findings(order, top)


class _Search:
    def __init__(
        self, study: Study, ancestry: Ancestry | None, bins: int, threads: int, run: Run
    ) -> None:
        self._study, self._bins, self._threads, self._run = study, bins, threads, run
        self._components = np.empty((0, study.rows)) if ancestry is None else ancestry.components
        self._warnings: list[str] = []
        self._mixed: MixedModel | None = None
        if ancestry is not None and ancestry.has_relatives:
            self._allow_for_relatives(ancestry)
        self._model = self._null_model(study.target.numbers.astype(float))

    def findings(self, order: int, top: int) -> Findings:
        study, scale = self._study, None
        if not self._model.unexplained:
            self._warnings.append("The covariates fix the target, so nothing is left to explain.")
        scores, leads = self._scores_and_leads(order)
        values = study.target.numbers.astype(float)
        is_trait = study.genome is not None and study.is_real
        if is_trait and (scale := better_scale(values, self._model.basis())):
            self._model = self._null_model(rescaled(values, scale))
            scores, leads = self._scores_and_leads(order)
        singles = self._singles(scores, leads)
        means = log_link_means(values, self._model.basis()) if is_trait and leads else None
        if means is not None:  # they take up what effects that multiply would leave
            self._model, scale = self._null_model(values, means), "log link"
            self._change(added=[lead.features for lead in leads])
        smaller = [each for size in range(2, order) for each in self._sets(size, 0, leads)]
        sets, linked = list[Finding](), list[Finding]()
        for each in self._sets(order, top, leads):
            (linked if self._is_linked(each) else sets).append(each)
        significant = sum(each.log_p <= study.bar(order) for each in sets)
        adjustment = Adjustment(len(self._components), len(leads), self._mixed is not None, scale)
        sets, warnings = sets[: max(top, significant)], list(dict.fromkeys(self._warnings))
        return Findings(
            order, sets, linked, smaller, singles, scores[:, 1, 2], adjustment, warnings
        )

    def _allow_for_relatives(self, ancestry: Ancestry) -> None:
        from fsee._interactions.mixed import MixedModel  # SciPy is slow to import

        if self._study.rows <= MOST_RELATIVES:
            self._mixed = MixedModel(ancestry.kinship)
        else:
            self._warnings.append(
                f"Some people are related, and the mixed model takes at most {MOST_RELATIVES:,} "
                "people, so findings may be false. Keep one of each family."
            )

    def _null_model(self, values: Floats, *more: Floats) -> _core.NullModel:
        study, target = self._study, self._study.target
        classes = max(target.column.arity, len(target.labels))
        others = [part for parts in study.covariates.values() for part in parts]
        return _core.NullModel(
            study.codings[0].core(study.given),
            _core.Target(target.codes, classes, values, study.is_real),
            study.relation,
            study.covariate_columns,
            [*others, *self._components, *more],
            self._bins,
            self._threads,
        )

    def _scores_and_leads(self, order: int) -> tuple[Floats, list[Finding]]:
        """Each column's score tests, and the columns that forward selection adds to the model."""
        study, model, bar = self._study, self._model, self._study.bar(1)
        columns = np.array(study.features)[:, None]
        first = scores = model.score_tests(columns)
        leads: list[Finding] = []
        most = min(_MOST_LEADS, study.rows // _ROWS_A_LEAD) if order > 1 else 0
        before = -1
        while before < len(leads) < most:
            scores, before = model.score_tests(columns) if leads else first, len(leads)
            near, log_ps, failures = columns, scores[:, 0, 2], 0
            while (
                (passing := log_ps <= bar).any() and len(leads) < most and failures < _MOST_FAILURES
            ):
                places = np.flatnonzero(passing)[np.argsort(log_ps[passing], kind="stable")]
                best, near, log_ps = (
                    tuple(near[places[0]].tolist()),
                    near[places[1:]],
                    log_ps[places[1:]],
                )
                test = model.test(best, bar)
                if test is None or test[2] > bar:
                    failures += 1
                    continue
                leads.append(Finding(best, *test, effect=model.effect(best)))
                model.change([best], [])
                log_ps = model.score_tests(near)[:, 0, 2]
        return first, leads

    def _singles(self, scores: Floats, leads: list[Finding]) -> list[Finding]:
        """The columns that are significant given the covariates, or given the stronger leads."""
        model, bar = self._model, self._study.bar(1)
        model.change([], [lead.features for lead in leads])
        found = {lead.features: lead for lead in leads}
        log_ps = scores[:, 0, 2]
        if self._study.given:  # the score tests pool the strata, in which an effect may differ
            columns = np.array(self._study.features)[:, None]
            log_ps = np.minimum(log_ps, Screening(self._study, model, 1).log_ps(columns))
        for place in np.flatnonzero(log_ps <= bar):
            column = (self._study.features[place],)
            if (test := model.test(column, bar)) is not None and test[2] <= bar:
                found[column] = Finding(column, *test, effect=model.effect(column))
        singles = self._under_kinship(list(found.values()))
        self._change(added=[lead.features for lead in leads])
        if self._mixed is not None and leads:
            self._mixed.forget_variances()
        return sorted((each for each in singles if each.log_p <= bar), key=_evidence)

    def _under_kinship(self, found: Sequence[Finding]) -> list[Finding]:
        """Each finding with the mixed model's test, less what a refit took from its score test."""
        if self._mixed is None or not found:
            return list(found)
        sets, retested = [each.features for each in found], []
        scores = self._model.score_tests(np.array(sets))[:, 0, 2].tolist()
        for each, score, test in zip(
            found, scores, self._mixed.tests(self._model, sets), strict=True
        ):
            share = each.log_p / min(score, each.log_p)
            retested.append(
                replace(each, statistic=test[0], freedom=test[1], log_p=share * test[2])
            )
        return retested

    def _sets(self, order: int, top: int, leads: list[Finding]) -> list[Finding]:
        """The significant sets, which join the model, and then at least `top` others if any are."""
        found: list[Finding] = []
        others: list[Finding] = []
        screening = Screening(self._study, self._model, order, [each.features[0] for each in leads])
        while unexplained := self._model.unexplained:
            pool, before = (
                screening.candidates(self._near(order), top, self._threads, self._run),
                len(found),
            )
            others, is_full = self._take_findings(pool, screening, found, top)
            is_sharper = self._model.unexplained < _RESCREEN * unexplained
            if len(found) in (before, _MOST_FINDINGS) or not (is_full or is_sharper):
                break
        return sorted(self._confirmed(found, screening) + others, key=_evidence)

    def _take_findings(
        self, pool: Sets, screening: Screening, found: list[Finding], top: int
    ) -> tuple[list[Finding], bool]:
        """Moves the pool's significant sets to `found`, best first, one for each set of loci.

        Returns the best of the others, and whether the screen may have had no room for more.
        """
        study, model, others = self._study, self._model, list[Finding]()
        bar = study.bar(pool.shape[1])
        near = self._near(pool.shape[1])
        for each in found:
            pool = pool[~self._listed_with(np.array(each.features), pool)]
        pool, log_ps = _best_first(pool, screening)
        is_full, failures = bool(np.sum(log_ps <= near) >= MOST_CANDIDATES), 0
        while len(pool) and (log_ps[0] <= near or len(others) < min(2 * top, MOST_CLUMPED)):
            if (failures >= _MOST_FAILURES and log_ps[0] <= near) or len(found) >= _MOST_FINDINGS:
                self._warnings.append(_TOO_MANY if failures < _MOST_FAILURES else _CROWDED)
                break
            clump = repeats_of(pool[0], pool, model, study.genome)
            tried = pool[clump & (log_ps <= near)][:_TRIED_IN_A_CLUMP]
            tests = [
                self._tested(tuple(each), screening)
                for each in (tried.tolist() or pool[:1].tolist())
            ]
            best = min(tests, key=_evidence)
            if best.log_p > bar:
                others.append(best)
                pool, log_ps, failures = pool[~clump], log_ps[~clump], failures + 1
                continue
            repeats = np.count_nonzero(
                clump & (log_ps <= bar) & (pool != best.features).any(axis=1)
            )
            found.append(replace(best, repeats=int(repeats)))
            self._change(added=[best.features])
            pool = pool[~self._listed_with(np.array(best.features), pool)]
            pool, log_ps = _best_first(pool, screening)
        rest = pool[log_ps > near][: max(0, top - len(others))].tolist()
        others += [
            each
            for each in (self._tested(tuple(one), screening) for one in rest)
            if each.log_p > bar
        ]
        others = sorted(others, key=_evidence)[:top]
        return [replace(each, effect=model.effect(each.features)) for each in others], is_full

    def _near(self, order: int) -> float:
        return _NEAR_THE_BAR[self._study.genome is not None] * self._study.bar(order)

    def _listed_with(self, features: Sets, pool: Sets) -> NDArray[np.bool_]:
        """Which sets a finding stands for. In a table, a correlated set may still add to it."""
        if self._study.genome is None:
            return np.asarray((pool == features).all(axis=1))
        return repeats_of(features, pool, self._model, self._study.genome)

    def _confirmed(self, found: list[Finding], screening: Screening) -> list[Finding]:
        """Retests each finding given the others, which may explain it, and sizes its effect."""
        kept = []
        for each in found:
            self._change(removed=[each.features])
            test = self._tested(each.features, screening) if len(found) > 1 else each
            if test.log_p <= self._study.bar(len(each.features)):
                kept.append(
                    replace(test, repeats=each.repeats, effect=self._model.effect(each.features))
                )
                self._change(added=[each.features])
        return kept

    def _tested(self, features: tuple[int, ...], screening: Screening) -> Finding:
        # A mixed model explains more of the target, so a set may be significant only under it.
        bar = (self._study.bar if self._mixed is None else self._near)(len(features))
        if (test := self._model.test(features, bar)) is None:  # too wide for any but its table
            return Finding(features, *screening.tests(np.array([features]))[0].tolist())
        finding = Finding(features, *test)
        return self._under_kinship([finding])[0] if finding.log_p <= bar else finding

    def _change(
        self, added: Sequence[tuple[int, ...]] = (), removed: Sequence[tuple[int, ...]] = ()
    ) -> None:
        self._model.change(added, removed)
        if self._mixed is not None:
            self._mixed.forget_terms()

    def _is_linked(self, finding: Finding) -> bool:
        study = self._study
        if study.genome is None or finding.log_p > study.bar(len(finding.features)):
            return False
        return has_neighbours(finding.features, study.codings[0], study.genome, self._components)


_TOO_MANY = f"The search stopped at {_MOST_FINDINGS} findings, and there may be more."
_CROWDED = (
    f"Over {_MOST_FAILURES} sets looked significant and failed their retest, and the search "
    "stopped there. A fainter set may be missed."
)


def _evidence(finding: Finding) -> tuple[float, tuple[int, ...]]:
    return finding.log_p, finding.features


def _best_first(pool: Sets, screening: Screening) -> tuple[Sets, Floats]:
    log_ps = screening.log_ps(pool)
    order = np.argsort(log_ps, kind="stable")
    return pool[order], log_ps[order]
