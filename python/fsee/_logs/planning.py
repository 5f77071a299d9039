"""Plans a policy on a log's state, and estimates the gain of that policy or of a user's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._logs.actions import MISSING, Places
from fsee._logs.checks import CheckedLog
from fsee._logs.inputs import Numbers
from fsee._logs.policy import Decider, Policy
from fsee._logs.search import Finding, Lasting, Search, Searcher

_FEWEST_STEPS, _MOST_STEPS = 20_000, 150_000
_MOST_CELLS = 60_000_000
"""Caps sampled steps x actions, and sampled steps x episode length. Each takes about 6 bytes."""
_MOST_STAGES = 400
_MOST_ROLLED_OUT = 8_000
"""The sample size for judging a policy that runs rollouts at every step."""
_CLEAR_LEAD = 0.25
"""A fitted policy replaces the tabular one if it leads by this share of its margin of error."""
_TAIL_SHARES = 0, 0.03
"""The shares of a column's ends that are fenced in turn; 0 fences only its outliers. A counter can
stop short of those, but a noisy column needs room to turn back."""
_DESCRIBED_STEPS = 4000


@dataclass(frozen=True)
class Findings:
    """What planning and reports need from a log's search, so that its sample can be freed."""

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
    """A policy's estimated gain, and the sample of steps on which it was estimated."""

    verdict: _core.Verdict
    constant: _core.ConstantAction | None
    drift: _core.Drift
    seen: _core.Observations


@dataclass(frozen=True)
class PolicySample:
    """A policy's inputs and `chosen` actions at some `steps` of the evaluation sample."""

    steps: NDArray[np.intp]
    values: dict[int, Numbers]
    chosen: Codes


def plan(known: Findings, discount: float) -> tuple[Decider, Trial]:
    """Plans and evaluates a policy. May imitate the logging policy if the plan is not promising."""
    tables = known.found.tables
    rolls_out = tables and not _core.plans_exactly(tables.narrow_log, tables.narrow)
    most_steps = _MOST_ROLLED_OUT if rolls_out else _MOST_STEPS
    evaluation, seen = _evaluation(known, None, discount, most_steps)
    plans = [_plan_within([], known, evaluation, seen, discount)]
    # While the last plan drives columns past their logged range, replan to turn back in the tails.
    for share in _TAIL_SHARES:
        strayed = sorted({column for _, verdict in plans for column in verdict.uncovered})
        tails = _core.tail_fences(seen, strayed, share, known.logger.has_habit)
        if tails and plans[-1][1].uncovered:
            plans.append(_plan_within(tails, known, evaluation, seen, discount))
    decider, verdict = max(reversed(plans), key=lambda plan: _standing(plan[1]))
    constant = evaluation.best_constant(verdict) if seen.trajectories.horizon == 1 else None
    is_worse = not verdict.doubt and verdict.gain < -verdict.margin
    if not verdict.is_promising and (known.logger.has_habit or is_worse):
        decider = Decider(None, known.logger.logger)
    return decider, Trial(verdict, constant, evaluation.drift, seen)


def _standing(verdict: _core.Verdict) -> tuple[bool, bool, float]:
    """Ranks plans. A gain outside the log is extrapolated, so one that keeps inside comes first."""
    low = verdict.gain - verdict.margin if verdict.is_promising else 0
    return verdict.is_promising, not verdict.uncovered, low


