"""Draws a learned dynamic Bayesian network, from this step's features to the next step's."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from fsee._phrases import shortened
from fsee._report.graph import Links, NamedGraph

_MAX_ROWS = 60
_FEATURE, _ITSELF, _REWARD, _TERMINATION = "#1f6fb2", "#9aa5b1", "#d9820b", "#b2272f"


def plot_network(graph: NamedGraph) -> Figure:
    """Draws each selected feature, with arrows to what depends on it in the next step."""
    shown = sorted(list(graph.dynamics)[:_MAX_ROWS])  # the features nearest to the reward
    rows = {feature: row for row, feature in enumerate(shown)}
    outcomes = [("Reward", graph.reward, _REWARD, -1.5)]
    if graph.termination:
        outcomes.append(("Termination", graph.termination, _TERMINATION, len(rows) + 0.5))
    bottom = len(rows) + (1.2 if graph.termination else -0.3)
    names = [shortened(name) for name in graph.named(shown)]
    width = 5.5 + 0.17 * max(map(len, names), default=0)
    height = 1.2 + (bottom + 2.2) * (0.38 if len(rows) <= 12 else 0.24)

    figure = Figure(figsize=(width, height), layout="constrained")
    axes = figure.subplots()
    for label, parents, colour, place in outcomes:
        for row in _rows_of(parents, rows):
            _arrow(axes, row, place, colour, alpha=0.8 if len(parents) <= 12 else 0.35)
        _node(axes, 1, place, label, colour, "D")
    for (child, row), name in zip(rows.items(), names, strict=True):
        for parent in _rows_of(graph.dynamics[child], rows):
            _arrow(axes, parent, row, _ITSELF if parent == row else _FEATURE, alpha=0.85)
        _node(axes, 0, row, name, _FEATURE)
        _node(axes, 1, row, name, _FEATURE)

    axes.set(xlim=(-0.03, 1.03), ylim=(bottom, -2.2), yticks=[], frame_on=False)
    axes.set_xticks([0, 1], ["This step", "Next step"], fontweight="bold")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    title = f"{len(graph.selected):,} of {len(graph.names):,} features selected"
    if len(rows) < len(graph.dynamics):
        title += f"; the {len(rows)} nearest to the reward are drawn"
    figure.suptitle(title)
    return figure


def _rows_of(parents: Links, rows: dict[int, int]) -> list[int]:
    return [rows[link.feature] for link in parents if link.feature in rows]


def _node(axes: Axes, column: int, row: float, name: str, colour: str, marker: str = "o") -> None:
    axes.plot(column, row, marker, color=colour, markersize=8)
    side, offset = ("left", 9) if column else ("right", -9)
    axes.annotate(
        name,
        (column, row),
        (offset, 0),
        textcoords="offset points",
        ha=side,
        va="center",
        parse_math=False,
    )


def _arrow(axes: Axes, start: float, end: float, colour: str, alpha: float) -> None:
    corners = [(0, start), (0.45, start), (0.55, end), (0.98, end)]
    curve = Path(corners, [Path.MOVETO, *[Path.CURVE4] * 3])
    axes.add_patch(
        FancyArrowPatch(path=curve, arrowstyle="-|>", mutation_scale=10, color=colour, alpha=alpha)
    )
