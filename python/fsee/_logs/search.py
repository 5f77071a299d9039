"""The search for a log's state, and the model of its logging policy.

Additive regression models select it if real values or lags matter; otherwise, count tables do.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from fsee import _core
from fsee._logs.checks import CheckedLog
from fsee._logs.encoded import NEXT_UNKNOWN
from fsee._logs.inputs import MAX_LAG, MOST_CELLS, sampled_steps
from fsee._logs.tables import Tables, search_tables
from fsee._settings import threads, whole

_QUICK_SHARE = 0.01
"""The share of its usual work budget that the count-table search gets just to confirm a lag."""
_FEATURE_LAGS, _ACTION_LAGS = 3, 8
"""The deepest lags tested at first. The action gets more: it is one column that may act late."""
_ENOUGH_STEPS = 20_000
"""A wide log gets fewer lags, rather than a sample smaller than this."""


@dataclass(frozen=True)
class Search:
    max_lag: int | None
    max_order: int
    """The most features in an interaction, or 0 to go as high as a work budget allows."""
    seed: int
    threads: int

    @classmethod
    def of(
        cls, seed: int, n_jobs: int | None, max_lag: int | None = None, max_order: int | None = None
    ) -> Self:
        """Checks the user's arguments."""
        return cls(
            max_lag=None if max_lag is None else whole("max_lag", max_lag, 0, MAX_LAG),
            max_order=0 if max_order is None else whole("max_order", max_order, 1, _core.MAX_ORDER),
            seed=whole("seed", seed, 0, 2**63 - 1),
            threads=threads(n_jobs),
        )


@dataclass(frozen=True)
class Finding:
    """The selected state variables and their graph. Inputs are numbered as by `Inputs`."""

    graph: _core.Graph
    structure: _core.Structure
    whole: _core.Structure
    """`structure`, plus inputs that only evaluation reads: faint ones, and lags past `max_lag`."""
    echoes: list[int] = field(default_factory=list)
    tables: Tables | None = None


@dataclass(frozen=True)
class Lasting:
    """A hidden confounder, constant in each episode, and the covariates used to fit its effect."""

    cause: _core.LastingCause
    inputs: list[int]


