"""The base of the rule estimators: it runs their fit, and reads rules from the fitted clauses."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from fsee._encode.dataset import Dataset
from fsee._estimators.machines import MachineEstimator
from fsee._lesson import Lesson, lesson_of, warn_of_columns
from fsee._read.sources import Source, open_table
from fsee._report.rules import Decision, Line, Rule, decide, read_lines, read_rules
from fsee._report.sql import select_of
from fsee._settings import one_of, seed_from, threads, whole
from fsee._tables.related import Given
from fsee._tables.rule_fit import RuleFit
from fsee._tables.rule_picking import MaxRules
from fsee._tables.scales import POWERS
from fsee._tables.tsetlin import TsetlinModel
from fsee._tables.tsetlin_settings import chosen
from fsee._tables.weights import row_weights

Auto = Literal["auto"]


@dataclass(eq=False, repr=False, kw_only=True)
class RuleEstimator(MachineEstimator[TsetlinModel]):
    max_rules: MaxRules = None
    n_clauses: int | Auto = "auto"
    threshold: int | Auto = "auto"
    specificity: float | Auto = "auto"
    max_literals: int | None = None
    prune: bool | Literal["sampled"] = True
    prune_margin: float | Auto = "auto"
    prune_states: int | Auto = "auto"
    n_epochs: int | Auto = "auto"
    lines: bool = True
    _rules = None  # type: list[Rule] | None

    def explain_prediction(self, row: Any) -> Decision:
        """The rules that decide one row: a sequence, a mapping, a series or a table of one row."""
        with self._lock:
            return decide(self._learned, _one_row(row))

    def to_sql(self, table: str) -> str:
        """A SELECT of `prediction`, and each class's chance, for every row of the named table."""
        with self._lock:
            return select_of(self._learned, table)

    @property
    def lines_(self) -> list[Line]:
        """The lines and hinges that were picked beside the rules."""
        return read_lines(self._learned)

    @property
    def rules_(self) -> list[Rule]:
        """The rules that vote, with duplicates merged, largest absolute weight first."""
        with self._lock:
            model = self._learned
            if self._rules is None:
                self._rules = read_rules(model)
            return self._rules

    @property
    def mean_literals_(self) -> float:
        """The mean literals per voting clause. `rules_` may show several as one condition."""
        with self._lock:
            clauses = self._learned.clauses()
        return len(clauses.literals) / max(len(clauses), 1)

    @property
    def point_value_(self) -> float:
        """What one point of weight adds: to a class's log-odds, or to a real prediction."""
        return self._learned.unit

    def _start(self, data: Dataset, about: Given, classes: Any = None, more: bool = False) -> Self:
        """Fits, or trains `partial_fit`'s first epoch if `more`. Validates the settings first."""
        given, most = chosen(vars(self)), self.max_rules
        if isinstance(most, str) and most != "auto":
            raise ValueError(f"max_rules must be None, 'auto' or a whole number, not {most!r}.")
        most = most if most is None or isinstance(most, str) else whole("max_rules", most)
        seed, workers = seed_from(self.random_state), threads(self.n_jobs)
        loss: Any = one_of("loss", getattr(self, "loss", "auto"), "auto", *POWERS)
        if more:
            weights = row_weights(about.weights, data.target)
            lesson = Lesson(data, self._examples(data.target, weights, classes), None)
            warn_of_columns(data)
        else:
            lesson = lesson_of(data, about, self._examples, loss)
        learns_cuts, lines = self.n_bins is None, bool(self.lines)
        fit = RuleFit(*lesson, given, learns_cuts, most, lines, seed, workers, self.verbose)
        with self._lock:
            (fit.first_epoch if more else fit.run)(self._adopt)
        return self

    def _adopt(self, model: TsetlinModel) -> None:
        super()._adopt(model)
        settings, self._rules = model.settings, None
        self.n_clauses_, self.threshold_ = settings.n_clauses, settings.threshold
        self.specificity_, self.n_epochs_ = settings.specificity, settings.n_epochs
        self.prune_margin_, self.prune_states_ = settings.prune_margin, settings.prune_states


def _one_row(row: Any) -> Source:
    if hasattr(row, "items") and getattr(row, "ndim", 1) == 1:
        keys, values = zip(*row.items(), strict=True)
        return replace(open_table([values]), names=tuple(map(str, keys)))
    flat = len(getattr(row, "shape", None) or np.array(row, object).shape) == 1
    if (source := open_table([row] if flat else row)).rows != 1:
        raise ValueError(f"explain_prediction takes one row, not {source.rows:,}.")
    return source
