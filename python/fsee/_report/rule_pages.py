"""The --report pages of `fsee rules` and `fsee predict`. Import it only when one is asked for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from fsee._report.held_out import METRICS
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
from fsee._report.plots.predictions import plot_calibration, plot_histogram
from fsee._report.predictions import Predictions
from fsee._report.rule_summary import RuleSummary, held_out_rows

_NUMERIC = ("Weight", "Precision", "Coverage")


def rules_page(
    path: Path, result: dict[str, Any], summary: RuleSummary, read: Sequence[str]
) -> None:
    """`result` is what the command prints as JSON."""
    facts = {"Rules": f"{len(summary.rules):,}"}
    if (held_out := result["held_out"]) and held_out["score"] is not None:
        score = "{score:.3f} (baseline {baseline:g})".format_map(held_out)
        facts[f"Held-out {METRICS[held_out['metric']]}"] = score
    facts["Rows"] = f"{result['rows'] - result['rows_without_target']:,}"
    sections = [
        warned(result["warnings"]),
        Notes("How to predict a row", summary.scoring()),
        *_rules_by_class(summary),
        *_held_out(summary),
        *_all_rules(summary),
        how_read(read),
    ]
    write_page(path, f"Rules for {summary.target}", facts, sections)


def predict_page(
    path: Path, file: Path, found: Predictions, warnings: Sequence[str], read: Sequence[str]
) -> None:
    facts = {"Rows": f"{len(found.values):,}"}
    if found.is_real:
        plot = Plot("Predicted values", plot_histogram(found.values, "Prediction"))
    else:
        counts = Counter(map(str, found.values))
        facts["Classes predicted"] = f"{len(counts):,}"
        plot = Plot("Predicted classes", plot_bars(counts, "Rows"))
    header, *rows = found.table(MAX_ROWS)
    table = Table(
        "Predictions",
        header,
        rows,
        numeric=[header[0], *header[1 if found.is_real else 2 :]],
        total=len(found.values),
        folded=len(rows) > MAX_OPEN_ROWS,
    )
    sections = warned(warnings), plot, table, how_read(read)
    write_page(path, f"Predictions for {file.name}", facts, sections)


def _rules_by_class(summary: RuleSummary) -> Iterator[Section]:
    right = "lie on its side of the mean" if summary.is_real else "its vote is right for"
    caption = (
        "Coverage is the share of the training rows on which a rule holds. "
        f"Precision is the share of those that {right}."
    )
    for title, shown, total in summary.groups():
        rows = [(str(rule), *summary.cells(rule)) for rule in shown]
        yield Table(title, ("Rule", *_NUMERIC), rows, _NUMERIC, caption, total)
        caption = ""


def _held_out(summary: RuleSummary) -> Iterator[Section]:
    if not (found := summary.model.held_out):
        return
    yield Notes(f"On {held_out_rows(found)}", summary.scores())
    if len(found.calibration) > 1:
        caption = f"Each point is a group of held-out rows that are alike in {summary.predicted()}."
        if summary.is_real:
            caption = "Each point is the mean of a group of held-out rows with like predictions."
        yield Plot("Calibration", plot_calibration(found.calibration, not summary.is_real), caption)


def _all_rules(summary: RuleSummary) -> Iterator[Section]:
    """The weight on each column; then all the rules, folded away, if some were not shown."""
    weights: Counter[str] = Counter()
    for rule in summary.rules:
        weights.update(dict.fromkeys(rule.features, abs(rule.weight)))
    if weights:
        each = f", at {summary.model.unit:,.12g} each" * summary.is_real
        label = f"Points of the rules that read it{each}"
        yield Plot("Columns in the rules", plot_bars(weights, label))
    if any(total > len(shown) for _, shown, total in summary.groups()):
        first = int(summary.is_real)  # which has no class to name
        yield Table(
            f"All rules ({len(summary.rules):,})",
            (summary.target, "Rule", *_NUMERIC)[first:],
            [(r.label, str(r), *summary.cells(r))[first:] for r in summary.rules[:MAX_ROWS]],
            _NUMERIC,
            total=len(summary.rules),
            folded=True,
        )
