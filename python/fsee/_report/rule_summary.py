"""The report on a rule model: its rules, how to predict with them, and its held-out score."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fsee import _core
from fsee._phrases import counted
from fsee._report import plots
from fsee._report.held_out import METRICS, score_fact, scored
from fsee._report.risk import rare_class, risk_table
from fsee._report.rules import Line, Rule
from fsee._report.sections import Document, Notes, Plot, Section, Table, how_read, warned
from fsee._tables.rule_score import RuleScore
from fsee._tables.tsetlin import TsetlinModel

_FEW_OF_A_MACHINE = 5
"""How many rules to show for each class when all of a Tsetlin machine's clauses are kept."""
_PLOT_WIDTH = 41
_MOST_BASES = 10
_LONGEST_FACTOR = 7
_NUMERIC = "Weight", "Precision", "Coverage"


@dataclass(frozen=True)
class RuleSummary:
    model: TsetlinModel
    rules: Sequence[Rule]
    lines: Sequence[Line]
    target: str
    top: int | None

    @property
    def is_real(self) -> bool:
        return self.model.classes[0] is None

    @property
    def _is_whole_machine(self) -> bool:
        return isinstance(self.model.votes, _core.Machine)

    @property
    def _top(self) -> int | None:
        return self.top or (_FEW_OF_A_MACHINE if self._is_whole_machine else None)

    def document(self, rows: int, warnings: Sequence[str], read: Sequence[str]) -> Document:
        held_out = self.model.held_out
        score = score_fact(held_out.summary()) if held_out else {}
        lines = {"Lines": f"{len(self.lines):,}"} if self.lines else {}
        facts = {"Rules": f"{len(self.rules):,}", **lines, **score, "Rows": f"{rows:,}"}
        tables = list(self._tables_by_class())
        is_cut = self._top and any(table.total > self._top for table in tables)
        sections: list[Section] = [
            how_read(read),
            *risk_table(self.model, self.target),
            Notes("How to predict a row", [*self._size(), *self._scoring()]),
            *tables,
            *([self._lines_table()] if self.lines else ()),
            *(self._held_out(held_out) if held_out else ()),
            *self._column_weights(),
            *([self._all_rules()] if is_cut else ()),
            warned(warnings),
        ]
        return Document(f"Rules for {self.target}", facts, sections)

    def warnings(self) -> list[str]:
        if (score := self.model.held_out) is None:
            return ["No rows could be held out, so nothing shows that these rules predict."]
        if score.beats_baseline:
            return []
        baseline = "the mean" if self.is_real else "the base rate"
        if not (self.rules or self.lines):
            return [f"No rules did better than {baseline} on held-out rows, so none are given."]
        return [f"The rules are no better than {baseline} on held-out rows. Do not rely on them."]

    def _size(self) -> Iterator[str]:
        conditions = sum(len(rule.conditions) for rule in self.rules)
        lines = f", and {counted(len(self.lines), 'line')}" if self.lines else ""
        yield f"{counted(len(self.rules), 'rule')} with {counted(conditions, 'condition')}{lines}"
        if self._is_whole_machine and self.rules:
            yield "This is the whole machine; --max-rules N picks a few of its rules."

    def _scores(self, found: RuleScore) -> Iterator[str]:
        figures = found.figures
        if self.is_real:
            yield f"R² {scored(found.summary())}, against 0 for predicting the mean"
            error, of_mean = _short(figures["rmse"]), _short(figures["baseline_rmse"])
            yield f"Root mean squared error {error}, against {of_mean}"
            return
        if found.score is not None:
            metric = METRICS[found.metric]
            score = scored(found.summary())
            yield f"{metric[0].upper()}{metric[1:]} {score}, against 0.5 for guessing"
        accuracy, baseline = figures["accuracy"], figures["baseline_accuracy"]
        yield f"Right on {accuracy:.1%}, against {baseline:.1%} for the commonest class"
        loss, baseline = figures["log_loss"], figures["baseline_log_loss"]
        yield f"Log loss {loss:.3f}, against {baseline:.3f} for the base rate"

    def _scoring(self) -> list[str]:
        """Sentences that tell the reader how to turn the rules' weights into a prediction."""
        base, unit = self.model.base, self.model.unit
        if self.model.tallies is not None or not (self.rules or self.lines or self.is_real):
            return ["Every row is given the commonest class."]
        also = ", and each line's weight for each unit" if self.lines else ""
        if self.is_real:
            start = f"Start from {_short(self.model.values(base[None])[0], 6)}"
            verb = "multiply by" if self._multiplies else "add"
            return [f"{start}, and {verb} the weight of each rule that holds{also}."]
        starts = [
            f"{points:,.0f} for {label}"
            for label, points in zip(self.model.classes.tolist(), base.tolist(), strict=True)
        ]
        shown = ", ".join(starts) if len(starts) <= _MOST_BASES else "see base_points in --json"
        return [
            f"Each class starts with base points ({shown}) and adds those of its rules that hold"
            f"{also}.",
            f"The highest sum wins, and a lead of {_short(math.log(2) / unit, 3)} points "
            "doubles the odds.",
        ]

    def _tables_by_class(self) -> Iterator[Table]:
        """A table of each class's heaviest rules. Only the first has the explanatory caption."""
        right = "lie on its side of the mean" if self.is_real else "its vote is right for"
        caption = (
            "Coverage is the share of the training rows on which a rule holds. "
            f"Precision is the share of those that {right}."
        )
        by_label: dict[Any, list[Rule]] = {label: [] for label in self.model.classes.tolist()}
        for rule in self.rules:
            by_label[rule.label].append(rule)
        for (label, rules), rate in zip(by_label.items(), self.model.rates.tolist(), strict=True):
            if rules:
                title = self.target + ("" if self.is_real else f": {label} ({rate:.1%} of rows)")
                rows = list(map(self._cells, rules[: self._top]))
                yield Table(title, (*_NUMERIC, "Rule"), rows, _NUMERIC, caption, total=len(rules))
                caption = ""

    def _all_rules(self) -> Table:
        """A table of every rule, collapsed in the HTML report and omitted in a terminal."""
        rows = [("" if self.is_real else str(r.label), *self._cells(r)) for r in self.rules]
        title, header = f"All rules ({len(rows):,})", (self.target, *_NUMERIC, "Rule")
        return Table(title, header, rows, _NUMERIC, folded=True, lines=())

    def _cells(self, rule: Rule) -> tuple[str, ...]:
        """A rule's table row. For a real target, the weight is in the target's units."""
        return self._weight(rule.weight), f"{rule.precision:.1%}", f"{rule.coverage:.1%}", str(rule)

    @property
    def _multiplies(self) -> bool:
        return self.model.loss != "squared"

    def _weight(self, points: float) -> str:
        if not self._multiplies:
            return f"{points * (self.model.unit if self.is_real else 1):+,.12g}"
        log = points * self.model.unit
        if abs(log) > _LONGEST_FACTOR:
            return f"x e^{log:.6g}"
        return f"x {math.exp(log):.{3 + max(0, -math.floor(math.log10(abs(log))))}g}"

    def _lines_table(self) -> Table:
        rows = [
            ("" if self.is_real else str(line.label), self._weight(line.points), str(line))
            for line in self.lines
        ]
        caption = "A value counts from the start of its line's range, and no further than its end."
        return Table("Lines", (self.target, "Weight", "Line"), rows, ("Weight",), caption)

    def _column_weights(self) -> Iterator[Plot]:
        weights: Counter[str] = Counter()
        for rule in self.rules:
            weights.update(dict.fromkeys(rule.features, abs(rule.weight)))
        for line in self.lines:
            weights[line.feature] += round(abs(line.points) * (line.high - line.low))
        if weights:
            worth = "about 1%" if self._multiplies else f"{self.model.unit:,.12g}"
            each = f", at {worth} each" if self.is_real else ""
            label = f"Points of the rules{' and lines' if self.lines else ''} that read it{each}"
            yield Plot("Columns in the rules", lambda: plots.bars.plot_bars(weights, label))

    def _held_out(self, found: RuleScore) -> Iterator[Section]:
        title = f"On {counted(found.rows, 'held-out row')}"
        if found.folds > 1:
            title += f", with rules learned anew for each of {found.folds} folds"
        yield Notes(title, [*self._scores(found), *filter(None, [self.model.relation])], "titled")
        if len(found.calibration) < 2:
            return
        if self.is_real:
            predicted = self.target
        elif len(labels := self.model.classes.tolist()) == 2:
            shown = 0 if rare_class(self.model) == 0 else 1
            predicted = f"the chance that {self.target} is {labels[shown]}"
            found = replace(found, calibration=found.calibration_of(shown))
        else:
            predicted = "the chance of each row's likeliest class"
        yield Plot(
            f"Calibration of {predicted}",
            lambda: plots.predictions.plot_calibration(found.calibration, not self.is_real),
            "Each point is the mean of a group of held-out rows with like predictions.",
            list(self._calibration_lines(found)),
        )

    def _calibration_lines(self, found: RuleScore) -> Iterator[str]:
        ends = [value for point in found.calibration for value in point[:2]]
        low, high = (min(ends), max(ends)) if self.is_real else (0.0, 1.0)
        number = _short if self.is_real else "{:.1%}".format
        yield f"{'Predicted':>10}  {'Observed':>10}  {'Rows':>7}   p predicted, o observed, * both"
        for predicted, observed, rows in found.calibration:
            p, o = (
                round((value - low) / (high - low or 1) * (_PLOT_WIDTH - 1))
                for value in (predicted, observed)
            )
            marks = {p: "p", o: "*" if p == o else "o"}
            axis = "".join(marks.get(place, ".") for place in range(_PLOT_WIDTH))
            yield f"{number(predicted):>10}  {number(observed):>10}  {rows:7,.0f}  |{axis}|"


def _short(value: float, digits: int = 4) -> str:
    """The value to `digits` significant digits, with an exponent only if it is extreme."""
    return f"{float(f'{value:.{digits}g}'):z,.12g}"
