"""Words the off-policy evaluation of a policy: its gain, the advice, and the assumptions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fsee import _core
from fsee._logs.encoded import EncodedLog
from fsee._logs.planning import Trial
from fsee._phrases import counted, listed
from fsee._report.policy_rules import PolicyRule, percent, rule_lines
from fsee._saved import saved_as

Verdict = Literal["better", "worse", "unclear"]

_MAX_LISTED = 6
_DOUBTS = {
    "unordered": "The rows are not known to be in the order of their episodes, so the log has no "
    "returns to compare with. Build it from rows in that order, or give their episode and time.",
    "few_episodes": "The log is too short to tell, with {episodes} to hold out.",
    "fixed_rule": "The log has no overlap: its actions all but always follow one rule, so it "
    "cannot show what others would do. Log some random actions, a few in a hundred.",
    "fixed_by_time": "The log has no overlap in time: it took one action in each period, so their "
    "effects cannot be told from drift. Log the actions side by side.",
    "unsupported": "The log has too little overlap: in about {unsupported:.0%} of its steps, the "
    "policy takes an action that the log did not try there.",
    "uncovered": "The log has too little overlap: the policy would often lead to values of "
    "{columns} at which the log does not show its action, so its return is unknown.",
    "unstable": "The policy leads too far from the logged states, or rests on too few logged "
    "steps, for its return to be estimated.",
    "unfit": "The states recur, but their returns do not follow their numbers smoothly, and they "
    "are too many to judge one by one.",
    "lasting_cause": "Something outside the log sways the actions and the rewards of whole "
    "episodes. It may also sway how their states move or when they end, which cannot be told from "
    "the actions' effects. Log that cause, or the actions' propensities.",
}
_ADVICE = {
    "better": "Try it on a small share first, since an estimate is no trial.",
    "worse": "Keep the logging policy.",
    "unclear": "Keep the logging policy, or log more episodes or more random actions.",
}
_FOLLOWS = (
    "So that policy is set aside. What is handed out only imitates the logging policy, by taking "
    "its likeliest action, and any rules below describe that imitation."
)
_STRAYS = (
    "In a few of its steps, the policy would lead to values of {columns} at which the log does not "
    "show its action. The estimate assumes that nothing new happens there."
)
_UNPROVEN = "What is handed out is the new policy all the same, in case you want to try it."


@saved_as("Gain")
@dataclass(frozen=True)
class Gain:
    """The difference in return per episode between two policies, with a rough 95% interval."""

    estimate: float
    low: float
    high: float


@saved_as("ConstantAction")
@dataclass(frozen=True)
class ConstantAction:
    """The best single action to take in every state, as an A/B test would choose it."""

    action: Any
    gain: Gain
    """This action's gain over the logging policy."""
    lead: Gain | None
    """The evaluated policy's gain over this action; None if the log cannot estimate it."""


@saved_as("Judgement")
@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    gain: Gain | None
    logged_return: float | None
    reasons: tuple[str, ...]
    """Sentences giving the verdict, and then its assumptions."""
    best_constant: ConstantAction | None = None
    rules: tuple[PolicyRule, ...] = ()
    reads_step: bool = False
    """Whether the policy depends on the time step within the episode, and so must be told it."""

    @property
    def lines(self) -> list[str]:
        return [*self.reasons, *rule_lines(self.rules)]


class Judged:
    """The properties that the results of `select_state` and `evaluate_policy` share."""

    _judgement: Judgement

    @property
    def verdict(self) -> Verdict:
        """Whether the policy is "better" or "worse" than the logging policy, or "unclear"."""
        return self._judgement.verdict

    @property
    def gain(self) -> Gain | None:
        """The policy's return per episode minus the logging policy's; None if it is unknown."""
        return self._judgement.gain

    @property
    def logged_return(self) -> float | None:
        """The mean return of the log's episodes; None if the order of its rows is unknown."""
        return self._judgement.logged_return

    @property
    def best_constant(self) -> ConstantAction | None:
        """The best constant `action`, its `gain`, and the evaluated policy's `lead` over it."""
        return self._judgement.best_constant


