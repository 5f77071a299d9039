"""The figures of the papers' experiments: learning curves and hyperparameter searches."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from fsee._tables.weights import Floats

_BLOCKS = 80


def mean_and_margin(samples: Floats) -> tuple[Any, Any]:
    """The mean over the first axis, and the half-width of its normal 95% interval."""
    return samples.mean(axis=0), 1.96 * samples.std(axis=0, ddof=1) / np.sqrt(len(samples))


def block_means(values: NDArray[Any]) -> Floats:
    """Smooths a curve: the means of at most `_BLOCKS` consecutive blocks along the last axis."""
    length = values.shape[-1]
    bounds = np.linspace(0, length, min(_BLOCKS, length) + 1).astype(int)
    means: Floats = np.add.reduceat(values, bounds[:-1], axis=-1) / np.diff(bounds)
    return means


def tidy(axes: Axes, y_label: str, x_label: str = "Step") -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(x=0)
    axes.grid(alpha=0.25)


def plot_comparison(
    title: str,
    rewards: Mapping[str, Floats],
    reward_label: str,
    best_gain: float,
    best_total: float,
) -> Figure:
    """Plots each agent's per-step and total reward, with 95% bands, from [run, step] arrays."""
    figure = Figure(figsize=(11, 4.8), layout="constrained")
    each, total = figure.subplots(1, 2)
    steps = np.arange(1, next(iter(rewards.values())).shape[1] + 1)
    for name, runs in rewards.items():
        panels = (each, block_means(steps), block_means(runs)), (total, steps, runs.cumsum(axis=1))
        for axes, x, samples in panels:
            mean, margin = mean_and_margin(samples)
            (line,) = axes.plot(x, mean, label=name)
            axes.fill_between(
                x, mean - margin, mean + margin, color=line.get_color(), alpha=0.2, linewidth=0
            )
    each.axhline(best_gain, color="black", linestyle="--", linewidth=1, label="Exact optimum")
    total.axhline(best_total, color="black", linestyle="--", linewidth=1)
    tidy(each, f"{reward_label} a step")
    tidy(total, f"{reward_label} in total")
    figure.legend(*each.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.suptitle(title)
    return figure


def plot_epochs(title: str, panels: Mapping[str, Mapping[str, Sequence[float] | Floats]]) -> Figure:
    """Plots curves against the epoch, two panels to a row. Each row shares one legend."""
    rows = len(panels) // 2
    figure = Figure(figsize=(11, 1 + 3.4 * rows), layout="constrained")
    grid = figure.subplots(rows, 2, squeeze=False)
    for axes, (label, curves) in zip(grid.flat, panels.items(), strict=True):
        for name, values in curves.items():
            axes.plot(np.arange(1, len(values) + 1), values, label=name)
        tidy(axes, label, "Epoch")
        axes.locator_params("x", integer=True)
    for axes in grid[:, -1]:
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    figure.suptitle(title)
    return figure


def plot_search(
    title: str, settings: Mapping[str, Floats], scores: Mapping[str, Floats], best: float
) -> Figure:
    """Scatter plots of a hyperparameter search: a column for each setting, a row for each score."""
    figure = Figure(figsize=(11, 1 + 2.4 * len(scores)), layout="constrained")
    grid = figure.subplots(len(scores), len(settings), sharex="col", sharey="row", squeeze=False)
    for row, (score, y) in zip(grid, scores.items(), strict=True):
        for axes, (setting, x) in zip(row, settings.items(), strict=True):
            axes.scatter(x, y, s=14, alpha=0.7, linewidths=0)
            if x.max() > 100 * x.min():
                axes.set_xscale("log", base=2)
            tidy(axes, score, setting)
            axes.margins(x=0.05)
            axes.label_outer()
    for axes in grid[0]:  # `best` is the optimum of the first score
        axes.axhline(best, color="black", linestyle="--", linewidth=1)
    figure.suptitle(title)
    return figure