def _plan_within(
    tails: list[_core.Fence],
    known: Findings,
    evaluation: _core.OffPolicyEvaluation,
    seen: _core.Observations,
    discount: float,
) -> tuple[Decider, _core.Verdict]:
    """Plans among the actions that the log tried and that the fences `tails` allow."""
    tables, logger = known.found.tables, known.logger.logger.with_fences(tails)
    sample, guard = seen.trajectories, logger.guard()
    remembers = bool(known.log.inputs.deepest([*known.found.structure.state, *guard.inputs]))
    policy: Policy | _core.FittedPolicy
    if tables:
        data, seed = known.log.data, known.search.seed
        log, network = tables.narrow_log, tables.narrow
        planner, verdict = evaluation.plan_on_tables(log, network, remembers, tails, seed)
        policy = Policy(
            log=log,
            network=network,
            planner=planner,
            arities=[data.schema.arities[feature] for feature in known.found.structure.state],
            actions=len(data.action_labels),
            discount=discount,
            seed=seed,
        )
        # Tabular planning ignores drift over time, propensities and a distinct last-step reward.
        doubted = evaluation.drift.in_actions or len(data.propensities) or sample.last_pays_apart
        if doubted or verdict.gain <= verdict.margin:
            fitted, other = _fitted(known, evaluation, guard, remembers, tails)
            if other.is_promising and (
                not verdict.is_promising or other.gain > verdict.gain + _CLEAR_LEAD * other.margin
            ):
                policy, verdict = fitted, other
    else:
        policy, verdict = _fitted(known, evaluation, guard, remembers, tails)
    return Decider(policy, guard), verdict


def sample_policy(known: Findings, decider: Decider, seen: _core.Observations) -> PolicySample:
    """Runs the policy on random steps, late enough in their episodes for all its lags to exist."""
    inputs, state = known.log.inputs, known.found.structure.state
    read, times = decider.inputs(state), seen.trajectories.time[: seen.trajectories.steps]
    steps = np.flatnonzero(times >= min(inputs.deepest(read), times.max()))
    steps = np.random.default_rng(0).permutation(steps)[:_DESCRIBED_STEPS]
    values = {number: seen.read(number).values[steps] for number in read}
    return PolicySample(steps, values, decider.choose(inputs, state, values, times[steps]))


def judge(
    known: Findings, actions: Places, sketch: _core.PolicySketch, discount: float
) -> tuple[Trial, Places]:
    """Evaluates `actions`, one per logged step. Also returns the action in each sampled state."""
    evaluation, seen = _evaluation(known, sketch, discount, _MOST_STEPS)
    sample, following = seen.trajectories, known.log.data.following
    taken, led_from = np.split(sample.source, [sample.steps])
    later = following[led_from] if len(following) else np.full_like(led_from, -1)
    chosen = np.concatenate([actions[taken], np.where(later < 0, MISSING, actions[later])])
    verdict = evaluation.judge(seen, chosen.astype(np.int32), sketch)
    return Trial(verdict, evaluation.best_constant(verdict), evaluation.drift, seen), chosen


def _evaluation(
    known: Findings, sketch: _core.PolicySketch | None, discount: float, most_steps: int
) -> tuple[_core.OffPolicyEvaluation, _core.Observations]:
    log, found, logger = known.log, known.found, known.logger.logger
    width = max(logger.choices, min(known.longest_episode, _MOST_STAGES))
    steps = min(max(_MOST_CELLS // width, _FEWEST_STEPS), most_steps)
    read = sorted({*found.structure.state, *logger.inputs, *(sketch.inputs if sketch else [])})
    columns = len(log.data.schema.columns)
    tracked = range(columns if columns <= _core.MOST_REPLAYED else 0)
    cause, netted = (known.lasting.cause, known.lasting.inputs) if known.lasting else (None, [])
    observed = [*read, *found.whole.state, *tracked, *netted]
    seen = log.inputs.observe(log.data, observed, steps, known.search.seed)
    if cause:
        _core.remove_episode_effects(seen, sorted({*found.whole.state, *netted}))
    evaluation = _core.OffPolicyEvaluation(
        seen,
        known.logger,
        found.whole,
        read,
        sketch,
        known.clocks,
        cause,
        discount,
        known.search.threads,
    )
    return evaluation, seen


def _fitted(
    known: Findings,
    evaluation: _core.OffPolicyEvaluation,
    guard: _core.Logger,
    remembers: bool,
    tails: list[_core.Fence],
) -> tuple[_core.FittedPolicy, _core.Verdict]:
    # Adjust for the logging policy's inputs too, since they confound the actions' effects.
    structure, logger = known.found.structure, known.logger.logger
    also = {*known.log.inputs.present(logger.inputs), *guard.inputs}
    return evaluation.plan_fitted(structure, sorted({*structure.state, *also}), remembers, tails)
