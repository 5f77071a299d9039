"""The policy on a log's state, and the core's verdict on it or on any other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from fsee import _core
from fsee._encode.steps import Steps
from fsee._logs.actions import MISSING, Places
from fsee._logs.checks import CheckedLog
from fsee._logs.policy import Decider, Policy
from fsee._logs.search import Finding, Lasting, Search, Searcher
from fsee._logs.tables import Tables

_FEWEST_STEPS, _MOST_STEPS = 20_000, 150_000
_MOST_CELLS = 60_000_000
"""Of steps by choices, and of steps by stages. Each takes about 6 bytes."""
_MOST_STAGES = 400
_MOST_ROLLED_OUT = 8_000
"""The steps on which a policy is judged if it samples at each one."""
_CLEAR_LEAD = 0.25
"""Of its margin, by which a fitted policy must lead that on a discrete state's tables."""


@dataclass(frozen=True)
class Findings:
    """All that outlives a log's search."""

    log: CheckedLog
    search: Search
    found: Finding
    logger: _core.LoggerFit
    clocks: list[int]
    lasting: Lasting | None
    searched_steps: int
    longest_episode: int

    @classmethod
    def of(cls, searcher: Searcher, found: Finding) -> Self:
        return cls(
            log=searcher.log,
            search=searcher.search,
            found=found,
            logger=searcher.fit_logger(found),
            clocks=searcher.sorting.clocks,
            lasting=searcher.lasting,
            searched_steps=searcher.seen.trajectories.steps,
            longest_episode=searcher.seen.trajectories.longest,
        )


@dataclass(frozen=True)
class Trial:
    """A verdict, and the steps that it was reached on."""

    verdict: _core.Verdict
    constant: _core.ConstantAction | None
    drift: _core.Drift
    seen: _core.Observations


def plan(known: Findings, discount: float) -> tuple[Decider, Trial]:
    tables, logger = known.found.tables, known.logger.logger
    rolls_out = tables and not _core.plans_exactly(tables.narrow_log, tables.narrow)
    study, seen = _study(known, [], discount, _MOST_ROLLED_OUT if rolls_out else _MOST_STEPS)
    sample, guard = seen.trajectories, logger.guard()
    remembers = bool(known.log.inputs.deepest([*known.found.structure.state, *guard.inputs]))
    policy: Policy | _core.FittedPolicy
    if tables:
        policy, verdict = _on_tables(known, tables, study, remembers, discount)
        # Tables take every step alike, and know nothing of time or of propensities.
        doubted = (
            study.drift.in_actions or len(known.log.data.propensities) or sample.last_pays_apart
        )
        if doubted or verdict.gain <= verdict.margin:
            fitted, other = _fitted(known, study, guard, remembers)
            if other.is_promising and (
                not verdict.is_promising or other.gain > verdict.gain + _CLEAR_LEAD * other.margin
            ):
                policy, verdict = fitted, other
    else:
        policy, verdict = _fitted(known, study, guard, remembers)
    constant = study.best_constant(verdict) if sample.horizon == 1 else None
    trial = Trial(verdict, constant, study.drift, seen)
    is_worse = not verdict.doubt and verdict.gain < -verdict.margin
    if verdict.is_promising or not (known.logger.has_habit or is_worse):
        return Decider(policy, guard), trial
    return Decider(None, logger), trial


def judge(
    known: Findings, actions: Places, sketch: _core.PolicySketch, discount: float
) -> tuple[Trial, Places]:
    """`actions` has one for each of the log's steps. Also gives those at the trial's points."""
    study, seen = _study(known, sketch.inputs, discount, _MOST_STEPS)
    sample, following = seen.trajectories, known.log.data.following
    taken, led_from = np.split(sample.source, [sample.steps])
    later = following[led_from] if len(following) else np.full_like(led_from, -1)
    chosen = np.concatenate([actions[taken], np.where(later < 0, MISSING, actions[later])])
    verdict = study.judge(seen, chosen.astype(np.int32), sketch)
    return Trial(verdict, study.best_constant(verdict), study.drift, seen), chosen


def _study(
    known: Findings, also: Sequence[int], discount: float, most_steps: int
) -> tuple[_core.Study, _core.Observations]:
    log, found, logger = known.log, known.found, known.logger.logger
    width = max(logger.choices, min(known.longest_episode, _MOST_STAGES))
    steps = min(max(_MOST_CELLS // width, _FEWEST_STEPS), most_steps)
    read = sorted({*found.structure.state, *logger.inputs, *also})
    columns = len(log.data.schema.columns)
    tracked = range(columns if columns <= _core.MOST_REPLAYED else 0)
    cause, netted = (known.lasting.cause, known.lasting.inputs) if known.lasting else (None, [])
    observed = [*read, *found.whole.state, *tracked, *netted]
    seen = log.inputs.observe(log.data, observed, steps, known.search.seed)
    if cause:
        _core.remove_episode_effects(seen, sorted({*found.whole.state, *netted}))
    study = _core.Study(
        seen, known.logger, found.whole, read, known.clocks, cause, discount, known.search.threads
    )
    return study, seen


def _fitted(
    known: Findings, study: _core.Study, guard: _core.Logger, remembers: bool
) -> tuple[_core.FittedPolicy, _core.Verdict]:
    # Without what the logging policy read, its choices would pass for effects of the actions.
    structure, logger = known.found.structure, known.logger.logger
    also = {*known.log.inputs.present(logger.inputs), *guard.inputs}
    return study.plan_fitted(structure, sorted({*structure.state, *also}), remembers)


def _on_tables(
    known: Findings, tables: Tables, study: _core.Study, remembers: bool, discount: float
) -> tuple[Policy, _core.Verdict]:
    data, seed = known.log.data, known.search.seed
    planned, verdict = study.plan_on_tables(tables.narrow_log, tables.narrow, remembers, seed)
    policy = Policy(
        log=Steps(*tables.narrow_log.arrays()),
        network=tables.narrow,
        arities=[data.schema.arities[feature] for feature in known.found.structure.state],
        actions=len(data.action_labels),
        discount=discount,
        seed=seed,
        horizon=planned.horizon,
        q=planned.q,
        unknown_values=planned.unknown_values,
    )
    return policy, verdict
