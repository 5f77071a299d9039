"""A machine's clauses as rules that a person can read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._data.codes import Codes
from fsee._data.table import TableSchema
from fsee._io import Saveable
from fsee._tsetlin.bits import BitLayout
from fsee._tsetlin.conditions import Condition, Conditions

_MAX_SHOWN = 10
_MAX_COUNTS = 2**22


@dataclass(frozen=True)
class Rule(Saveable):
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
        return " and ".join(self.conditions)


@dataclass(frozen=True)
class Decision(Saveable):
    """One prediction, with the rules that held, heaviest first. They add up to `class_sums`."""

    label: Any
    class_sums: dict[Any, int]
    rules: tuple[Rule, ...]

    def __str__(self) -> str:
        sums = ", ".join(f"{label}: {total:+d}" for label, total in self.class_sums.items())
        lines = [f"Predicted {self.label} ({sums})"]
        for rule in self.rules[:_MAX_SHOWN]:
            side = "for" if rule.weight > 0 else "against"
            lines.append(f"  {abs(rule.weight)} {side} {rule.label}: {rule}")
        if len(self.rules) > _MAX_SHOWN:
            lines.append(f"  and {len(self.rules) - _MAX_SHOWN:,} lighter rules")
        return "\n".join(lines)


def clause_shares(
    machine: _core.Machine, samples: _core.Samples, y: Codes, classes: int
) -> NDArray[np.float64]:
    """For each clause, the share of rows that it covers, and of those that are of its class."""
    return machine.clause_shares(samples, y)


def read_rules(
    machine: _core.Machine,
    schema: TableSchema,
    layout: BitLayout,
    labels: Sequence[Any],
    shares: NDArray[np.float64],
    holding_on: _core.Samples | None = None,
) -> list[Rule]:
    """The rules, heaviest first; all, or those that hold on the one row of `holding_on`.

    Clauses of one class that mean the same become one rule. Those that contradict themselves, or
    whose votes cancel, change no prediction and are left out.
    """
    literals, ends, classes, weights = machine.clauses()
    if len(shares) != len(ends):
        raise ValueError("The saved shares do not fit the machine's clauses.")
    wanted = np.ones(len(ends), bool)
    if holding_on is not None:
        wanted = machine.holds(holding_on)
    conditions, names = Conditions(schema, layout), schema.names
    alike: dict[tuple[int, tuple[Condition, ...]], list[int]] = defaultdict(list)
    for clause, (start, end) in enumerate(pairwise([0, *ends.tolist()])):
        if wanted[clause] and (folded := conditions.fold(literals[start:end].tolist())):
            alike[int(classes[clause]), folded].append(clause)
    rules = []
    for (own, folded), clauses in alike.items():
        if weight := sum(int(weights[clause]) for clause in clauses):
            coverage, of_class = shares[clauses[0]].tolist()
            precision = 1 - of_class if weight < 0 and coverage else of_class
            texts = tuple(conditions.text(*condition) for condition in folded)
            features = tuple(names[index] for index, _ in folded)
            rules.append(Rule(texts, features, labels[own], weight, precision, coverage))
    return sorted(rules, key=lambda rule: -abs(rule.weight))