def judge(
    trial: Trial, data: EncodedLog, logger_reads: list[str], planned: bool, follows_logger: bool
) -> Judgement:
    found, sample = trial.verdict, trial.seen.trajectories
    logged = sample.logged_return if sample.ordered else None
    constant = _constant(trial.constant, data) if trial.constant else None
    rest = [_FOLLOWS] if follows_logger else []
    if constant:
        rest.append(_constant_line(constant))
    rest += [_assumption(logger_reads, bool(len(data.propensities))), *_drift(trial.drift, sample)]
    columns = listed([data.schema.names[f] for f in found.uncovered], _MAX_LISTED)
    if found.doubt:
        episodes = counted(sample.episodes, "piece" if sample.piece else "episode")
        why = _DOUBTS[found.doubt].format(
            episodes=episodes, unsupported=found.unsupported, columns=columns
        )
        advice = "Nothing shows that the policy is better than the one that made the log."
        reasons = f"Verdict: unclear. {why}", advice, *rest
        return Judgement("unclear", None, logged, reasons, constant)
    gain = _gain(found)
    verdict: Verdict = "better" if gain.low > 0 else "worse" if gain.high < 0 else "unclear"
    estimate, interval, base = figures(gain, sample.logged_return)
    reasons = (
        f"Verdict: {verdict}. The policy's gain over the logging policy is {estimate} an episode "
        f"(approximate 95% interval {interval}), on a logged return of {base}.",
        _ADVICE[verdict],
        *([_STRAYS.format(columns=columns)] if found.uncovered else []),
        *([_UNPROVEN] if planned and verdict == "unclear" and not follows_logger else []),
        *rest,
        *_method(found, sample, planned),
    )
    return Judgement(verdict, gain, logged, reasons, constant)


def figures(gain: Gain, logged_return: float = 0) -> tuple[str, str, str]:
    """The gain, its interval and the logged return as text, rounded by the interval's width."""
    digits = 1 - math.floor(math.log10((gain.high - gain.low) / 2 or 1))
    form = f",.{max(digits, 0)}f" if -9 < digits < 7 else ".3g"
    interval = f"{gain.low:+{form}} to {gain.high:+{form}}"
    return f"{gain.estimate:+{form}}", interval, f"{logged_return:{form}}"


def _gain(found: _core.Verdict) -> Gain:
    ends = found.gain + np.array([0, -found.margin - found.novel_loss, found.margin])
    return Gain(*ends.clip(*found.possible).tolist())


def _constant(found: _core.ConstantAction, data: EncodedLog) -> ConstantAction:
    lead, margin = found.lead, found.lead_margin
    leads = None if math.isnan(lead) else Gain(lead, lead - margin, lead + margin)
    return ConstantAction(data.action_labels[found.action], _gain(found.verdict), leads)


def _constant_line(constant: ConstantAction) -> str:
    estimate, interval, _ = figures(constant.gain)
    text = (
        f"The best constant action that the log can judge is {constant.action}, with a gain of "
        f"{estimate} ({interval})."
    )
    if constant.lead is None:
        return text
    if constant.lead.low == constant.lead.high:
        return f"{text} The policy is that action."
    estimate, interval, _ = figures(constant.lead)
    return f"{text} The policy's lead over it is {estimate} ({interval})."


def _assumption(logger_reads: list[str], has_propensities: bool) -> str:
    if has_propensities:
        return (
            "This assumes that the propensities are the chances with which the actions were really "
            "drawn, and that the future will be like the log."
        )
    read = (
        f"The actions were seen to follow {listed(logger_reads, _MAX_LISTED)}."
        if logger_reads
        else "No column explains the actions, so the verdict holds only if they were random."
    )
    return (
        "This assumes that nothing outside the log swayed both the actions and their results, and "
        "that every column was known before the action, which no log can show without "
        f"propensities; and that the future will be like the log. {read}"
    )


def _drift(drift: _core.Drift, sample: _core.Trajectories) -> Iterator[str]:
    changing = {"actions": drift.in_actions, "rewards": drift.in_rewards}
    if what := " and the ".join(name for name, changes in changing.items() if changes):
        clock = "over time" if sample.dated else "along the log"
        yield f"The {what} change {clock}, so actions are compared within like periods."


def _method(found: _core.Verdict, sample: _core.Trajectories, planned: bool) -> Iterator[str]:
    if not planned and found.unsupported > 0:
        yield (
            f"In {percent(found.unsupported)} of its steps the policy takes an action that the log "
            "did not try there. The interval allows for any of the logged rewards at those."
        )
    if sample.piece:
        yield (
            f"The log has {counted(sample.logged_episodes, 'long episode')}, so pieces of up to "
            f"{sample.piece:,} steps were held out."
        )
    if found.steps < sample.longest:
        yield f"Each action's effects were followed for {found.steps:,} steps."
    elif not sample.horizon:
        yield f"Returns are compared over at most {found.steps:,} steps, the longest episode."
    if len(sample.early_cuts) > 1:
        yield "The gain is for episodes that are cut short as the log's were, whatever is done."
