"""Calibration plots, and histograms of predictions."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from fsee._report.plots.curves import tidy

_BLUE = "#1f6fb2"


def plot_calibration(points: Sequence[tuple[float, float, float]], chances: bool) -> Figure:
    """Plots (mean prediction, mean outcome, rows) points; with `chances`, adds 95% intervals."""
    predicted, observed, rows = np.transpose(points)
    figure = Figure(figsize=(5.2, 4.6), layout="constrained")
    axes = figure.subplots()
    ends = min(*predicted, *observed), max(*predicted, *observed)
    axes.plot(ends, ends, color="black", linestyle="--", linewidth=1, label="Perfect")
    if chances:  # Wilson's interval, whose width is not zero at proportions of 0 and 1
        extra = 1.96**2 / rows
        middle = (observed + extra / 2) / (1 + extra)
        margin = np.sqrt(extra * observed * (1 - observed) + extra**2 / 4) / (1 + extra)
        axes.vlines(predicted, middle - margin, middle + margin, _BLUE, alpha=0.4)
    axes.plot(predicted, observed, "o", color=_BLUE, label="Held-out rows")
    tidy(axes, "Observed", "Predicted")
    axes.margins(0.05)
    axes.legend(frameon=False, loc="upper left")
    return figure


def plot_histogram(values: Sequence[float]) -> Figure:
    figure = Figure(figsize=(8, 3), layout="constrained")
    axes = figure.subplots()
    axes.hist(values, bins=30, color=_BLUE)
    tidy(axes, "Rows", "Prediction")
    return figure
