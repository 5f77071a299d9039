"""Converts a Tsetlin machine's clauses to readable rules, and explains single predictions."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from fsee._phrases import first_lines, printable
from fsee._read.cells import plain
from fsee._read.sources import Source, row_chunks
from fsee._report.conditions import condition_tests, condition_text
from fsee._saved import saved_as
from fsee._tables.conditions import Conjunction
from fsee._tables.tsetlin import TsetlinModel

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
    tests: tuple[dict[str, Any], ...] = field(default=(), compare=False, repr=False)
    """The conditions as data: a `column`, `operator` and `value`, and if `missing` passes."""

    def __str__(self) -> str:
        return printable(" and ".join(self.conditions) or "always")


@saved_as("Line")
@dataclass(frozen=True)
class Line:
    """Adds `points` to the score of class `label` for each unit by which `feature` is above `low`.

    Values are clipped to the range from `low` to `high`, and a missing one counts as `blank`.
    """

    feature: str
    low: float
    high: float
    label: Any
    points: float
    blank: float

    def __str__(self) -> str:
        return printable(
            f"each unit of {self.feature} from {plain(self.low)} to {plain(self.high)}"
        )


@saved_as("Decision")
@dataclass(frozen=True)
class Decision:
    """One prediction, with the rules that held, heaviest first, and the lines. They add up to
    `class_sums`.

    A class's base points appear as a rule with no conditions. A rule that reads a blank unseen in
    training has its mean points as its weight.
    """

    label: Any
    class_sums: dict[Any, float]
    rules: tuple[Rule, ...]
    lines: tuple[tuple[Line, float], ...] = ()
    """Each line, with the points that it adds for this row."""

    def __str__(self) -> str:
        if None in self.class_sums:
            head = f"Predicted {self.label:.12g} ({_rounded(self.class_sums[None]):+,} points)"
        else:
            sums = (f"{label}: {_rounded(total):+}" for label, total in self.class_sums.items())
            head = f"Predicted {self.label} ({', '.join(sums)})"
        terms: list[tuple[Rule | Line, float]] = [(rule, rule.weight) for rule in self.rules]
        terms += self.lines
        terms.sort(key=lambda term: -abs(term[1]))
        if len(self.class_sums) > _MAX_SHOWN // 2:  # the other classes would crowd it out
            terms.sort(key=lambda term: term[0].label != self.label)
        votes = [vote_text(*term) for term in terms]
        return "\n  ".join(map(printable, [head, *first_lines(votes, _MAX_SHOWN, "lighter rules")]))


def vote_text(term: Rule | Line, points: float) -> str:
    text = str(term) if isinstance(term, Rule) else f"the line in {term.feature}"
    if term.label is None:
        return f"{_rounded(points):+,}: {text}"
    return f"{_rounded(abs(points))} {'for' if points > 0 else 'against'} {term.label}: {text}"


def _rounded(points: float) -> float:
    return plain(round(points, 1))


def read_rules(model: TsetlinModel, merged: list[Conjunction] | None = None) -> list[Rule]:
    """The model's rules, or those of some of its conjunctions, heaviest first."""
    columns, shares = model.schema.columns, model.shares()
    text = cache(lambda index, ranges: condition_text(columns[index], ranges))
    data = cache(lambda index, ranges: condition_tests(columns[index], ranges))
    rules, labels = [], model.classes.tolist()
    for class_index, weight, clause, conditions in (
        model.conjunctions() if merged is None else merged
    ):
        coverage, of_class = shares[clause].tolist()
        precision = 1 - of_class if weight < 0 and coverage else of_class
        texts = tuple(text(*each) for each in conditions)
        features = tuple(columns[index].name for index, _ in conditions)
        tests = tuple(test for each in conditions for test in data(*each))
        rules.append(Rule(texts, features, labels[class_index], weight, precision, coverage, tests))
    return rules


def read_lines(model: TsetlinModel) -> list[Line]:
    names, labels = model.schema.names, model.classes.tolist()
    return [
        Line(names[column], low, high, labels[label], points, mean)
        for column, label, low, high, mean, points in model.lines
    ]


def decide(model: TsetlinModel, row: Source) -> Decision:
    labels, table = model.classes.tolist(), model.applied(row)
    if table.blanks:
        passes, merged = model.passes(), model.conjunctions()
        given = (
            rule._replace(weight=round(passes.points(rule, table.codes)[0])) for rule in merged
        )
        holding = [rule for rule in given if rule.weight]
    else:
        holding = model.conjunctions(model.clauses().holds(model.layout.samples(table.codes)))
    rules = read_rules(model, holding)
    for label, points, rate in zip(labels, map(int, model.base), model.rates.tolist(), strict=True):
        if points:
            rules.append(Rule((), (), label, points, rate if points > 0 else 1 - rate, 1.0))
    rules.sort(key=lambda rule: -abs(rule.weight))
    added = [float(line.added(table.numbers[line.column])[0]) for line in model.lines]
    found = model.sums(table)
    sums = dict(zip(labels, found[0].tolist(), strict=True))
    best = model.values(found).item() if labels == [None] else max(sums, key=sums.__getitem__)
    return Decision(best, sums, tuple(rules), tuple(zip(read_lines(model), added, strict=True)))


def reasons(model: TsetlinModel, source: Source, count: int) -> list[list[str]]:
    """For each row, the rules and lines that gave it the most points. A line's are those beyond
    what an average row gets."""
    codes, _, numbers = model.applied(source)
    merged, passes = model.conjunctions(), model.passes()
    terms: list[Rule | Line] = [*read_rules(model, merged), *read_lines(model)]
    text = cache(lambda term, points: vote_text(terms[term], points))
    found: list[list[str]] = []
    for rows in row_chunks(source.rows, len(terms)):
        by_term = [passes.points(rule, codes[rows]) for rule in merged]
        by_term += [
            line.added(numbers[line.column][rows]) - line.points * (line.mean - line.low)
            for line in model.lines
        ]
        points = np.reshape(by_term, (len(terms), len(codes[rows]))).T.round(1)
        heaviest = np.argsort(-np.abs(points), axis=1, kind="stable")[:, :count]
        pairs = zip(
            heaviest.tolist(), np.take_along_axis(points, heaviest, 1).tolist(), strict=True
        )
        found += [[text(*each) for each in zip(*row, strict=True) if each[1]] for row in pairs]
    return found
