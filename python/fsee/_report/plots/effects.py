"""A grid of partial dependence plots, one for each selected column."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from fsee._encode.column import Column
from fsee._phrases import printable, shortened
from fsee._report.effects import Curve, quantity, spelt, split_labels
from fsee._report.held_out import METRICS
from fsee._tables.boundary import Boundary, Effect

_MAX_PANELS, _ACROSS = 24, 3
_MAX_LABEL, _MAX_LABELS = 14, 12
_COLOURS = "#1f6fb2", "#d9822b"


def plot_effects(boundary: Boundary) -> Figure:
    """A panel for each kept column, most useful first. Panels of one quantity share a y axis."""
    if boundary.links and not boundary.effects:
        raise ValueError("This selector was saved without its effects. Fit it again to plot them.")
    held_out = boundary.held_out
    if held_out and held_out.scores:
        worth = list(held_out.losses)
    else:
        worth = [float(np.std([*e.predictions, *e.lower, *e.upper])) for e in boundary.effects]
    shown = sorted(range(len(worth)), key=lambda place: -worth[place])[:_MAX_PANELS]
    across = max(1, min(len(shown), 2 if len(shown) == 4 else _ACROSS))
    down = max(1, math.ceil(len(shown) / across))
    figure = Figure(figsize=(max(5.5, 3.2 * across), 0.5 + 2.6 * down), layout="constrained")
    title = f"Effects on {shortened(boundary.target.name)}"
    if len(shown) < len(worth):
        title += f" (the first {len(shown)} of {len(worth):,} columns)"
    if held_out and held_out.scores:
        title += f": held-out {METRICS[held_out.metric]} {held_out.summary()['score']:.3f}"
    figure.suptitle(title if shown else f"{title}\nNo column was kept.", parse_math=False)
    first: dict[str, Axes] = {}
    for number, place in enumerate(shown):
        effect = boundary.effects[place]
        what = quantity(boundary, effect)
        axes = figure.add_subplot(down, across, number + 1, sharey=first.get(what))
        first.setdefault(what, axes)
        _draw(axes, boundary, effect)
        axes.set_ylabel(textwrap.fill(printable(what[4:])[:75], 26), parse_math=False, size="small")
        if held_out and held_out.scores:
            added = f"{round(held_out.losses[place], 3) + 0.0:+.3f} {METRICS[held_out.metric]}"
            kept = f"kept in {held_out.times_kept[place]} of {len(held_out.scores)} folds"
            axes.set_title(f"{added}, {kept}", fontsize="small", color="0.35")
    return figure


def _draw(axes: Axes, boundary: Boundary, effect: Effect) -> None:
    curve = Curve(boundary.schema.columns[effect.feature], effect)
    places, labels = curve.places, [shortened(text, _MAX_LABEL, tail=4) for text in curve.labels]
    lines = {"": effect.predictions}
    if effect.split is not None:
        lines = dict(zip(split_labels(boundary, effect), (effect.lower, effect.upper), strict=True))
    order = np.argsort(effect.predictions) if len(labels) > 2 else np.arange(len(labels))
    if len(order) > _MAX_LABELS:
        order = np.r_[order[: _MAX_LABELS // 2], order[-_MAX_LABELS // 2 :]]
    drawn = []
    for heights, colour in zip(lines.values(), _COLOURS, strict=False):
        if len(places) > 1:
            marker = "" if curve.column.binned else "."
            drawn += axes.plot(places, heights[: len(places)], color=colour, marker=marker)
            if len(heights) > len(places):
                axes.axhline(heights[-1], color=colour, linestyle=":", linewidth=1)
        else:
            drawn += axes.plot(np.array(heights)[order], "o", color=colour)
    name = shortened(curve.column.name)
    if len(places) <= 1:
        _label(axes, np.arange(len(order)), [labels[i] for i in order])
        axes.set_xlim(-0.5, len(order) - 0.5)
        if len(order) < len(labels):
            name += f" (the extremes of {len(labels)})"
    elif curve.column.content == "text":
        _label(axes, places, labels[: len(places)])
    else:
        whole = bool((places % 1 == 0).all())
        axes.xaxis.set_major_locator(
            MaxNLocator(4 if curve.column.content == "number" else 2, integer=whole)
        )
        axes.xaxis.set_major_formatter(_formatter(float(np.ptp(places)), curve.column))
    if 1 < len(places) < len(labels):
        name += " (dotted: missing)"
    if len(lines) > 1:
        legend = axes.legend(drawn, list(map(shortened, lines)), fontsize="x-small", frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)
    if effect.quantity == "chance":
        axes.yaxis.set_major_formatter(FuncFormatter(lambda chance, _: f"{100 * chance:.4g}%"))
    elif effect.quantity != "error" and boundary.target.content in ("date", "time"):
        axes.yaxis.set_major_formatter(
            _formatter(float(np.ptp(effect.predictions)), boundary.target)
        )
    axes.set_xlabel(name, parse_math=False)
    axes.tick_params(labelsize="small")
    axes.grid(axis="y", color="0.92")
    axes.spines[["top", "right"]].set_visible(False)


def _formatter(span: float, column: Column) -> FuncFormatter:
    return FuncFormatter(lambda value, _: spelt(value, span, column))


def _label(axes: Axes, places: np.ndarray, labels: list[str]) -> None:
    axes.set_xticks(places, labels, parse_math=False)
    if len(labels) * max(map(len, labels)) > 30:
        for text in axes.get_xticklabels():
            text.set(rotation=45, ha="right", rotation_mode="anchor")
