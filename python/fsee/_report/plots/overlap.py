"""The overlap plot: a policy's actions over the logged actions, against each of a few columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import NDArray

from fsee._encode.column import Column
from fsee._logs.inputs import Numbers, has_labels
from fsee._phrases import shortened
from fsee._read.cells import label
from fsee._report.overlap import Overlap

_MOST_TICKS = 12
_LOGGED, _CHOSEN = "#9aa3ab", "#1f6fb2"


def plot_overlap(overlap: Overlap) -> Figure:
    count = len(overlap.logged)
    steps = {Column("Sampled steps", "ordered", "number", (), (0,)): np.arange(count, dtype=float)}
    columns = overlap.columns or steps
    across = min(len(columns), 2)
    down = -(-len(columns) // across)
    figure = Figure(figsize=(8, 0.5 + 3 * down), layout="constrained")
    panels = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    rng = np.random.default_rng(0)
    logged = _heights(overlap, overlap.logged, rng.uniform(-0.35, 0.35, count))
    chosen = _heights(overlap, overlap.chosen, rng.uniform(-0.12, 0.12, count))
    for axes, (column, values) in zip(panels, columns.items(), strict=False):
        gaps = np.diff(np.unique(values[~np.isnan(values)]))
        spread = 0 if column.binned or not len(gaps) else 0.3 * gaps.min()
        places = values + rng.uniform(-spread, spread, count)
        axes.scatter(places, logged, 14, _LOGGED, alpha=0.5, linewidths=0, label="Logged")
        axes.scatter(places, chosen, 5, _CHOSEN, alpha=0.7, linewidths=0, label="The policy")
        axes.set_xlabel(shortened(column.name), parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        if has_labels(column) or column.content == "text":
            _name_ticks(axes.xaxis, column.labels[: column.arity - column.has_other], 30)
        elif column.content != "number" and column.kind != "boolean":
            axes.xaxis.set_major_locator(MaxNLocator(3))
            axes.xaxis.set_major_formatter(
                FuncFormatter(lambda value, _, kind=column.content: label(round(value), kind))
            )
        elif not column.binned and len(column.values) <= _MOST_TICKS:
            axes.set_xticks(list(map(float, column.values)), column.labels[: len(column.values)])
    for axes in panels[len(columns) :]:
        axes.set_visible(False)
    for axes in panels[::across]:
        axes.set_ylabel("Action")
    if overlap.amounts is None:
        _name_ticks(panels[0].yaxis, list(map(str, overlap.labels)), 0)
    keys = panels[0].get_legend_handles_labels()
    figure.legend(*keys, loc="outside upper center", ncols=2, frameon=False, markerscale=2)
    return figure


def _heights(overlap: Overlap, actions: NDArray[Any], jitter: Numbers) -> Numbers:
    heights = actions + jitter if overlap.amounts is None else overlap.amounts[actions.clip(0)]
    return np.where(actions < 0, np.nan, heights)


def _name_ticks(axis: Axis, names: Sequence[str], rotation: float) -> None:
    shown = range(0, len(names), -(-len(names) // _MOST_TICKS))
    crowded = sum(len(names[place]) + 2 for place in shown) > 45
    axis.set_ticks(
        shown,
        [shortened(names[place]) for place in shown],
        parse_math=False,
        rotation=rotation if crowded else 0,
    )
