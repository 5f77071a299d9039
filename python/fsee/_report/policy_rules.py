"""Summarises a policy learned from a log as a few rules: the leaves of a small decision tree."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fsee import _core
from fsee._encode.codes import Codes, as_codes
from fsee._encode.column import Column
from fsee._logs.inputs import Numbers, has_labels
from fsee._read.cells import label, plain
from fsee._report import conditions
from fsee._saved import saved_as

_MOST_RULES, _MOST_DIGITS, _AMOUNT_RANGES = 8, 15, 4


@saved_as("PolicyRule")
class PolicyRule(NamedTuple):
    """A rule that holds in a `share` of steps, and matches the policy in `agreement` of them."""

    conditions: str
    action: str
    share: float
    agreement: float


def policy_rules(
    columns: Mapping[Column, Numbers], chosen: Codes, actions: Sequence[Any]
) -> tuple[tuple[PolicyRule, ...], list[int]]:
    """Rules that predict the `chosen` action from the columns' values at the same steps.

    Also gives the indices of the columns that the rules read, the most used first.
    """
    observed = [_core.Observed(_rounded_up(c, v), has_labels(c)) for c, v in columns.items()]
    read = [(column, bool(np.isnan(values).any())) for column, values in columns.items()]

    def rule(leaf: _core.Leaf) -> PolicyRule:
        by_column = defaultdict(list)
        for split in leaf.splits:
            by_column[split.column].append(split)
        where = " and ".join(_condition(*read[i], splits) for i, splits in by_column.items())
        share, agreement = leaf.rows / len(chosen), leaf.agreeing / leaf.rows
        return PolicyRule(where, str(actions[leaf.action]), share, agreement)

    leaves = _core.summarise(observed, chosen, _MOST_RULES)
    uses = Counter(split.column for leaf in leaves for split in leaf.splits)
    return tuple(map(rule, leaves)), [place for place, _ in uses.most_common()]


def amount_rules(
    columns: Mapping[Column, Numbers], chosen: Codes, amounts: Sequence[Any]
) -> tuple[tuple[PolicyRule, ...], list[int]]:
    """Rules that predict a continuous action's range, after cutting it at its quartiles."""
    ends = np.unique(np.quantile(chosen, np.linspace(0, 1, _AMOUNT_RANGES + 1)[1:], method="lower"))
    ranges = np.searchsorted(ends, chosen)
    spans = ((chosen[ranges == place].min(), end) for place, end in enumerate(ends))
    names = [
        " to ".join(dict.fromkeys(amount_text(amounts[end]) for end in span)) for span in spans
    ]
    return policy_rules(columns, as_codes(ranges), names)


def amount_text(amount: Any) -> str:
    """A continuous action's value to four significant digits, or as a whole number from 1,000."""
    number = float(np.ravel(amount)[0])
    return f"{number:,.0f}" if 1e3 <= abs(number) < 1e15 else f"{number:.4g}"


def _rounded_up(column: Column, values: Numbers) -> Numbers:
    """Rounds values up to two digits of the column's spread, so that tree thresholds are short."""
    if not column.binned or not (spread := column.edges[-1] - column.edges[0]):
        return values
    digits = -math.floor(math.log10(spread / 10))
    if abs(digits) > _MOST_DIGITS:
        return values
    nearest = values.round(digits)
    return np.where(nearest < values, nearest + 10.0**-digits, nearest).round(digits)


def agreement_line(rules: Sequence[PolicyRule]) -> str:
    agreement = sum(rule.share * rule.agreement for rule in rules)
    these = "This rule agrees" if len(rules) == 1 else f"These {len(rules)} rules agree"
    return (
        f"{these} with the policy in {percent(agreement)} of logged states. The verdict is on the "
        "policy itself."
    )


def rule_lines(rules: Sequence[PolicyRule]) -> Iterator[str]:
    for where, action, share, agreement in rules:
        what = f"{action} where {where}" if where else action
        yield f"It takes action {what} ({percent(share)} of steps; agrees in {percent(agreement)})."
    if rules:
        yield agreement_line(rules)


def percent(share: float) -> str:
    """A percentage, with two decimals where a whole number would round to 0% or 100%."""
    return f"{share:.0%}" if 0.01 <= share <= 0.99 or round(share, 9) == 1 else f"{share:.2%}"


def _condition(column: Column, has_gaps: bool, splits: list[_core.Split]) -> str:
    """One condition for all the splits on `column` along the path to a leaf."""
    if has_labels(column):
        tested = [int(split.value) for split in splits]
        allowed = [int(split.value) for split in splits if split.holds]
        allowed = allowed or [code for code in range(column.arity) if code not in tested]
        negated = len(allowed) > len(tested)  # prints the shorter of "in" and "not in"
        return conditions.labels_text(column, tested if negated else allowed, negated)
    gaps = [split for split in splits if math.isnan(split.value)]
    if gaps and (gaps[0].holds or len(splits) == 1):
        return conditions.missing_text(column, negated=not gaps[0].holds)
    # On the path to a leaf, the last upper bound and the last lower bound are the tightest.
    sides = {split.holds: split for split in splits if split not in gaps}
    high, low = sides.get(True), sides.get(False)
    if "boolean" in (column.kind, column.content):
        text = conditions.level_text(column, int(high is None))
    elif low and high and low.above == high.value and not column.binned:
        text = f"{column.name} = {_spelt(column, high.value)}"
    else:
        ends = (_spelt(column, split.value) if split else None for split in (low, high))
        text = conditions.range_text(column, *ends)
    return conditions.or_missing(column, text) if has_gaps and not (high or gaps) else text


def _spelt(column: Column, value: float) -> str:
    if column.content == "text":
        return column.labels[int(value)]
    return label(plain(value), column.content)
