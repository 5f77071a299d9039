"""Fits a Tsetlin machine's rules, and cross-validates to choose their number and calibrate them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.dataset import Dataset
from fsee._progress import track
from fsee._tables.bits import BitLayout
from fsee._tables.examples import Examples
from fsee._tables.rule_score import RuleScore
from fsee._tables.tsetlin import TsetlinModel, scores
from fsee._tables.tsetlin_settings import Settings, resolve
from fsee._tables.weights import Floats

MaxRules = int | Literal["auto"] | None
_Folds = list[NDArray[np.uint32]]
_Tried = tuple[_core.Samples, list[_core.Scorecard]]

_SHARPNESS = 2.0
"""Before calibration, the log-odds between classes whose vote sums differ by the threshold."""
_SIZES = (*range(1, 11), 12, 14, 16, 18, 20, 23, 26, 30, 35, 40, 50, 60, 80, 100)
"""The rule counts that max_rules="auto" tries, besides keeping all the machine's clauses."""
_MOST_FOR_A_NUMBER = 200
"""The cap on rules for a real target, where keeping all the machine's clauses is not an option."""


class _Start(NamedTuple):
    """A machine's input bits and initial clauses. Both depend on y, so each fold finds its own."""

    layout: BitLayout
    samples: _core.Samples
    seeds: _core.WeightedClauses


