"""A rule model's score and calibration on held-out rows."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._saved import saved_as
from fsee._tables.examples import Examples
from fsee._tables.held_out import MOST_PARTS, held_out_summary, margin_of_mean
from fsee._tables.weights import Floats


@saved_as("RuleScore")
@dataclass(frozen=True)
class RuleScore:
    metric: str
    score: float | None
    """The held-out AUC or R squared; None if the held-out rows are all of one class."""
    beats_baseline: bool
    folds: int
    rows: int
    figures: dict[str, float]
    """The accuracy and log loss, or the RMSE, each with a "baseline_" key for a constant model."""
    calibration: tuple[tuple[float, float, float], ...]
    """For each bin of similar predictions: the mean prediction, mean outcome and row count."""
    margin: float | None = None
    """Half the width of the score's 95% interval."""

    @classmethod
    def calibrating(
        cls, scores: Floats, examples: Examples, folds: list[NDArray[np.uint32]]
    ) -> tuple[tuple[float, Floats], Self]:
        """Returns (slope, shifts) that calibrate `scores` without class weights, and the score."""
        held = examples.take(np.concatenate(folds))
        rows = held.core()
        plain = _core.validate(scores, rows)
        found = _core.with_priors(plain, scores, rows, examples.priors)
        if examples.is_real:
            metric = "r2"
            squares = {"rmse": found.squared_error, "baseline_rmse": found.baseline_squared_error}
            figures = {name: square**0.5 for name, square in squares.items()}
        else:
            metric = "auc" if len(examples.classes) == 2 else "mean_auc"
            figures = {"accuracy": found.accuracy, "baseline_accuracy": found.baseline_accuracy}
            figures |= {"log_loss": found.loss, "baseline_log_loss": found.baseline_loss}
        margin = _margin(found, scores, replace(held, weights=held.weighted()))
        # The folds' models share their rows' luck, which Nadeau and Bengio's factor allows for.
        widening = (1 + len(held.y) / (len(examples.y) - len(folds[0]))) ** 0.5
        return plain.calibration, cls(
            metric=metric,
            score=None if np.isnan(found.score) else found.score,
            beats_baseline=found.beats_baseline,
            folds=len(folds),
            rows=sum(map(len, folds)),
            figures=figures,
            calibration=tuple(found.bins),
            margin=margin and margin * widening,
        )

    def calibration_of(self, label: int) -> tuple[tuple[float, float, float], ...]:
        """With two classes, the bins for the chance of either, lowest first."""
        flipped = ((1 - chance, 1 - share, rows) for chance, share, rows in self.calibration[::-1])
        return self.calibration if label else tuple(flipped)

    def summary(self) -> dict[str, Any]:
        metric, beats, names = self.metric, self.beats_baseline, ("predicted", "observed", "rows")
        common = held_out_summary(
            metric, self.score, self.margin, beats_baseline=beats, folds=self.folds, rows=self.rows
        )
        bins = [dict(zip(names, means, strict=True)) for means in self.calibration]
        return common | self.figures | {"calibration": bins}


def _margin(found: _core.Validation, scores: Floats, held: Examples) -> float | None:
    """The score's margin by a jackknife that leaves out a tenth of the rows, in whole blocks."""
    if len(held.blocks):
        blocks = np.unique(held.blocks, return_inverse=True)[1]
    else:  # dealt at random within each class, as the folds are
        luck = np.random.default_rng(0).random(len(held.y))
        blocks = np.argsort(np.argsort(luck + (0 if held.is_real else held.y)))
    count = min(MOST_PARTS, int(blocks.max()) + 1)
    parts = blocks * count // (blocks.max() + 1) if held.in_order else blocks % count
    rests = (
        [np.flatnonzero(parts != part).astype(np.uint32) for part in range(count)]
        if count > 1
        else []
    )
    pseudo = [
        (1 - count) * _core.score_on(found, scores[rest], held.take(rest).core()) for rest in rests
    ]
    return margin_of_mean(pseudo) if np.isfinite(pseudo).all() else None
