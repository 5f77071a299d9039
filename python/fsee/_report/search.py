"""The scores of a search, against each of its settings."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from fsee._report.curves import Floats, tidy


def plot_search(
    title: str,
    settings: Mapping[str, Floats],
    scores: Mapping[str, Floats],
    optima: Mapping[str, float],
) -> Figure:
    """A column for each positive setting, a row for each score, and a dot for each trial."""
    figure = Figure(figsize=(11, 1 + 2.4 * len(scores)), layout="constrained")
    grid = figure.subplots(len(scores), len(settings), sharex="col", sharey="row", squeeze=False)
    for row, (score, y) in zip(grid, scores.items(), strict=True):
        for axes, (setting, x) in zip(row, settings.items(), strict=True):
            axes.scatter(x, y, s=14, alpha=0.7, linewidths=0)
            if x.max() > 100 * x.min():
                axes.set_xscale("log", base=2)
            if score in optima:
                axes.axhline(optima[score], color="black", linestyle="--", linewidth=1)
            tidy(axes, score, setting)
            axes.margins(x=0.05)
            axes.label_outer()
    figure.suptitle(title)
    return figure
