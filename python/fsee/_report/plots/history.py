"""A run's learning curve, drawn above the steps at which each feature was selected."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from fsee._phrases import shortened
from fsee._report.plots.curves import block_means, tidy
from fsee._tables.weights import Floats

Selections = Sequence[tuple[int, Sequence[str]]]

_MAX_ROWS = 20


def plot_history(
    rewards: Floats, episode_ends: NDArray[np.int64], returns: Floats, selections: Selections
) -> Figure:
    figure = Figure(figsize=(8, 6.5), layout="constrained")
    curve, timeline = figure.subplots(2, 1, sharex=True)
    if len(returns) > 1:
        curve.plot(block_means(episode_ends), block_means(returns))
        tidy(curve, "Mean return of an episode")
    else:
        curve.plot(block_means(np.arange(1, len(rewards) + 1)), block_means(rewards))
        tidy(curve, "Mean reward a step")
    curve.set_xlabel("")
    _draw_selections(timeline, selections, len(rewards))
    return figure


def _draw_selections(axes: Axes, selections: Selections, steps: int) -> None:
    spans: dict[str, list[tuple[int, int]]] = defaultdict(list)
    ends = [*(start for start, _ in selections[1:]), steps]
    for (start, names), end in zip(selections, ends, strict=True):
        for name in names:
            spans[name].append((start, end - start))
    shown = sorted(spans, key=lambda name: -sum(length for _, length in spans[name]))[:_MAX_ROWS]
    for row, name in enumerate(shown):
        axes.broken_barh(spans[name], (row - 0.35, 0.7), linewidth=0)
    axes.set_yticks(
        range(len(shown)), list(map(shortened, shown)), parse_math=False, fontsize="small"
    )
    axes.invert_yaxis()
    share = f" (the longest {len(shown)} of {len(spans)})" if len(spans) > len(shown) else ""
    tidy(axes, f"Selected{share}")
    axes.set_xlim(0, steps)