@dataclass(frozen=True)
class RuleFit:
    data: Dataset
    examples: Examples
    given: dict[str, Any]
    """The settings that the user chose."""
    learns_cuts: bool
    max_rules: MaxRules
    seed: int
    threads: int
    verbose: bool
    relation: str | None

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
        folds, negligible = self.examples.folds(self.seed)
        training = self.examples.without(folds[0]) if negligible else self.examples
        start = self._start(training)
        model = self._untrained(start)
        if not self.data.usable and not training.is_real:
            model.tallies = np.zeros(len(model.classes), np.int64)
            model.train(start.samples, self.examples, 1, self.threads)
            return adopt(model)
        model.emphasis = training.emphasis() if folds else None
        if not training.is_real:  # a regressor cannot predict until its rules are picked
            adopt(model)
        model.train(start.samples, training, model.settings.n_epochs, self.threads, self.verbose)
        whole, sizes = model.scorecard(), self._sizes
        if folds:
            whole = self._centred(whole.rules, start.samples, whole.unit)

        if negligible:
            tried = [(start.samples, self._scorecards(start, training, whole))]
        else:
            each = track(folds, len(folds), "Scoring on held-out rows", self.verbose)
            tried = [self._fold(rows, model.settings, whole.unit) for rows in each]
        held = [(bits.take(fold), cards) for (bits, cards), fold in zip(tried, folds, strict=True)]
        size, found = self._choose(held, folds) if folds else (sizes[-1], None)
        card = whole if size is None else self._pick(start, training, whole, [size])[0]
        card, model.held_out = self._calibrated(card, found, folds, picked=size is not None)
        if size is not None:
            figures = model.held_out.figures if model.held_out else {}
            card = card.in_readable_units(figures.get("rmse", np.inf))
            model = replace(model, votes=card.rules, emphasis=None)
        classes = np.array([None]) if training.is_real else model.classes
        model = replace(model, classes=classes, base=card.base, unit=card.unit)
        if self._refits and found is not None:
            again, rows = self._held_out_scores(held, -1), self._held_out_rows(folds)
            if _core.worth_refitting(_core.validate(found, rows), _core.validate(again, rows)):
                card = tried[0][1][-1] if negligible else self._refit(start, training, whole)
                model = model.refitted(*self._calibrated(card, again, folds))
        model.count_shares(start.samples, self.examples)
        return adopt(model)

    def _calibrated(
        self, card: _core.Scorecard, found: Floats | None, folds: _Folds, picked: bool = False
    ) -> tuple[_core.Scorecard, RuleScore | None]:
        """Calibrates `card` by the scores `found` on held-out rows, and says how good they are."""
        slope, shifts, score = 1.0, np.zeros(len(card.base)), None
        if found is not None:
            calibration, score = RuleScore.calibrating(found, self.examples, folds)
            if len(card.rules) or not picked:
                slope, shifts = calibration
        if not self.examples.is_real and (found is not None or picked):
            shifts += np.log(self.examples.priors)
        return card.calibrated(slope, shifts), score

    def _start(self, examples: Examples, screens: bool = True) -> _Start:
        data, rows = self.data, examples.core()
        layout = BitLayout.fit(
            data.schema, data.codes, rows if self.learns_cuts else None, self.seed
        )

        def start_on(layout: BitLayout) -> _Start:
            samples, columns = layout.samples(data.codes, self.threads), layout.columns.tolist()
            seeds = _core.interaction_clauses(samples, columns, rows, self.seed, self.threads)
            return _Start(layout, samples, seeds)

        start = start_on(layout)
        if not (screens and self.learns_cuts):
            return start
        read = _core.bits_to_read(start.samples, rows, start.seeds, self.seed)
        return start if len(read) == len(layout) else start_on(layout.take(read))

    def _untrained(self, start: _Start) -> TsetlinModel:
        schema, layout, examples = self.data.schema, start.layout, self.examples
        if self.learns_cuts:
            schema, layout = layout.with_used_edges(schema)
        size = len(examples.y), len(layout), len(examples.classes)
        settings = resolve(*size, len(start.seeds) > 0, self.given)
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
        )

    @cached_property
    def _sizes(self) -> list[int | None]:
        """The numbers of rules to try, fewest first. None means all of the machine's clauses."""
        if isinstance(self.max_rules, int):
            return [self.max_rules]
        if self.examples.is_real:
            return [*(_SIZES if self.max_rules else ()), _MOST_FOR_A_NUMBER]
        few_classes = len(self.examples.classes) <= _SIZES[-1]
        return [*(_SIZES if self.max_rules and few_classes else ()), None]

    @property
    def _refits(self) -> bool:
        """Whether to try new weights on the whole machine. The paper's pruning keeps its own."""
        return self._sizes == [None] and self.given["prune"] != "sampled"

    def _refit(self, start: _Start, examples: Examples, whole: _core.Scorecard) -> _core.Scorecard:
        """The clauses of `whole` with a weight for each class, or as they are if too many."""
        rows = examples.y, len(examples.classes), examples.weighted(examples.emphasis())
        card = _core.refit(whole.rules, start.samples, *rows, self.seed)
        return whole if card is None else self._centred(card.rules, start.samples, card.unit)

    def _centred(
        self, votes: _core.WeightedClauses, samples: _core.Samples, unit: float
    ) -> _core.Scorecard:
        """Centres each class's vote sum, so that the folds' calibration suits the final machine."""
        count = len(self.examples.classes)
        coverage = votes.shares(samples, self.examples.y, count)[:, 0]
        means = np.bincount(votes.classes, coverage * votes.weights, count)
        return _core.Scorecard(votes, -means.astype(float), unit)

    def _pick(
        self, start: _Start, examples: Examples, whole: _core.Scorecard, sizes: list[int]
    ) -> list[_core.Scorecard]:
        sources = [start.seeds, whole.rules]
        return _core.pick_rules(start.samples, examples.core(), sources, sizes, self.seed)

    def _scorecards(
        self, start: _Start, examples: Examples, whole: _core.Scorecard
    ) -> list[_core.Scorecard]:
        if self._refits:
            return [whole, self._refit(start, examples, whole)]
        numbers = [size for size in self._sizes if size is not None]
        picked = self._pick(start, examples, whole, numbers) if numbers else []
        return [*picked, whole] if None in self._sizes else picked

    def _fold(self, held_out: NDArray[np.uint32], settings: Settings, unit: float) -> _Tried:
        start = self._start(examples := self.examples.without(held_out))
        machine = settings.machine(len(start.layout), len(examples.classes), self.seed)
        machine.start_from(start.seeds)
        weights = examples.weighted(examples.emphasis())
        for _ in range(settings.n_epochs):
            machine.train_epoch(start.samples, examples.y, self.threads, weights, averages=True)
        whole = self._centred(machine.clauses(), start.samples, unit)
        return start.samples, self._scorecards(start, examples, whole)

    def _held_out_rows(self, folds: _Folds) -> _core.Examples:
        return self.examples.take(np.concatenate(folds)).core()

    def _held_out_scores(self, held: list[_Tried], place: int) -> Floats:
        return np.concatenate([scores(cards[place], bits, self.threads) for bits, cards in held])

    def _choose(self, held: list[_Tried], folds: _Folds) -> tuple[int | None, Floats]:
        """Chooses the number of rules (None for all), and returns it with its held-out scores."""
        sizes, scores_at = self._sizes, partial(self._held_out_scores, held)
        if self.max_rules != "auto":
            return sizes[0], scores_at(0)
        rows = self._held_out_rows(folds)
        validations = [_core.validate(scores_at(place), rows) for place in range(len(sizes))]
        if sizes[-1] is None and len(sizes) > 1:
            best_picked = min(validations[:-1], key=lambda validation: validation.loss)
            if not _core.worth_its_length(validations[-1], best_picked):
                validations.pop()
        if (best := _core.simplest_good_enough(validations)) is None:
            return 0, np.zeros_like(scores_at(0))
        return sizes[best], scores_at(best)
