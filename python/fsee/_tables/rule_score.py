"""A rule model's score and calibration on held-out rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._saved import saved_as
from fsee._tables.examples import Examples, Floats
from fsee._tables.held_out import held_out_summary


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

    @classmethod
    def calibrating(
        cls, scores: Floats, examples: Examples, folds: list[NDArray[np.uint32]]
    ) -> tuple[tuple[float, Floats], Self]:
        """Returns (slope, shifts) that calibrate `scores` without class weights, and the score."""
        rows = examples.take(np.concatenate(folds)).core()
        plain = _core.validate(scores, rows)
        found = _core.with_priors(plain, scores, rows, examples.priors)
        if examples.is_real:
            metric = "r2"
            figures = {"rmse": found.loss**0.5, "baseline_rmse": found.baseline_loss**0.5}
        else:
            metric = "auc" if len(examples.classes) == 2 else "mean_auc"
            figures = {"accuracy": found.accuracy, "baseline_accuracy": found.baseline_accuracy}
            figures |= {"log_loss": found.loss, "baseline_log_loss": found.baseline_loss}
        return plain.calibration, cls(
            metric=metric,
            score=None if np.isnan(found.score) else found.score,
            beats_baseline=found.beats_baseline,
            folds=len(folds),
            rows=sum(map(len, folds)),
            figures=figures,
            calibration=tuple(found.bins),
        )

    def summary(self) -> dict[str, Any]:
        metric, beats, names = self.metric, self.beats_baseline, ("predicted", "observed", "rows")
        common = held_out_summary(
            metric, self.score, beats_baseline=beats, folds=self.folds, rows=self.rows
        )
        bins = [dict(zip(names, means, strict=True)) for means in self.calibration]
        return common | self.figures | {"calibration": bins}
