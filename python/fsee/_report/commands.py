"""Builds the report (`Document`) of the commands `run`, `logs`, `select` and `predict`."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._phrases import listed
from fsee._report import plots
from fsee._report.evidence import (
    Evidence,
    Explanation,
    evidence_lines,
    held_out_cells,
    split,
    strength,
)
from fsee._report.graph import NamedGraph
from fsee._report.held_out import score_fact
from fsee._report.overlap import Overlap
from fsee._report.policy_rules import agreement_line, percent
from fsee._report.predictions import Predictions
from fsee._report.returns import Evaluation
from fsee._report.sections import Document, Notes, Plot, Section, Table, how_read, warned
from fsee._report.verdict import Judgement, figures
from fsee._tables.boundary import Boundary

Lines = Sequence[str]

_MAX_OPEN_ROWS = 20
_MAX_OF_ONE_REASON = 4


def run_document(
    title: str,
    planner: str | None,
    graph: NamedGraph,
    explanation: Explanation,
    history: Any,
    evaluation: Evaluation,
) -> Document:
    """The report of `fsee run`. `history` is a `History`; `_report` may not import `_train`."""
    total = f"{history.total_reward:,.6g}"
    facts = {"Features kept": _kept_count(explanation), "Total reward": total}
    approximate = f", on the {planner} planner" if planner in ("fitted", "grid", "smooth") else ""
    lines = [
        f"{title}, {len(history.rewards):,} steps{approximate}",
        f"Total reward {total}; {_late_mean(history.rewards)} a step in the last fifth",
    ]
    if episodes := len(returns := history.episode_returns):
        facts["Episodes"] = f"{episodes:,}"
        lines.append(f"Episodes {episodes:,}; mean return {_late_mean(returns)} in the last fifth")
    facts["Return without exploration"] = evaluation.mean
    lines.append(evaluation.line())
    curve = Plot("Learning", history.plot, "The reward, above the features in use at the time.")
    sections = Notes("The run", lines), curve, *_network(graph), *explained(explanation)
    return Document(title, facts, [*sections, warned(explanation.warnings)])


def logs_document(
    file: Path,
    graph: NamedGraph | None,
    parents: Mapping[str, Lines],
    judgement: Judgement,
    overlap: Overlap,
    explanation: Explanation,
    read: Lines,
) -> Document:
    """The report of `fsee logs`. `graph` is None if the user supplied the policy."""
    facts: dict[str, str] = {"Verdict": judgement.verdict}
    if judgement.gain and judgement.logged_return is not None:
        estimate, interval, _ = figures(judgement.gain, judgement.logged_return)
        facts |= {"Gain an episode": estimate, "95% interval": interval}
    if graph:
        facts["Columns kept"] = f"{len(graph.selected):,} of {len(graph.names):,}"
    header = "Share of steps", "Agrees", "Action", "Where"
    rows = [
        (percent(rule.share), percent(rule.agreement), rule.action, rule.conditions or "always")
        for rule in judgement.rules
    ]
    arrows = [f"{child} <- {', '.join(names) or 'no feature'}" for child, names in parents.items()]
    sections = [
        Notes("Should you use the policy?", judgement.reasons),
        warned(explanation.warnings),
        Table("What the policy does", header, rows, header[:2], agreement_line(judgement.rules)),
        Plot(
            "The policy's actions over the logged ones",
            lambda: plots.overlap.plot_overlap(overlap),
            "Each step of a sample is drawn twice. The log can speak for the policy only where "
            "blue points lie among grey ones.",
        ),
        *(_network(graph) if graph else ()),
        Notes("Parents", arrows, "titled"),
        *explained(explanation),
        how_read(read),
    ]
    title = "The state and a policy from" if graph else "A policy judged on"
    return Document(f"{title} {file.name}", facts, sections)


def select_document(boundary: Boundary, explanation: Explanation, read: Lines) -> Document:
    facts = {"Columns kept": _kept_count(explanation), "Rows": f"{boundary.rows:,}"}
    if boundary.held_out:
        facts |= score_fact(boundary.held_out.summary())
    sections: list[Section] = [how_read(read)]
    if boundary.effects:
        caption = (
            "The model's prediction when every row is given one value of a column, averaged over "
            "the rows that could have it. These are associations, given the other kept columns, "
            "and need not be causes."
        )
        sections.append(Plot("Effects", lambda: plots.effects.plot_effects(boundary), caption))
    sections += (
        *explained(explanation, with_bars=not boundary.effects),
        warned(explanation.warnings),
    )
    return Document(f"What matters to {boundary.target.name}", facts, sections)


def predict_document(file: Path, found: Predictions, warnings: Lines, read: Lines) -> Document:
    """The report of `fsee predict`. Its terminal text omits the predictions, printed separately."""
    values = found.values
    facts = {"Rows": f"{len(values):,}"}
    if found.is_real:
        plot = Plot("Predicted values", lambda: plots.predictions.plot_histogram(values))
    else:
        counts = Counter(map(str, values))
        facts["Classes predicted"] = f"{len(counts):,}"
        plot = Plot("Predicted classes", lambda: plots.bars.plot_bars(counts, "Rows"))
    table = replace(found.table(), folded=len(values) > _MAX_OPEN_ROWS, lines=())
    scored = [Notes("Score", found.score_line())] if found.score else []
    sections: list[Section] = [how_read(read), warned(warnings), *scored, plot, table]
    return Document(f"Predictions for {file.name}", facts, sections)


def explained(explanation: Explanation, with_bars: bool = True) -> Iterator[Section]:
    """Yields report sections: the kept features, the dropped ones, and the notes on the search."""
    kept, dropped = split(explanation)
    title = f"Kept {_kept_count(explanation)} features"
    yield _kept_table(title, kept) if kept else Notes("Kept", [title])
    # Plot p-values, since the statistics of different tests are not comparable.
    if with_bars and (bars := {k.feature: -k.log_p / math.log(10) for k in kept if k.log_p}):
        caption = "It grows with the information that a feature adds, and with the rows."
        label = "-log10 p of the deciding test"
        yield Plot("Evidence", lambda: plots.bars.plot_bars(bars, label), caption)
    yield _dropped_table(dropped)
    yield Notes("The search", explanation.notes)


def _kept_table(title: str, kept: Sequence[Evidence]) -> Table:
    kept = sorted(kept, key=lambda item: -(item.loss or 0))
    header = "Feature", "Effect", "Why", "Score added", "Folds kept", "Test"
    # A row with an Effect puts its test under Why, since a Test column would crowd the table.
    rows = [
        (k.feature, k.effect, f"{k.reason} ({strength(k)})", *held_out_cells(k), "")
        if k.effect
        else (k.feature, "", k.reason, *held_out_cells(k), strength(k))
        for k in kept
    ]
    caption = ""
    if any(item.loss is not None for item in kept):
        caption = (
            "Score added is the held-out score that is lost without the column. "
            "A column that few folds keep might not be found in another sample."
        )
    lines = [line for item in kept for line in evidence_lines(item)]
    return Table(title, header, rows, numeric=header[3:], caption=caption, lines=lines)


def _dropped_table(dropped: Sequence[Evidence]) -> Table:
    """A table of dropped features, rarest reason first. A terminal groups those with one reason."""
    by_reason = defaultdict(list)
    for item in dropped:
        by_reason[item.reason].append(item)
    rows, lines = [], []
    for items in sorted(by_reason.values(), key=len):
        rows += [(item.feature, item.reason, strength(item)) for item in items]
        if len(items) <= _MAX_OF_ONE_REASON:
            lines += [evidence_lines(item)[0] for item in items]
        else:
            names = listed(items, _MAX_OF_ONE_REASON - 1, lambda item: item.feature)
            lines.append(f"{names}: {items[0].reason}")
    title, header = f"Dropped {len(rows):,}", ("Feature", "Why", "Test")
    return Table(title, header, rows, ["Test"], folded=len(rows) > _MAX_OPEN_ROWS, lines=lines)


def _network(graph: NamedGraph) -> Iterator[Plot]:
    if graph.reward or graph.termination or any(graph.dynamics.values()):
        caption = "Arrows lead from each feature to what depends on it in the next step."
        yield Plot("Network", lambda: plots.network.plot_network(graph), caption)


def _kept_count(explanation: Explanation) -> str:
    return f"{len(split(explanation)[0]):,} of {len(explanation):,}"


def _late_mean(values: NDArray[np.float64]) -> str:
    return f"{values[len(values) * 4 // 5 :].mean():.4g}"
