"""Stacked bars of the target's class shares, for each joint value (cell) of a set of columns."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from numpy.typing import NDArray

from fsee._phrases import shortened

_MAX_BARS = 32


def plot_cells(
    counts: NDArray[np.int64], cells: Sequence[str], classes: Sequence[str], label: str
) -> Figure:
    """Plots `counts[cell, class]` as shares. Only the `_MAX_BARS` fullest cells are drawn."""
    rows = counts.sum(axis=1)
    shown = np.sort(np.argsort(-rows, kind="stable")[:_MAX_BARS])
    shares, places = counts[shown] / rows[shown, None], range(len(shown))
    figure = Figure(figsize=(8, 1.3 + 0.28 * len(shown)), layout="constrained")
    axes = figure.subplots()
    colours = colormaps["cividis"](np.linspace(0.1, 0.9, len(classes)))
    bars = [
        axes.barh(places, share, 0.7, left=end - share, color=colour)
        for share, end, colour in zip(shares.T, shares.cumsum(axis=1).T, colours, strict=True)
    ]
    axes.bar_label(bars[-1], [f"{count:,} rows" for count in rows[shown]], padding=4, size="small")
    axes.set_yticks(places, [shortened(cells[cell]) for cell in shown], parse_math=False)
    axes.set_ylabel(shortened(label), parse_math=False)
    cut = f" (the fullest {len(shown)} of {len(rows):,} cells)" if len(shown) < len(rows) else ""
    axes.set(xlabel="Share of the rows" + cut, xlim=(0, 1), ylim=(len(shown) - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    keys = [bar.patches[0] for bar in bars], list(map(shortened, classes))
    legend = figure.legend(*keys, loc="outside upper center", ncols=5, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure
