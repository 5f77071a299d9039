"""A map of interactions along the genome, and a quantile plot of the tests of single columns."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from fsee._phrases import shortened
from fsee._report.plots.curves import tidy

_STYLES = (("#c0392b", 2.0, "-"), ("#1f6fb2", 2.0, "-"), ("#999999", 0.8, ":"))
_MOST_ARCS = 100
_MOST_POINTS = 1000


def plot_arcs(
    chromosomes: NDArray[np.str_],
    positions: NDArray[np.int64],
    sets: Mapping[str, Sequence[Sequence[int]]],
    singles: Sequence[int],
) -> Figure:
    """`sets` has three kinds of set, by name: interactions, linked neighbours, and the others."""
    names, firsts, numbers, sizes = np.unique(chromosomes, True, True, True)
    places = np.lexsort((positions, firsts[numbers])).argsort() + 0.5
    total, in_order = len(places), firsts.argsort()
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    axes = figure.subplots()
    turn = np.linspace(0, np.pi, 60)
    for (kind, own), (colour, width, dashes) in zip(sets.items(), _STYLES, strict=True):
        label: str | None = kind
        for snps in own[:_MOST_ARCS]:
            for left, right in pairwise(sorted(places[list(snps)])):
                across = (left + right) / 2 + (right - left) / 2 * np.cos(turn)
                height = (0.1 + 0.9 * (right - left) / total) * np.sin(turn)
                axes.plot(
                    across, height, dashes, color=colour, linewidth=width, label=label, zorder=width
                )
                label = None
    if singles:
        axes.plot(
            places[list(singles)],
            [-0.09] * len(singles),
            "^",
            color="black",
            markersize=4,
            label="Single effect",
        )
    ends = sizes[in_order].cumsum()
    shades = ["#555555", "#bbbbbb"] * len(ends)
    axes.barh(-0.03, sizes[in_order], 0.05, left=ends - sizes[in_order], color=shades[: len(ends)])
    is_wide = sizes[in_order] > total / 80
    labels = [shortened(name, 6, 2) or "Unplaced" for name in names[in_order][is_wide]]
    axes.set_xticks((ends - sizes[in_order] / 2)[is_wide], labels, parse_math=False, size="small")
    axes.set(xlabel="Chromosome", xlim=(0, total), ylim=(-0.13, 1.03), yticks=[])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    return figure


def plot_quantiles(log_ps: NDArray[np.float64]) -> Figure:
    """Each p against that expected at its rank. Ranks are thinned where they are dense."""
    ranks = np.unique(np.geomspace(1, len(log_ps), _MOST_POINTS).round().astype(int))
    expected, seen = (
        -np.log10((ranks - 0.5) / len(log_ps)),
        -np.sort(log_ps)[ranks - 1] / np.log(10),
    )
    figure = Figure(figsize=(5.2, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, expected[0]], [0, expected[0]], color="black", linestyle="--", linewidth=1)
    axes.plot(expected, seen, ".", color=_STYLES[1][0])
    if seen[0] > 20:  # a few strong columns would flatten the rest
        axes.set_yscale("symlog", linthresh=10, linscale=2)
        axes.set_yticks([0, 2, 4, 6, 8], minor=True)
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("{x:g}")
    tidy(axes, "Observed -log10 p", "Expected -log10 p")
    axes.margins(0.04)
    axes.set_ylim(bottom=0)
    return figure
