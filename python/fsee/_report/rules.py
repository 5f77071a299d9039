"""Converts a Tsetlin machine's clauses to readable rules, and explains single predictions."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from fsee import _core
from fsee._phrases import first_lines, printable
from fsee._report.conditions import code_count, condition_text
from fsee._saved import saved_as
from fsee._tables.tsetlin import TsetlinModel, scores

_MAX_SHOWN = 10


@saved_as("Rule")
@dataclass(frozen=True)
class Rule:
    """Where all its conditions hold, a rule adds `weight` points to the score of class `label`.

    In regression `label` is None, and a rule is right on a row if its weight has the sign of the
    row's target minus the mean.
    """

    conditions: tuple[str, ...]
    features: tuple[str, ...]
    """The column that each condition tests."""
    label: Any
    weight: int
    """Negative for a rule that votes against `label`."""
    precision: float
    """The share of the covered training rows on which the rule is right; 0 if it covers none."""
    coverage: float
    """The share of the training rows on which the conditions hold."""

    def __str__(self) -> str:
        return printable(" and ".join(self.conditions) or "always")


@saved_as("Decision")
@dataclass(frozen=True)
class Decision:
    """One prediction, with the rules that held, heaviest first. Their weights give `class_sums`.

    A class's base points appear as a rule with no conditions.
    """

    label: Any
    class_sums: dict[Any, int]
    rules: tuple[Rule, ...]

    def __str__(self) -> str:
        if None in self.class_sums:
            head = f"Predicted {self.label:.12g} ({self.class_sums[None]:+,d} points)"
            votes = [f"{rule.weight:+,d}: {rule}" for rule in self.rules]
        else:
            sums = ", ".join(f"{label}: {total:+d}" for label, total in self.class_sums.items())
            head = f"Predicted {self.label} ({sums})"
            votes = [
                f"{abs(rule.weight)} {'for' if rule.weight > 0 else 'against'} {rule.label}: {rule}"
                for rule in self.rules
            ]
        lines = first_lines(votes, _MAX_SHOWN, "lighter rules")
        return "\n  ".join(map(printable, [head, *lines]))


def read_rules(model: TsetlinModel, holding_on: _core.Samples | None = None) -> list[Rule]:
    """The model's rules, heaviest first; with `holding_on`, only those true of that one row."""
    clauses, bits, columns = model.clauses(), model.layout, model.schema.columns
    shares = model.shares()
    wanted = np.ones(len(shares), bool) if holding_on is None else clauses.holds(holding_on)
    merged = clauses.rules(bits.columns, bits.lows, bits.highs, [*map(code_count, columns)], wanted)
    text = cache(lambda index, ranges: condition_text(columns[index], ranges))
    rules, labels = [], model.classes.tolist()
    for class_index, weight, clause, conditions in merged:
        coverage, of_class = shares[clause].tolist()
        precision = 1 - of_class if weight < 0 and coverage else of_class
        texts = tuple(text(index, tuple(ranges)) for index, ranges in conditions)
        features = tuple(columns[index].name for index, _ in conditions)
        rules.append(Rule(texts, features, labels[class_index], weight, precision, coverage))
    return rules


def decide(model: TsetlinModel, row: _core.Samples) -> Decision:
    labels, rules = model.classes.tolist(), read_rules(model, row)
    base = list(map(int, model.base))
    for label, points, rate in zip(labels, base, model.rates.tolist(), strict=True):
        if points:
            rules.append(Rule((), (), label, points, rate if points > 0 else 1 - rate, 1.0))
    rules.sort(key=lambda rule: -abs(rule.weight))
    if labels == [None]:
        total = sum(rule.weight for rule in rules)
        return Decision(scores(model.scorecard(), row).item(), {None: total}, tuple(rules))
    sums = dict(zip(labels, model.class_sums(row)[0].tolist(), strict=True))
    return Decision(max(sums, key=sums.__getitem__), sums, tuple(rules))
