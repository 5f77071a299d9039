"""What each command's --report page holds. Import it only when a page is asked for."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fsee._report.evidence import Explanation, split
from fsee._report.graph import NamedGraph
from fsee._report.page import Notes, Plot, Table, write_page
from fsee._report.rules import Rule
from fsee._report.sections import explained, network_of, predicted, ruled, warned

Lines = Sequence[str]


def run_page(
    path: Path, title: str, graph: NamedGraph, explanation: Explanation, history: Any
) -> None:
    facts = {"Features kept": _kept(explanation), "Total reward": f"{history.total_reward:,.6g}"}
    if episodes := len(history.episode_ends):
        facts["Episodes"] = f"{episodes:,}"
    curve = Plot("Learning", history.plot(), "The reward, above the features in use at the time.")
    write_page(path, title, facts, [curve, *network_of(graph), *explained(explanation)])


def logs_page(
    path: Path, file: Path, graph: NamedGraph, explanation: Explanation, steps: int, read: Lines
) -> None:
    facts = {"Columns kept": _kept(explanation), "Steps": f"{steps:,}"}
    sections = [*network_of(graph), *explained(explanation), _reading(read)]
    write_page(path, f"The necessary state in {file.name}", facts, sections)


def select_page(path: Path, target: str, rows: int, explanation: Explanation, read: Lines) -> None:
    facts = {"Columns kept": _kept(explanation), "Rows": f"{rows:,}"}
    write_page(path, f"What matters to {target}", facts, [*explained(explanation), _reading(read)])


def rules_page(
    path: Path, result: dict[str, Any], rules: Sequence[Rule], top: int, read: Lines
) -> None:
    """`result` is what the command prints as JSON."""
    target = result["target"]["name"]
    facts = {
        "Rules": f"{len(rules):,}",
        "Accuracy on the training rows": f"{result['training_accuracy']:.1%}",
        "Rows": f"{result['rows'] - result['rows_without_target']:,}",
    }
    sections = [warned(result["warnings"]), *ruled(rules, target, top), _reading(read)]
    write_page(path, f"Rules for {target}", facts, sections)


def predict_page(
    path: Path, file: Path, predictions: Sequence[object], warnings: Lines, read: Lines
) -> None:
    facts = {"Rows": f"{len(predictions):,}", "Classes predicted": f"{len(set(predictions)):,}"}
    sections = [warned(warnings), *predicted(predictions), _reading(read)]
    write_page(path, f"Predictions for {file.name}", facts, sections)


def experiment_page(path: Path, outcome: Any) -> None:
    header, *rows = outcome.table
    sections = Table("Results", header, rows, numeric=header[1:]), Plot("Curves", outcome.figure)
    write_page(path, outcome.title, {}, sections)


def _kept(explanation: Explanation) -> str:
    return f"{len(split(explanation)[0]):,} of {len(explanation):,}"


def _reading(lines: Lines) -> Notes:
    return Notes("How the file was read", lines)
