"""A fitted rule model in plain words: its size, its held-out score and how to add up its points."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fsee import _core
from fsee._phrases import counted
from fsee._report.held_out import METRICS
from fsee._report.rules import Rule
from fsee._tables.rule_score import RuleScore
from fsee._tables.tsetlin import TsetlinModel

_FEW_OF_A_MACHINE = 5
"""The rules shown for each class of a machine, whose rules are too many to read."""
_PLOT_WIDTH = 41
_MOST_BASES = 10


class Group(NamedTuple):
    title: str
    shown: list[Rule]
    total: int


@dataclass(frozen=True)
class RuleSummary:
    model: TsetlinModel
    rules: Sequence[Rule]
    target: str
    top: int | None

    @property
    def is_real(self) -> bool:
        return self.model.classes[0] is None

    @property
    def is_picked(self) -> bool:
        return not isinstance(self.model.votes, _core.Machine)

    def size(self) -> str:
        conditions = sum(len(rule.conditions) for rule in self.rules)
        return f"{counted(len(self.rules), 'rule')} with {counted(conditions, 'condition')}"

    def verdict(self) -> list[str]:
        """What a reader must be warned of."""
        if (score := self.model.held_out) is None:
            return ["No rows could be held out, so nothing shows that these rules predict."]
        if score.beats_baseline:
            return []
        baseline = "the mean" if self.is_real else "the base rate"
        if not self.rules:
            return [f"No rules did better than {baseline} on held-out rows, so none are given."]
        return [f"The rules are no better than {baseline} on held-out rows. Do not rely on them."]

    def scores(self) -> list[str]:
        if (found := self.model.held_out) is None:
            return []
        own = found.figures
        if self.is_real:
            lines = [
                f"R² {found.score:.3f}, against 0 for predicting the mean",
                f"Root mean squared error {_short(own['rmse'])}, "
                f"against {_short(own['baseline_rmse'])}",
            ]
        else:
            lines = [
                f"Right on {own['accuracy']:.1%}, "
                f"against {own['baseline_accuracy']:.1%} for the commonest class",
                f"Log loss {own['log_loss']:.3f}, "
                f"against {own['baseline_log_loss']:.3f} for the base rate",
            ]
            if found.score is not None:
                metric = METRICS[found.metric]
                lines.insert(0, f"{metric} {found.score:.3f}, against 0.5 for guessing")
        return [line[0].upper() + line[1:] for line in lines]

    def predicted(self) -> str:
        """What the calibration plot compares."""
        if self.is_real:
            return self.target
        if len(labels := self.model.classes.tolist()) == 2:
            return f"the chance that {self.target} is {labels[1]}"
        return "the chance of each row's likeliest class"

    def number(self, value: float) -> str:
        return _short(value) if self.is_real else f"{value:.1%}"

    def scoring(self) -> list[str]:
        """How the weights become a prediction."""
        base, unit = self.model.base, self.model.unit
        if self.model.tallies is not None or not (self.rules or self.is_real):
            return ["Every row is given the commonest class."]
        if self.is_real:
            start = f"Start from {_short(unit * base[0], 6)}"
            return [f"{start}, and add the weight of each rule that holds."]
        starts = [
            f"{points:,.0f} for {label}"
            for label, points in zip(self.model.classes.tolist(), base.tolist(), strict=True)
        ]
        shown = ", ".join(starts) if len(starts) <= _MOST_BASES else "see base_points in --json"
        return [
            f"Each class starts with base points ({shown}) and adds those of its rules that hold.",
            f"The highest sum wins, and a lead of {_short(math.log(2) / unit, 3)} points "
            "doubles the odds.",
        ]

    def groups(self) -> Iterator[Group]:
        """The rules of each class that has any."""
        top = self.top or (None if self.is_picked else _FEW_OF_A_MACHINE)
        by_label: dict[Any, list[Rule]] = {label: [] for label in self.model.classes.tolist()}
        for rule in self.rules:
            by_label[rule.label].append(rule)
        for (label, own), rate in zip(by_label.items(), self.model.rates.tolist(), strict=True):
            if own:
                title = f"{self.target}: {label} ({rate:.1%} of rows)"
                title = self.target if self.is_real else title
                yield Group(title, own[:top], len(own))

    def cells(self, rule: Rule) -> tuple[str, str, str]:
        """Its weight, in a real target's own units; its precision; and its coverage."""
        weight = f"{rule.weight * (self.model.unit if self.is_real else 1):+,.12g}"
        return weight, f"{rule.precision:.1%}", f"{rule.coverage:.1%}"

    def lines(self) -> Iterator[str]:
        """For a terminal."""
        yield self.size()
        if not self.is_picked and self.rules:
            yield "This is the whole machine; --max-rules N picks a few of its rules."
        yield from self.scoring()
        for title, shown, total in self.groups():
            rows = [("Weight", "Precision", "Coverage", "Rule")]
            rows += [(*self.cells(rule), str(rule)) for rule in shown]
            width = max(len(row[0]) for row in rows)
            yield from ("", title)
            yield from (f"  {a:>{width}}  {b:>9}  {c:>8}  {text}" for a, b, c, text in rows)
            if total > len(shown):
                yield f"  and {counted(total - len(shown), 'lighter rule')}"
        if found := self.model.held_out:
            yield from ("", f"On {held_out_rows(found)}")
            yield from (f"  {line}" for line in self.scores())
            yield from self._plot(found)

    def _plot(self, found: RuleScore) -> Iterator[str]:
        if len(found.calibration) < 2:
            return
        ends = [value for point in found.calibration for value in point[:2]]
        low, high = (min(ends), max(ends)) if self.is_real else (0.0, 1.0)
        yield from ("", f"Calibration of {self.predicted()} (p predicted, o observed, * both)")
        yield f"  {'Predicted':>10}  {'Observed':>10}  {'Rows':>7}"
        for predicted, observed, rows in found.calibration:
            p, o = (
                round((value - low) / (high - low or 1) * (_PLOT_WIDTH - 1))
                for value in (predicted, observed)
            )
            marks = {p: "p", o: "*" if p == o else "o"}
            axis = "".join(marks.get(place, ".") for place in range(_PLOT_WIDTH))
            figures = f"{self.number(predicted):>10}  {self.number(observed):>10}  {rows:7,.0f}"
            yield f"  {figures}  |{axis}|"


def held_out_rows(found: RuleScore) -> str:
    anew = f", with rules learned anew for each of {found.folds} folds" * (found.folds > 1)
    return counted(found.rows, "held-out row") + anew


def _short(value: float, digits: int = 4) -> str:
    """Rounded, and with an exponent only if it is very large or small."""
    return f"{float(f'{value:.{digits}g}'):z,.12g}"
