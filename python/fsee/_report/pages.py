"""The --report pages of selections, runs and experiments. Import it only when one is asked for."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._report.evidence import (
    Evidence,
    Explanation,
    held_out_cells,
    most_useful_first,
    split,
    strength,
)
from fsee._report.graph import NamedGraph
from fsee._report.held_out import METRICS
from fsee._report.interactions import RankingText
from fsee._report.overlap import Overlap
from fsee._report.page import (
    MAX_OPEN_ROWS,
    MAX_ROWS,
    Notes,
    Plot,
    Section,
    Table,
    how_read,
    warned,
    write_page,
)
from fsee._report.plots.bars import plot_bars
from fsee._report.plots.cells import plot_cells
from fsee._report.plots.effects import plot_effects
from fsee._report.plots.network import plot_network
from fsee._report.plots.overlap import plot_overlap
from fsee._report.policy_rules import agreement_line, percent
from fsee._report.verdict import Judgement, figures
from fsee._tables.boundary import Boundary

Lines = Sequence[str]

_SETS_DRAWN, _CLASSES_DRAWN = 3, 20


def run_page(
    path: Path, title: str, graph: NamedGraph, explanation: Explanation, history: Any
) -> None:
    facts = {"Features kept": _kept(explanation), "Total reward": f"{history.total_reward:,.6g}"}
    if episodes := len(history.episode_ends):
        facts["Episodes"] = f"{episodes:,}"
    curve = Plot("Learning", history.plot(), "The reward, above the features in use at the time.")
    write_page(path, title, facts, [curve, *_network_of(graph), *_explained(explanation)])


def logs_page(
    path: Path,
    file: Path,
    graph: NamedGraph | None,
    judgement: Judgement,
    overlap: Overlap,
    explanation: Explanation,
    read: Lines,
) -> None:
    """With no graph, the policy is the user's own."""
    facts: dict[str, str] = {"Verdict": judgement.verdict}
    if judgement.gain and judgement.logged_return is not None:
        estimate, interval, _ = figures(judgement.gain, judgement.logged_return)
        facts |= {"Gain an episode": estimate, "95% interval": interval}
    if graph:
        facts["Columns kept"] = f"{len(graph.selected):,} of {len(graph.names):,}"
    header = "Where", "Action", "Share of steps", "Agrees"
    rows = [
        (rule.conditions or "Always", rule.action, percent(rule.share), percent(rule.agreement))
        for rule in judgement.rules
    ]
    warnings, *evidence = _explained(explanation)
    sections = [
        Notes("Should you use the policy?", judgement.reasons),
        warnings,
        Table("What the policy does", header, rows, header[2:], agreement_line(judgement.rules)),
        Plot(
            "The policy's actions over the logged ones",
            plot_overlap(overlap),
            "Each step of a sample is drawn twice. The log can speak for the policy only where "
            "blue points lie among grey ones.",
        ),
        *(_network_of(graph) if graph else ()),
        *evidence,
        how_read(read),
    ]
    title = "The state and a policy from" if graph else "A policy judged on"
    write_page(path, f"{title} {file.name}", facts, sections)


def select_page(path: Path, boundary: Boundary, explanation: Explanation, read: Lines) -> None:
    facts = {"Columns kept": _kept(explanation), "Rows": f"{boundary.rows:,}"}
    if (held_out := boundary.held_out) and held_out.scores:
        score = "{score:.3f} (baseline {baseline:g})".format_map(held_out.summary())
        facts[f"Held-out {METRICS[held_out.metric]}"] = score
    caption = (
        "The model's prediction when every row is given one value of a column, averaged over the "
        "rows. "
        "These are associations, given the other kept columns, and need not be causes."
    )
    plots = [Plot("Effects", plot_effects(boundary), caption)] if boundary.effects else []
    sections = [*_explained(explanation, plots), how_read(read)]
    write_page(path, f"What matters to {boundary.target.name}", facts, sections)


def experiment_page(path: Path, outcome: Any) -> None:
    header, *rows = outcome.table
    sections = Table("Results", header, rows, numeric=header[1:]), Plot("Curves", outcome.figure)
    write_page(path, outcome.title, {}, sections)


def _explained(explanation: Explanation, plots: Sequence[Plot] = ()) -> Iterator[Section]:
    yield warned(explanation.warnings)
    kept, dropped = split(explanation)
    yield from plots
    yield _kept_table(kept)
    # Statistics of different tests do not compare, but their p-values do.
    if not plots and (bars := {k.feature: -k.log_p / math.log(10) for k in kept if k.log_p}):
        caption = "It grows with the information that a feature adds, and with the rows."
        yield Plot("Evidence", plot_bars(bars, "-log10 p of the deciding test"), caption)
    yield Notes("The search", explanation.notes)
    sharing = Counter(item.reason for item in dropped)
    dropped.sort(key=lambda item: sharing[item.reason])  # what is particular comes first
    rows = [(item.feature, item.reason, strength(item)) for item in dropped[:MAX_ROWS]]
    width = 3 if any(row[2] for row in rows) else 2
    yield Table(
        f"Dropped ({len(dropped):,})",
        ("Feature", "Why", "Test")[:width],
        [row[:width] for row in rows],
        numeric=["Test"],
        total=len(dropped),
        folded=len(dropped) > MAX_OPEN_ROWS,
    )


def _kept_table(kept: Sequence[Evidence]) -> Table:
    header = ("Feature", "Effect", "Why", "Score added", "Folds kept", "Test")
    # A test in a column of its own would leave an effect too little room.
    rows = [
        (k.feature, k.effect, f"{k.reason} ({strength(k)})", *held_out_cells(k), "")
        if k.effect
        else (k.feature, "", k.reason, *held_out_cells(k), strength(k))
        for k in most_useful_first(kept)
    ]
    used = [any(cells) for cells in zip(*rows, strict=True)]
    caption = (
        "Score added is the held-out score that is lost without the column. "
        "A column that few folds keep might not be found in another sample."
    )
    return Table(
        "Kept",
        list(compress(header, used)),
        [list(compress(row, used)) for row in rows],
        numeric=header[3:],
        caption=caption * any(item.loss is not None for item in kept),
    )


def _network_of(graph: NamedGraph) -> Iterator[Section]:
    """Nothing for a learner that found no links."""
    if graph.reward or graph.termination or any(graph.dynamics.values()):
        caption = "Arrows lead from each feature to what depends on it in the next step."
        yield Plot("Network", plot_network(graph), caption)


def _kept(explanation: Explanation) -> str:
    return f"{len(split(explanation)[0]):,} of {len(explanation):,}"


def sweep_page(
    path: Path,
    file: Path,
    text: RankingText,
    cells_of: Callable[[Sequence[int]], tuple[NDArray[np.int64], list[str]]],
    classes: Lines,
    read: Lines,
) -> None:
    header, *rows = text.table()
    facts = {"Sets searched": f"{text.ranking.searched:,}", "Columns in a set": text.ranking.order}
    numeric, caption = ("Rank", "G", "Corrected p"), " ".join(text.findings())
    table = Table("Best sets", header, rows[:MAX_ROWS], numeric, caption, len(rows))
    plots = []
    for own in text.ranking.significant()[: _SETS_DRAWN * (len(classes) <= _CLASSES_DRAWN)]:
        title = ", ".join(text.named(own.features))
        figure = plot_cells(*cells_of(own.features), classes, title)
        plots.append(Plot(title, figure, "The target's classes, for each joint value."))
    sections: list[Section] = [warned(text.warnings()), table, *plots, how_read(read)]
    write_page(path, f"Sweep of {file.name}", facts, sections)
