"""Trains a Tsetlin machine, picks from it or refits it, and calibrates it on held-out rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.dataset import Dataset
from fsee._progress import track
from fsee._tables.bits import BitLayout
from fsee._tables.examples import Examples
from fsee._tables.label_sets import LabelSets
from fsee._tables.lines import Ramp, line_columns
from fsee._tables.rule_picking import MaxRules, Picking, Trained
from fsee._tables.rule_score import RuleScore
from fsee._tables.scales import POWERS
from fsee._tables.tsetlin import TsetlinModel
from fsee._tables.tsetlin_settings import Settings, resolve
from fsee._tables.weights import Floats

_SHARPNESS = 2.0
"""Before calibration, the log-odds between classes whose vote sums differ by the threshold."""
_SOONER = 3
"""A machine whose clauses are only candidates stops this much sooner, as picking refines them."""


class _Start(NamedTuple):
    """A machine's input bits and initial clauses. Both depend on y, so each fold finds its own."""

    sets: LabelSets
    layout: BitLayout
    samples: _core.Samples
    seeds: _core.WeightedClauses


@dataclass(frozen=True)
class RuleFit:
    data: Dataset
    examples: Examples
    relation: str | None
    given: dict[str, Any]
    """The machine's settings that the user chose."""
    learns_cuts: bool
    max_rules: MaxRules
    lines: bool
    seed: int
    threads: int
    verbose: bool

    def first_epoch(self, adopt: Callable[[TsetlinModel], None]) -> None:
        """Trains `partial_fit`'s first epoch, with no input bits screened out or rows held out."""
        start = self._start(self.examples, screens=False)
        if start.layout.is_placeholder:
            raise ValueError(
                "Every column is constant or an identifier in the first rows given to partial_fit, "
                "which fix the bins; start with more rows."
            )
        adopt(model := self._untrained(start))
        model.train(start.samples, self.examples, 1, self.threads)
        model.shares()

    def run(self, adopt: Callable[[TsetlinModel], None]) -> None:
        """Fits, and passes the model to `adopt`; a classifier also earlier, to survive Ctrl-C."""
        held_out, negligible = self.examples.folds(self.seed)
        training = self.examples.without(held_out[0]) if negligible else self.examples
        start = self._start(training)
        model = self._untrained(start)
        if not self.data.usable and not training.is_real:
            model.tallies = np.zeros(len(model.classes), np.int64)
            model.train(start.samples, self.examples, 1, self.threads)
            return adopt(model)
        model.emphasis = training.emphasis() if held_out else None
        if not training.is_real:  # a regressor cannot predict until its rules are picked
            adopt(model)
        model.train(start.samples, training, model.settings.n_epochs, self.threads, self.verbose)
        whole = model.scorecard()
        if held_out:
            whole = self._centred(whole.rules, start.samples, whole.unit)
        unseen = held_out[0] if negligible else np.empty(0, np.uint32)
        final = Trained(start.samples, start.layout.columns, start.seeds, whole, training, unseen)
        folds = [final]
        if not negligible:
            each = track(held_out, len(held_out), "Scoring on held-out rows", self.verbose)
            folds = [self._fold(rows, model.settings, whole.unit) for rows in each]
        model = (self._picked if self._picks else self._whole)(model, final, folds)
        samples = start.samples
        if start.sets.orders:
            samples = start.layout.samples(start.sets.codes(cross_fitted=False), self.threads)
        model.count_shares(samples, self.examples)
        return adopt(model)

    @property
    def _picks(self) -> bool:
        return self.max_rules is not None or self.examples.is_real

    @property
    def _refits(self) -> bool:
        """Whether to try new weights on the whole machine. The paper's pruning keeps its own."""
        return bool(self.given["prune"] != "sampled")

    def _whole(self, model: TsetlinModel, final: Trained, folds: list[Trained]) -> TsetlinModel:
        if not folds:
            return replace(model, base=final.whole.calibrated(1, 0 * model.base).base)
        own = np.concatenate([fold.scores(fold.whole, {}, self.threads) for fold in folds])
        card, score = self._calibrated(final.whole, own, folds, self.examples)
        model = replace(model, base=card.base, unit=card.unit, held_out=score)
        cards = list(filter(None, map(self._refit, folds))) if self._refits else []
        if len(cards) < len(folds):
            return model
        pairs = zip(folds, cards, strict=True)
        again = np.concatenate([fold.scores(card, {}, self.threads) for fold, card in pairs])
        held = self.examples.take(np.concatenate([fold.held_out for fold in folds])).core()
        if not _core.worth_refitting(_core.validate(own, held), _core.validate(again, held)):
            return model
        if (refit := cards[0] if final is folds[0] else self._refit(final)) is None:
            return model
        return model.refitted(*self._calibrated(refit, again, folds, self.examples))

    def _picked(self, model: TsetlinModel, final: Trained, folds: list[Trained]) -> TsetlinModel:
        columns = line_columns(self.data) if self.lines else {}
        picking = Picking(self.examples, folds, columns, self.max_rules, self.seed, self.threads)
        card, power, scores = picking.run(final)
        examples, score = replace(self.examples, power=power), None
        if scores is not None:
            calibrated, score = self._calibrated(card, scores, folds, examples)
        if scores is not None and (len(card.rules) or card.lines):
            card = calibrated
        else:
            card = card.calibrated(
                1, 0 * card.base if examples.is_real else np.log(examples.priors)
            )
        if examples.uncapped is not None:
            card, score = self._uncapped(card, scores, score, folds, examples)
        card = card.in_readable_units(
            score.figures.get("rmse", np.inf) if score else np.inf, power > 0
        )
        return replace(
            model,
            classes=np.array([None]) if examples.is_real else model.classes,
            votes=card.rules,
            lines=tuple(Ramp(*line) for line in card.lines),
            loss=next(name for name in POWERS if POWERS[name] == power),
            base=card.base,
            unit=card.unit,
            held_out=score,
            emphasis=None,
        )

    def _calibrated(
        self, card: _core.Scorecard, scores: Floats, folds: list[Trained], examples: Examples
    ) -> tuple[_core.Scorecard, RuleScore]:
        """Calibrates `card` by its `scores` on held-out rows, and says how good they are."""
        rows = [fold.held_out for fold in folds]
        (slope, shifts), score = RuleScore.calibrating(scores, examples, rows)
        if not examples.is_real:
            shifts += np.log(examples.priors)
        elif examples.power:  # the fit has the right total already, on more rows
            shifts *= 0
        return card.calibrated(slope, shifts), score

    def _uncapped(
        self,
        card: _core.Scorecard,
        scores: Floats | None,
        score: RuleScore | None,
        folds: list[Trained],
        examples: Examples,
    ) -> tuple[_core.Scorecard, RuleScore | None]:
        """Spreads what was capped over all the rows, and scores the model on the true amounts."""
        true = replace(examples, values=np.asarray(examples.uncapped))
        ratio = true.values @ true.weights / (examples.values @ examples.weights)
        if scores is not None and score:
            beats_baseline = score.beats_baseline
            score = RuleScore.calibrating(scores, true, [fold.held_out for fold in folds])[1]
            score = replace(score, beats_baseline=beats_baseline)
        slope, shift = (1, np.log(ratio)) if examples.power else (ratio, 0.0)
        return card.calibrated(slope, np.array([shift])), score

    def _start(self, examples: Examples, screens: bool = True) -> _Start:
        rows = examples.core()
        sets = (
            LabelSets.fit(self.data, examples, self.seed)
            if self._picks
            else LabelSets(self.data, {})
        )
        codes = sets.codes(cross_fitted=True)
        layout = BitLayout.fit(sets.schema, codes, rows if self.learns_cuts else None, self.seed)
        layout = sets.facing_out(layout)

        def start_on(layout: BitLayout) -> _Start:
            samples, columns = layout.samples(codes, self.threads), layout.columns.tolist()
            seeds = _core.interaction_clauses(samples, columns, rows, self.seed, self.threads)
            return _Start(sets, layout, samples, seeds)

        start = start_on(layout)
        if not (screens and self.learns_cuts):
            return start
        read = _core.bits_to_read(start.samples, rows, start.seeds, self.seed)
        return start if len(read) == len(layout) else start_on(layout.take(read))

    def _untrained(self, start: _Start) -> TsetlinModel:
        schema, layout, examples = start.sets.schema, start.layout, self.examples
        if self.learns_cuts:
            schema, layout = layout.with_used_edges(schema)
        schema, layout = start.sets.in_labels(schema, layout)
        size = len(examples.y), len(layout), len(examples.classes)
        settings = resolve(*size, len(start.seeds) > 0, self.given)
        if self._picks and "n_epochs" not in self.given:
            epochs = {"n_epochs": settings.n_epochs // _SOONER}
            settings = resolve(*size, len(start.seeds) > 0, self.given | epochs)
        machine = settings.machine(len(layout), count := len(examples.classes), self.seed)
        machine.start_from(start.seeds)
        scale = machine.biases(), _SHARPNESS / settings.threshold, np.zeros(count)
        return TsetlinModel(
            schema,
            layout,
            examples.classes,
            settings,
            self.seed,
            machine,
            *scale,
            relation=self.relation,
            target=self.data.target.column.name,
            bit_shares=start.samples.shares(),
        )

    def _refit(self, machine: Trained) -> _core.Scorecard | None:
        """The machine's clauses with a weight for each class, unless they are too many."""
        examples = machine.examples
        rows = examples.y, len(examples.classes), examples.weighted(examples.emphasis())
        card = _core.refit(machine.whole.rules, machine.samples, *rows, self.seed)
        return card and self._centred(card.rules, machine.samples, card.unit)

    def _centred(
        self, votes: _core.WeightedClauses, samples: _core.Samples, unit: float
    ) -> _core.Scorecard:
        """Centres each class's vote sum, so that the folds' calibration suits the final machine."""
        count = len(self.examples.classes)
        coverage = votes.shares(samples, self.examples.y, count)[:, 0]
        means = np.bincount(votes.classes, coverage * votes.weights, count)
        return _core.Scorecard(votes, -means.astype(float), unit)

    def _fold(self, held_out: NDArray[np.uint32], settings: Settings, unit: float) -> Trained:
        start = self._start(examples := self.examples.without(held_out))
        machine = settings.machine(len(start.layout), len(examples.classes), self.seed)
        machine.start_from(start.seeds)
        weights = examples.weighted(examples.emphasis())
        for _ in range(settings.n_epochs):
            machine.train_epoch(start.samples, examples.y, self.threads, weights, averages=True)
        whole = self._centred(machine.clauses(), start.samples, unit)
        return Trained(start.samples, start.layout.columns, start.seeds, whole, examples, held_out)
