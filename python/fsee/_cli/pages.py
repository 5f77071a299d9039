"""What each command's --report page holds. Import it only when a page is asked for."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fsee._evidence import Explanation
from fsee._report.page import Notes, Plot, Table, write_page
from fsee._report.sections import explained, network_of, predicted, ruled, warned
from fsee._train import History

if TYPE_CHECKING:
    from fsee._cli.dataset import Dataset
    from fsee._offline.state import SelectedState
    from fsee._tsetlin.rules import Rule


def run_page(path: Path, title: str, learner: Any, history: History) -> None:
    explanation = learner.explain()
    facts = {"Features kept": _kept(explanation), "Total reward": f"{history.total_reward:,.6g}"}
    if episodes := len(history.episode_ends):
        facts["Episodes"] = f"{episodes:,}"
    curve = Plot("Learning", history.plot(), "The reward, above the features in use at the time.")
    write_page(path, title, facts, [curve, *network_of(learner), *explained(explanation)])


def logs_page(
    path: Path, file: Path, state: "SelectedState", steps: int, reading: Sequence[str]
) -> None:
    explanation = state.explain()
    facts = {"Columns kept": _kept(explanation), "Steps": f"{steps:,}"}
    sections = [*network_of(state), *explained(explanation), _reading(reading)]
    write_page(path, f"The necessary state in {file.name}", facts, sections)


def select_page(path: Path, data: "Dataset", explanation: Explanation) -> None:
    facts = {"Columns kept": _kept(explanation), "Rows": f"{data.X.rows:,}"}
    sections = [*explained(explanation), _reading(data.describe())]
    write_page(path, f"What matters to {data.target.name}", facts, sections)


def rules_page(
    path: Path,
    data: "Dataset",
    rules: Sequence["Rule"],
    top: int,
    accuracy: float,
    warnings: Sequence[str],
) -> None:
    target = data.target.name
    facts = {
        "Rules": f"{len(rules):,}",
        "Accuracy on the training rows": f"{accuracy:.1%}",
        "Rows": f"{data.X.rows:,}",
    }
    sections = [warned(warnings), *ruled(rules, target, top), _reading(data.describe())]
    write_page(path, f"Rules for {target}", facts, sections)


def predict_page(
    path: Path,
    file: Path,
    predictions: Sequence[object],
    reading: Sequence[str],
    warnings: Sequence[str],
) -> None:
    facts = {"Rows": f"{len(predictions):,}", "Classes predicted": f"{len(set(predictions)):,}"}
    sections = [warned(warnings), *predicted(predictions), _reading(reading)]
    write_page(path, f"Predictions for {file.name}", facts, sections)


def experiment_page(path: Path, outcome: Any) -> None:
    header, *rows = outcome.table()
    sections = Table("Results", header, rows, numeric=header[1:]), Plot("Curves", outcome.plot())
    write_page(path, outcome.title, {}, sections)


def _kept(explanation: Explanation) -> str:
    return f"{sum(item.kept for item in explanation.evidence):,} of {len(explanation):,}"


def _reading(lines: Sequence[str]) -> Notes:
    return Notes("How the file was read", lines)
