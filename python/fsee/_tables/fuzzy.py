"""Fits and calibrates a fuzzy Tsetlin machine, and computes its log-odds on a table."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.dataset import Dataset
from fsee._encode.schema import Schema
from fsee._progress import track
from fsee._read.sources import Source
from fsee._saved import saved_as
from fsee._settings import MEMORY_BUDGET
from fsee._tables.bits import BitLayout
from fsee._tables.examples import Examples
from fsee._tables.rule_score import RuleScore
from fsee._tables.weights import Floats

_LEVEL_ROWS = 4096
_SHARPNESS = 4.0
"""Before calibration, the log-odds between classes whose vote sums differ by the threshold."""


@saved_as("FuzzyModel")
@dataclass(frozen=True, eq=False)
class FuzzyModel:
    schema: Schema
    layout: BitLayout
    classes: NDArray[Any]
    clauses: _core.FuzzyClauses
    unit: float
    shifts: Floats
    """Per-class intercepts: a class's log-odds are `unit` times its vote sum, plus its shift."""
    held_out: RuleScore | None
    relation: str | None = None
    """One line on how the training rows are related, if they are."""
    target: str | None = None

    def __post_init__(self) -> None:
        if not (
            self.classes.shape == self.shifts.shape == (self.clauses.classes,)
            and len(self.layout) == self.clauses.bits
            and 0 <= self.layout.columns.min() <= self.layout.columns.max() < len(self.schema.names)
            and np.isfinite([self.unit, *self.shifts]).all()
        ):
            raise ValueError("The machine does not fit its columns and classes.")

    def columns_read(self) -> list[int]:
        return sorted(set(self.layout.columns.tolist()))

    def log_odds(self, source: Source, threads: int) -> Floats:
        sums = self.clauses.class_sums(self.layout.read(self.schema, source, threads), threads)
        sums *= self.unit
        sums += self.shifts
        return sums


@dataclass(frozen=True)
class FuzzyFit:
    data: Dataset
    examples: Examples
    clauses: int
    epochs: int
    learns_cuts: bool
    seed: int
    threads: int
    verbose: bool
    screens: bool = False
    """Whether the machine reads only the input bits significantly associated with the target."""

    def run(self) -> FuzzyModel:
        """Fits on all input bits, and on the significant ones if few; the lower log loss wins."""
        examples = self.examples
        folds, negligible = examples.folds(self.seed)
        start = self._start(examples.without(folds[0]) if negligible else examples)
        models = [self._model(start, folds, negligible)]
        if folds and (few := self._screened(start)) is not start:
            models.append(replace(self, screens=True)._model(few, folds, negligible))
        return min(models, key=lambda fit: fit.held_out.figures["log_loss"] if fit.held_out else 0)

    def _model(
        self, start: "_Start", folds: list[NDArray[np.uint32]], negligible: bool
    ) -> FuzzyModel:
        examples = self.examples
        whole = self._trained(start, self.verbose)
        slope, shifts, score = 1.0, np.zeros(len(examples.classes)), None
        if folds:
            shown = self.verbose and not negligible
            scores = []
            for rows in track(folds, len(folds), "Scoring on held-out rows", shown):
                fit = whole if negligible else self._trained(self._start(examples.without(rows)))
                scores.append(fit.scores(rows))
            (slope, shifts), score = RuleScore.calibrating(np.concatenate(scores), examples, folds)
        schema, layout = self.data.schema, whole.layout
        if self.learns_cuts:
            schema, layout = layout.with_used_edges(schema)
        unit = slope * whole.unit
        shifts = shifts + np.log(examples.priors) - unit * whole.levels
        return FuzzyModel(schema, layout, examples.classes, whole.clauses, unit, shifts, score)

    def _start(self, examples: Examples) -> "_Start":
        data, rows = self.data, examples.core()
        layout = BitLayout.fit(
            data.schema, data.codes, rows if self.learns_cuts else None, self.seed
        )
        samples = layout.samples(data.codes, self.threads)
        if self.learns_cuts:
            read = _core.bits_to_read(samples, rows, _core.WeightedClauses(), self.seed)
            if len(read) < len(layout):
                samples = (layout := layout.take(read)).samples(data.codes, self.threads)
        start = _Start(examples, layout, samples)
        return self._screened(start) if self.screens else start

    def _screened(self, start: "_Start") -> "_Start":
        """Keeps only the significant bits, unless none or most of the bits are significant."""
        examples, layout, samples = start
        rows, most = examples.core(), len(layout) // 2
        if len(_core.significant_bits(samples, rows, _core.WeightedClauses(), self.seed)) > most:
            return start
        columns = layout.columns.tolist()
        seeds = _core.interaction_clauses(samples, columns, rows, self.seed, self.threads)
        if not 0 < len(bits := _core.significant_bits(samples, rows, seeds, self.seed)) <= most:
            return start
        layout = layout.take(bits)
        return _Start(examples, layout, layout.samples(self.data.codes, self.threads))

    def _trained(self, start: "_Start", shown: bool = False) -> "_Trained":
        examples, layout, samples = start
        settings = _core.FuzzySettings(len(layout), self.clauses)
        count, epochs = len(examples.classes), self.epochs
        machine = _core.FuzzyMachine(len(layout), count, settings, self.seed, MEMORY_BUDGET)
        emphasised = replace(examples, weights=examples.weighted(examples.emphasis())).core()
        for _ in track(range(epochs), epochs, "Training", shown):
            machine.train_epoch(samples, emphasised)
        clauses = machine.clauses()
        order = np.random.default_rng(self.seed).permutation(len(examples.y))
        sums = clauses.class_sums(samples.take(order[:_LEVEL_ROWS].astype(np.uint32)), 1)
        unit = _SHARPNESS / settings.threshold
        return _Trained(layout, samples, clauses, unit=unit, levels=sums.mean(axis=0))


class _Start(NamedTuple):
    examples: Examples
    layout: BitLayout
    samples: _core.Samples


@dataclass(frozen=True)
class _Trained:
    layout: BitLayout
    samples: _core.Samples
    clauses: _core.FuzzyClauses
    unit: float
    levels: Floats
    """Each class's mean vote sum. Centring lets the folds' calibration suit the final machine."""

    def scores(self, rows: NDArray[np.uint32]) -> Floats:
        return self.unit * (self.clauses.class_sums(self.samples.take(rows), 1) - self.levels)
