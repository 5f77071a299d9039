"""Describes the cross-validated score of a feature selection in plain words."""

from collections.abc import Mapping
from typing import Any

from fsee import _core
from fsee._phrases import counted
from fsee._tables.boundary import Boundary, HeldOut

METRICS = {"auc": "AUC", "mean_auc": "mean AUC", "r2": "R²", "rank_r2": "R² on ranks"}


def score_fact(summary: Mapping[str, Any]) -> dict[str, str]:
    """The held-out score as a headline figure {label: text} for the HTML report; empty if none."""
    if summary["score"] is None:
        return {}
    score = "{score:.3f} (baseline {baseline:g})".format_map(summary)
    return {f"Held-out {METRICS[summary['metric']]}": score}


def scored(summary: Mapping[str, Any]) -> str:
    """The score with its interval, if it has one."""
    interval = "" if summary["low"] is None else " (95% interval {low:z.3f} to {high:z.3f})"
    return f"{{score:z.3f}}{interval}".format_map(summary)


def score_line(boundary: Boundary, held_out: HeldOut) -> str:
    if not held_out.scores:
        return "Held out: the rows or the classes are too few to score the selection."
    summary = held_out.summary()
    line = f"Held out: {METRICS[held_out.metric]} {scored(summary)}, against "
    if held_out.base_rate is None:
        line += "0 for predicting the mean"
    else:
        label, share = held_out.base_rate
        line += f"0.5 for guessing ({boundary.target.name} is {label} in {share:.1%} of rows)"
    line += f". Columns were selected anew in {counted(len(held_out.scores), 'fold')}"
    if _core.MOST_HELD_OUT_ROWS < boundary.rows > held_out.rows:
        line += f" of {held_out.rows:,} sampled rows, in which faint columns may not show"
    if held_out.out_of_time:
        line += ", and the time budget cut that short"
    return f"{line}."
