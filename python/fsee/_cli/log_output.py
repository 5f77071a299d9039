"""What `fsee logs` prints and writes."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from fsee import _saved
from fsee._cli.output import Output, finish, write_text
from fsee._evaluation import PolicyEvaluation
from fsee._logs.policy import Policy
from fsee._logs.transitions import Transitions
from fsee._read.files import TableFile
from fsee._report.commands import logs_document
from fsee._report.files import file_lines, file_summary
from fsee._report.overlap import Overlap
from fsee._report.predictions import plain_action
from fsee._state import SelectedState


def show_log(
    file: Path,
    table: TableFile,
    log: Transitions,
    result: SelectedState | PolicyEvaluation,
    overlap: Overlap,
    as_json: bool,
    *,
    save: Path | None,
    dot: Path | None,
    report: Path | None,
) -> None:
    state = result if isinstance(result, SelectedState) else None
    explanation, judgement = result.explain(), result._judgement
    # The notes start with the verdict's lines; drop them, as the report shows them separately.
    rest = replace(explanation, notes=explanation.notes[len(judgement.lines) :])
    columns, constant = log._encoded.schema.columns, result.best_constant
    summary = {
        **file_summary(table, columns),
        "steps": len(log),
        "verdict": result.verdict,
        "gain": result.gain and asdict(result.gain),
        "logged_return": result.logged_return,
        "best_constant": constant and asdict(constant) | {"action": plain_action(constant.action)},
        **(_state_summary(state) if state else {}),
        **asdict(explanation),
    }
    read = file_lines(table, columns, bins=bool(state and isinstance(state._policy, Policy)))
    graph, parents = (state._graph, state.parents) if state else (None, {})
    document = logs_document(file, graph, parents, judgement, overlap, rest, read)
    outputs = [Output(save, partial(_saved.save, result))]
    if state:
        outputs.append(Output(dot, lambda path: write_text(path, state.to_dot())))
    finish(as_json, summary, document, report, *outputs)


def _state_summary(state: SelectedState) -> dict[str, Any]:
    return {
        "follows_logger": state.follows_logger,
        "policy_features": state.policy_features,
        "policy_rules": [rule._asdict() for rule in state._judgement.rules],
        "selected_features": state.selected_features,
        "remembered": state.remembered,
        "parents": state.parents,
        "reward_parents": state.reward_parents,
        "termination_parents": state.termination_parents,
    }
