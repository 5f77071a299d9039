"""A bar chart of named values."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from fsee._phrases import shortened

_MAX_BARS = 25


def plot_bars(values: Mapping[str, float], label: str) -> Figure:
    """A horizontal bar chart of the `_MAX_BARS` largest values, largest first."""
    shown = sorted(values, key=values.__getitem__, reverse=True)[:_MAX_BARS]
    figure = Figure(figsize=(8, 0.75 + 0.28 * len(shown)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(range(len(shown)), [values[name] for name in shown], 0.7, color="#1f6fb2")
    axes.bar_label(bars, fmt="{:,.0f}", padding=4, fontsize="small")
    axes.set_yticks(range(len(shown)), list(map(shortened, shown)), parse_math=False)
    cut = f" (the largest {len(shown)} of {len(values):,})" if len(values) > len(shown) else ""
    axes.margins(x=0.1)
    axes.set(xlabel=label + cut, ylim=(len(shown) - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    return figure
