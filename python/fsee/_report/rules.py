"""A machine's clauses as rules that a person can read."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from fsee import _core
from fsee._phrases import first_lines, printable
from fsee._report.conditions import code_count, condition_text
from fsee._saved import saved_as
from fsee._tables.tsetlin import TsetlinModel

_MAX_SHOWN = 10


@saved_as("Rule")
@dataclass(frozen=True)
class Rule:
    """Where all its conditions hold, a rule adds `weight` to the class sum of `label`."""

    conditions: tuple[str, ...]
    features: tuple[str, ...]
    """The column that each condition tests."""
    label: Any
    weight: int
    """Negative for a rule that votes against `label`."""
    precision: float
    """The share of the covered training rows on which the vote is right; 0 if there are none."""
    coverage: float
    """The share of the training rows on which the conditions hold."""

    def __str__(self) -> str:
        return printable(" and ".join(self.conditions))


@saved_as("Decision")
@dataclass(frozen=True)
class Decision:
    """One prediction, with the rules that held, heaviest first. They add up to `class_sums`."""

    label: Any
    class_sums: dict[Any, int]
    rules: tuple[Rule, ...]

    def __str__(self) -> str:
        sums = ", ".join(f"{label}: {total:+d}" for label, total in self.class_sums.items())
        votes = [
            f"{abs(rule.weight)} {'for' if rule.weight > 0 else 'against'} {rule.label}: {rule}"
            for rule in self.rules
        ]
        lines = first_lines(votes, _MAX_SHOWN, "lighter rules")
        return "\n  ".join(map(printable, [f"Predicted {self.label} ({sums})", *lines]))


def read_rules(model: TsetlinModel, holding_on: _core.Samples | None = None) -> list[Rule]:
    """The rules, heaviest first; all, or those that hold on the one row of `holding_on`."""
    machine, bits, columns, shares = (
        model.machine,
        model.layout,
        model.schema.columns,
        model.shares(),
    )
    wanted = np.ones(len(shares), bool) if holding_on is None else machine.holds(holding_on)
    merged = machine.rules(bits.columns, bits.lows, bits.highs, [*map(code_count, columns)], wanted)
    text = cache(lambda index, ranges: condition_text(columns[index], ranges))
    rules, labels = [], model.classes.tolist()
    for own, weight, clause, conditions in merged:
        coverage, of_class = shares[clause].tolist()
        precision = 1 - of_class if weight < 0 and coverage else of_class
        texts = tuple(text(index, tuple(ranges)) for index, ranges in conditions)
        features = tuple(columns[index].name for index, _ in conditions)
        rules.append(Rule(texts, features, labels[own], weight, precision, coverage))
    return rules


def rule_lines(rules: list[Rule], target: str, labels: list[Any], top: int) -> list[str]:
    """For a terminal: the `top` rules of each class."""
    lines = []
    for label in labels:
        own = [rule for rule in rules if rule.label == label][:top]
        lines += ["", f"{target}: {label}", "  Weight  Precision  Coverage  Rule"]
        lines += [f"  {r.weight:+6d}  {r.precision:9.1%}  {r.coverage:8.1%}  {r}" for r in own]
    return lines
