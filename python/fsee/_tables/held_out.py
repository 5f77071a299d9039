"""The summary of a held-out score, which selections and rule models share."""

from collections.abc import Sequence
from statistics import stdev
from typing import Any

_T_QUANTILES = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)
"""The 0.975 quantiles of Student's t, for 1 to 9 degrees of freedom."""
MOST_PARTS = len(_T_QUANTILES) + 1


def held_out_summary(
    metric: str,
    score: float | None,
    margin: float | None,
    *,
    beats_baseline: bool,
    folds: int,
    rows: int,
) -> dict[str, Any]:
    low = high = None
    if score is not None and margin is not None:
        low, high = score - margin, min(score + margin, 1.0)
        low = max(low, 0.0) if metric.endswith("auc") else low
    scores = {
        "metric": metric,
        "score": score,
        "low": low,
        "high": high,
        "baseline": baseline_of(metric),
    }
    return scores | {"beats_baseline": beats_baseline, "folds": folds, "rows": rows}


def margin_of_mean(parts: Sequence[float]) -> float | None:
    """Half the 95% interval of the mean of up to `MOST_PARTS` independent numbers, if several."""
    count = len(parts)
    return float(_T_QUANTILES[count - 2] * stdev(parts) / count**0.5) if count > 1 else None


def baseline_of(metric: str) -> float:
    """The AUC or R squared of a constant prediction."""
    return 0.5 if metric.endswith("auc") else 0.0