class Searcher:
    """Finds the state and models the logging policy, on a sample of every column."""

    def __init__(
        self, log: CheckedLog, search: Search, reach: int = 1, lasting: Lasting | None = None
    ) -> None:
        """`reach` multiplies the default numbers of lags that are tested."""
        self.log, self.search, self.reach, self.lasting = log, search, reach, lasting
        features, given = len(log.data.schema.columns), search.max_lag or 0
        lags = max(_FEATURE_LAGS * reach, given + 1)
        if features * (lags + 1) * min(len(log.data.rows), _ENOUGH_STEPS) > MOST_CELLS:
            lags = max(reach, given)
        self.depths = lags, max(_ACTION_LAGS * reach, given + 1)
        self.max_lag = MAX_LAG if search.max_lag is None else search.max_lag
        steps = sampled_steps(features * (lags + 1))
        self.seen = log.inputs.observe(log.data, range(features), steps, search.seed)
        self.sorting = _core.Sorting(self.seen)
        if lasting:
            _core.remove_episode_effects(self.seen, lasting.inputs)
        self._terms = _core.TermSearch(self.seen, *self.depths, self.sorting.clocks, search.threads)

    def find_state(self) -> Finding:
        log, inputs = self.log, self.log.inputs
        # Count tables can neither subtract episode effects nor model a continuous action.
        if log.has_amounts or self.lasting:
            return self._by_terms()
        termed = self._by_terms() if log.data.reals else None
        if termed and any(inputs.column(n).binned for n in termed.structure.state):
            return termed
        # A lag may stand in for an interaction that regression missed, so counts must confirm it.
        has_lags = termed and inputs.deepest(termed.structure.state)
        if termed and has_lags and self._allows(self._by_tables(_QUICK_SHARE)[1]):
            return termed
        tables, refuting = self._by_tables(1)
        state = sorted(tables.network.dynamics)
        if termed and not state:
            return termed
        paying = sorted({link.feature for link in tables.network.graph().reward})
        trending = _core.trending_features(self.seen, state, paying)
        if trending or self._allows(refuting):
            termed = termed or self._by_terms()
            kept = termed.structure.state
            if set(trending) & set(kept) or (self._allows(refuting) and inputs.deepest(kept)):
                return termed
        structures = _core.Structure(state), _core.Structure(sorted(state + trending + refuting))
        return Finding(tables.network.graph(), *structures, tables=tables)

    def candidates(self, found: Finding) -> list[int]:
        """Inputs for a tree fitted to a policy: the informative columns and the state's lags."""
        columns = enumerate(self.log.inputs.features.columns)
        present = [f for f, column in columns if not (column.constant or column.identifier)]
        return sorted({*present, *found.structure.state})

    def fit_logger(self, found: Finding) -> _core.LoggerFit:
        parents = self._rule_parents
        # A fitted policy reads the logging policy's inputs anyway, so they too may bar actions.
        read = () if found.tables else self.log.inputs.present(parents.strong)
        fenced = sorted({*found.structure.state, *read})
        candidates = sorted({*self.candidates(found), *parents.all})
        return _core.LoggerFit(self.seen, parents.strong, candidates, fenced, self.log.has_amounts)

    def find_lasting_cause(self, found: Finding) -> Lasting | None:
        state, read = found.whole.state, self._rule_parents.all
        cause = _core.find_lasting_cause(self.seen, state, read, self.sorting.clocks)
        return Lasting(cause, self.log.inputs.present(sorted({*state, *read}))) if cause else None

    def may_reach_further(self, found: Finding) -> bool:
        """Whether to search further back, because the state holds the deepest lag tested."""
        inputs = self.log.inputs
        furthest = {n % inputs.width: inputs.lag(n) for n in sorted(found.whole.state)}
        deepest = (lag == self.depths[inputs.is_action(n)] for n, lag in furthest.items())
        can_go_on = self.search.max_lag is None and 2 * self.depths[1] <= MAX_LAG
        return can_go_on and not found.tables and any(deepest)

    def rows_are_subjects(self, found: Finding) -> bool:
        """Whether a log that names no episodes carries nothing over from one row to the next."""
        if not self.log.data.origins.undivided or self.log.has_subjects:
            return False
        if self.sorting.by_reward:
            return True
        inputs, in_order = self.log.inputs, self.sorting.features
        if inputs.deepest(found.whole.state) > self.max_lag:
            return False
        # Ignore dependence on earlier rows' values of a column that the rows are sorted by.
        paying = [link.feature for link in found.graph.reward]
        present = inputs.present(paying)
        earlier = set(paying) - set(present)
        for feature in set(present) - set(in_order):
            earlier |= {link.feature for link in found.graph.dynamics[feature]}
        if {number % inputs.width for number in earlier} - set(in_order):
            return False
        return self.sorting.by_action or not _core.action_sways_next(
            self.seen, present, in_order, self.sorting.clocks, self.search.threads
        )

    @cached_property
    def _rule_parents(self) -> _core.RuleParents:
        return self._terms.rule_parents(self.max_lag)

    def _allows(self, lags: list[int]) -> bool:
        return any(self.log.inputs.lag(number) <= self.max_lag for number in lags)

    def _by_terms(self) -> Finding:
        found = uncapped = self._terms.state(MAX_LAG, self.search.max_order)
        if self.log.inputs.deepest(uncapped.structure.state) > self.max_lag:
            found = self._terms.state(self.max_lag, self.search.max_order)
        return Finding(found.graph, found.structure, uncapped.structure, found.echoes)

    def _by_tables(self, share: float) -> tuple[Tables, list[int]]:
        order, seed, jobs = self.search.max_order, self.search.seed, self.search.threads
        return search_tables(self.log.data, self.seen, self.depths, share, order, seed, jobs)


def searched(log: CheckedLog, search: Search) -> tuple[Searcher, Finding]:
    """Finds the state. Retries on finding independent rows, deeper lags or a hidden confounder."""
    searcher = Searcher(log, search)
    found = searcher.find_state()
    if searcher.rows_are_subjects(found):
        data = log.data
        endings, following = np.full_like(data.endings, NEXT_UNKNOWN), np.full_like(data.rows, -1)
        data = replace(data, endings=endings, following=following)
        return searched(replace(log, data=data, has_subjects=True), search)
    while searcher.may_reach_further(found):
        searcher = Searcher(log, search, 2 * searcher.reach)
        found = searcher.find_state()
    lasting = searcher.find_lasting_cause(found)
    return _net_of(lasting, log, search, searcher.reach) if lasting else (searcher, found)


def _net_of(
    lasting: Lasting, log: CheckedLog, search: Search, reach: int
) -> tuple[Searcher, Finding]:
    """Repeats the state search with each episode's fixed effect subtracted from its rewards.

    The lags found so far may only be proxies for the cause, so the effects are first fitted without
    lags. A true late effect then leaks into them, so they are fitted again with the lags that show.
    """
    searcher = Searcher(log, search, reach, lasting)
    found = searcher.find_state()
    paying = (link.feature for link in found.graph.reward)
    if lags := [n for n in paying if 0 < log.inputs.lag(n) <= searcher.depths[1]]:
        lasting = replace(lasting, inputs=sorted([*lasting.inputs, *lags]))
        searcher = Searcher(log, search, reach, lasting)
        found = searcher.find_state()
    return searcher, found
