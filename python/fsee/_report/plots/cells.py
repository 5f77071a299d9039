"""The target's class shares or its mean, for each joint value (cell) of a set of columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from fsee._phrases import shortened

_MAX_BARS = 32


def plot_cells(
    counts: NDArray[np.int64], cells: Sequence[str], classes: Sequence[str], label: str
) -> Figure:
    """Plots `counts[cell, class]` as shares. Only the `_MAX_BARS` fullest cells are drawn."""
    rows = counts.sum(axis=1)
    figure, axes, shown = _fullest(rows, cells, label, "Share of the rows")
    shares, places = counts[shown] / rows[shown, None], range(len(shown))
    colours = colormaps["cividis"](np.linspace(0.1, 0.9, len(classes)))
    bars = [
        axes.barh(places, share, 0.7, left=end - share, color=colour)
        for share, end, colour in zip(shares.T, shares.cumsum(axis=1).T, colours, strict=True)
    ]
    axes.bar_label(bars[-1], [f"{count:,} rows" for count in rows[shown]], padding=4, size="small")
    axes.set_xlim(0, 1)
    keys = [bar.patches[0] for bar in bars], list(map(shortened, classes))
    legend = figure.legend(*keys, loc="outside upper center", ncols=5, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


def plot_means(
    places: NDArray[np.intp], values: NDArray[Any], cells: Sequence[str], label: str
) -> Figure:
    """Plots the mean of `values` in each cell, with its interval. `places` has each row's cell."""
    rows = np.bincount(places)
    means = np.bincount(places, values) / rows
    margins = 1.96 * np.std(values - means[places]) / np.sqrt(rows)
    figure, axes, shown = _fullest(rows, cells, label, "Mean of the target, with its 95% interval")
    axes.errorbar(means[shown], range(len(shown)), xerr=margins[shown], fmt="o", color="#1f6fb2")
    for place, count in enumerate(rows[shown]):
        axes.text(
            1.01,
            place,
            f"{count:,} rows",
            transform=axes.get_yaxis_transform(),
            va="center",
            size="small",
        )
    axes.grid(alpha=0.25)
    return figure


def _fullest(
    rows: NDArray[np.integer], cells: Sequence[str], label: str, measure: str
) -> tuple[Figure, Axes, NDArray[np.intp]]:
    """A figure with a line for each of the fullest cells, and which those are."""
    shown = np.sort(np.argsort(-rows, kind="stable")[:_MAX_BARS])
    figure = Figure(figsize=(8, 1.3 + 0.28 * len(shown)), layout="constrained")
    axes = figure.subplots()
    axes.set_yticks(range(len(shown)), [shortened(cells[cell]) for cell in shown], parse_math=False)
    axes.set_ylabel(shortened(label), parse_math=False)
    cut = f" (the fullest {len(shown)} of {len(rows):,} cells)" if len(shown) < len(rows) else ""
    axes.set(xlabel=measure + cut, ylim=(len(shown) - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes, shown
