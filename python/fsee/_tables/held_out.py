"""The summary of a held-out score, which selections and rule models share."""

from typing import Any


def held_out_summary(
    metric: str, score: float | None, *, beats_baseline: bool, folds: int, rows: int
) -> dict[str, Any]:
    scores = {"metric": metric, "score": score, "baseline": baseline_of(metric)}
    return scores | {"beats_baseline": beats_baseline, "folds": folds, "rows": rows}


def baseline_of(metric: str) -> float:
    """The AUC or R squared of a constant prediction."""
    return 0.5 if metric.endswith("auc") else 0.0
