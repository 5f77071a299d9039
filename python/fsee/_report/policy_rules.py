"""A few rules that say roughly what a log's policy does."""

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
from fsee._saved import saved_as

_MOST_RULES, _MOST_DIGITS, _AMOUNT_RANGES = 8, 15, 4


@saved_as("PolicyRule")
class PolicyRule(NamedTuple):
    """`share` is of the logged steps, and `agreement` of those where the conditions hold."""

    conditions: str
    action: str
    share: float
    agreement: float


def policy_rules(
    columns: Mapping[Column, Numbers], chosen: Codes, actions: Sequence[Any]
) -> tuple[tuple[PolicyRule, ...], list[int]]:
    """From each column's values at some steps, and the policy's action at each.

    Also gives the places of the columns that the rules read, the most used first.
    """
    observed = [_core.Observed(_rounded_up(c, own), has_labels(c)) for c, own in columns.items()]
    read = [(column, bool(np.isnan(values).any())) for column, values in columns.items()]

    def rule(leaf: _core.Leaf) -> PolicyRule:
        by_column = defaultdict(list)
        for split in leaf.splits:
            by_column[split.column].append(split)
        conditions = " and ".join(_condition(*read[i], splits) for i, splits in by_column.items())
        share, agreement = leaf.rows / len(chosen), leaf.agreeing / leaf.rows
        return PolicyRule(conditions, str(actions[leaf.action]), share, agreement)

    leaves = _core.summarise(observed, chosen, _MOST_RULES)
    uses = Counter(split.column for leaf in leaves for split in leaf.splits)
    return tuple(map(rule, leaves)), [place for place, _ in uses.most_common()]


def amount_rules(
    columns: Mapping[Column, Numbers], chosen: Codes, amounts: Sequence[Any]
) -> tuple[tuple[PolicyRule, ...], list[int]]:
    """As `policy_rules`, with a few ranges of the chosen amounts for actions."""
    ends = np.unique(np.quantile(chosen, np.linspace(0, 1, _AMOUNT_RANGES + 1)[1:], method="lower"))
    ranges = np.searchsorted(ends, chosen)
    spans = ((chosen[ranges == place].min(), end) for place, end in enumerate(ends))
    names = [
        " to ".join(dict.fromkeys(amount_text(amounts[end]) for end in span)) for span in spans
    ]
    return policy_rules(columns, as_codes(ranges), names)


def amount_text(amount: Any) -> str:
    """To four digits, or to the unit."""
    number = float(np.ravel(amount)[0])
    return f"{number:,.0f}" if 1e3 <= abs(number) < 1e15 else f"{number:.4g}"


def _rounded_up(column: Column, values: Numbers) -> Numbers:
    """To about two digits of their spread, so that a rule's edge is short and still exact."""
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
    for conditions, action, share, agreement in rules:
        yield (
            f"It takes action {action}{f' where {conditions}' * bool(conditions)} "
            f"({percent(share)} of steps; agrees in {percent(agreement)})."
        )
    if rules:
        yield agreement_line(rules)


def percent(share: float) -> str:
    """Never 0% or 100% by rounding."""
    return f"{share:.0%}" if 0.01 <= share <= 0.99 or round(share, 9) == 1 else f"{share:.2%}"


def _condition(column: Column, has_gaps: bool, splits: list[_core.Split]) -> str:
    name = column.name
    if has_labels(column):
        codes = [int(split.value) for split in splits if split.holds]
        barred = [int(split.value) for split in splits]
        codes = codes or [code for code in range(column.arity) if code not in barred]
        signs = ("=", "in") if len(codes) <= len(barred) else ("!=", "not in")
        labels = [column.labels[code] for code in min(codes, barred, key=len)]
        return (
            f"{name} {signs[1]} {{{', '.join(labels)}}}"
            if labels[1:]
            else f"{name} {signs[0]} {labels[0]}"
        )
    gaps = [split for split in splits if math.isnan(split.value)]
    if gaps and (gaps[0].holds or len(splits) == 1):
        return f"{name} is {'not ' * (not gaps[0].holds)}missing"
    # Later splits lie within earlier ones.
    sides = {split.holds: split for split in splits if split not in gaps}
    high, low = (sides.get(side) for side in (True, False))
    if column.kind == "boolean":
        text = f"{name} = {column.labels[high is None]}"
    elif low and high and low.above == high.value and not column.binned:
        text = f"{name} = {_spelt(column, high.value)}"
    elif low and high:
        text = f"{_spelt(column, low.value)} < {name} <= {_spelt(column, high.value)}"
    else:
        text = f"{name} {'<=' if high else '>'} {_spelt(column, sides[bool(high)].value)}"
    return f"({text} or {name} is missing)" if has_gaps and not (high or gaps) else text


def _spelt(column: Column, value: float) -> str:
    if column.content == "text":
        return column.labels[int(value)]
    return label(plain(value), column.content)
