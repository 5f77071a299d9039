"""Whether to use a log's policy, in words, with what that rests on."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsee import _core
from fsee._phrases import counted, listed
from fsee._report.policy_rules import PolicyRule, rule_lines
from fsee._saved import saved_as

Verdict = Literal["better", "worse", "unclear"]

_MAX_LISTED = 6
_DOUBTS = {
    "unordered": "The rows are not known to be in the order of their episodes, so the log has no "
    "returns to compare with. Build it from rows in that order, or give their episode and time.",
    "few_episodes": "The log is too short to tell, with {episodes} to hold out.",
    "fixed_rule": "The log has no overlap: its actions all but always follow one rule, so it "
    "cannot show what others would do. Log some random actions, a few in a hundred.",
    "unsupported": "The log has too little overlap: in about {unsupported:.0%} of its steps, the "
    "policy takes an action that the log did not try there.",
    "unstable": "The policy leads too far from the logged states for its return to be estimated.",
    "unfit": "The states recur, but their returns do not follow their numbers smoothly, and they "
    "are too many to judge one by one.",
}
_ADVICE = {
    "better": "Try it on a small share first, since it has never been run.",
    "worse": "Keep the logging policy.",
    "unclear": "Keep the logging policy, or log more episodes or more random actions.",
}


@saved_as("Gain")
@dataclass(frozen=True)
class Gain:
    """The policy's return an episode less the logging policy's, and its rough 95% interval."""

    estimate: float
    low: float
    high: float


@saved_as("Judgement")
@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    gain: Gain | None
    logged_return: float | None
    reasons: tuple[str, ...]
    """The verdict in words, and then what it assumes."""
    rules: tuple[PolicyRule, ...] = ()
    reads_step: bool = False
    """Whether the policy often acts otherwise than it would at an episode's first step."""

    @property
    def lines(self) -> list[str]:
        return [*self.reasons, *rule_lines(self.rules)]


def judge(
    found: _core.Verdict,
    sample: _core.Trajectories,
    rule_parents: list[str],
    has_propensities: bool,
) -> Judgement:
    logged = sample.logged_return if sample.ordered else None
    if found.doubt:
        episodes = counted(sample.episodes, "piece" if sample.piece else "episode")
        why = _DOUBTS[found.doubt].format(episodes=episodes, unsupported=found.unsupported)
        advice = "Nothing shows that the policy is better than the one that made the log."
        assumed = _assumption(rule_parents, has_propensities)
        return Judgement("unclear", None, logged, (f"Verdict: unclear. {why}", advice, assumed))
    ends = found.gain + found.margin * np.array([0, -1, 1])
    gain = Gain(*ends.clip(*found.possible).tolist())
    verdict: Verdict = "better" if gain.low > 0 else "worse" if gain.high < 0 else "unclear"
    estimate, interval, base = figures(gain, sample.logged_return)
    reasons = (
        f"Verdict: {verdict}. The policy's gain over the logging policy is {estimate} an episode "
        f"(approximate 95% interval {interval}), on a logged return of {base}.",
        _ADVICE[verdict],
        _assumption(rule_parents, has_propensities),
        *_method(found, sample),
    )
    return Judgement(verdict, gain, logged, reasons)


def figures(gain: Gain, logged_return: float) -> tuple[str, str, str]:
    """The gain, its interval and the logged return, with the digits that the interval supports."""
    digits = 1 - math.floor(math.log10((gain.high - gain.low) / 2 or 1))
    form = f",.{max(digits, 0)}f" if -9 < digits < 7 else ".3g"
    interval = f"{gain.low:+{form}} to {gain.high:+{form}}"
    return f"{gain.estimate:+{form}}", interval, f"{logged_return:{form}}"


def _assumption(rule_parents: list[str], has_propensities: bool) -> str:
    if has_propensities:
        return (
            "This assumes that the propensities are the chances with which the actions were really "
            "drawn, and that the future will be like the log."
        )
    read = (
        f"The actions were seen to follow {listed(rule_parents, _MAX_LISTED)}."
        if rule_parents
        else "No column explains the actions, so the verdict holds only if they were random."
    )
    return (
        "This assumes that nothing outside the log swayed both the actions and their results, "
        f"which no log can show, and that the future will be like the log. {read}"
    )


def _method(found: _core.Verdict, sample: _core.Trajectories) -> Iterator[str]:
    if sample.piece:
        yield (
            f"The log has {counted(sample.logged_episodes, 'long episode')}, so the gain is summed "
            f"over pieces of up to {sample.piece:,} steps. Slower effects are not counted."
        )
    elif not sample.horizon:
        yield f"Returns are compared over at most {found.steps:,} steps, the longest episode."
    if len(sample.early_cuts) > 1:
        yield "The gain is for episodes that are cut short as the log's were, whatever is done."
