"""`fsee predict`: a saved model's class, value or action for each row."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._cli import options
from fsee._cli.options import File, Json, Report, column
from fsee._cli.output import Output, finish, require_outputs, write_text
from fsee._cli.predict_policy import policy_actions
from fsee._cli.predict_rules import by_model
from fsee._phrases import counted
from fsee._read.files import ReadOptions, Wanted, open_file
from fsee._read.files.options import MISSING
from fsee._report.commands import predict_document
from fsee._report.files import file_lines, file_summary
from fsee._report.predictions import Predictions, plain_action
from fsee._saved import load
from fsee._state import SelectedState


@options.reads_a_file
def predict(
    model: Annotated[
        Path, typer.Argument(help="A file from `fsee rules --save` or `fsee logs --save`.")
    ],
    file: File,
    *,
    output: Annotated[Path | None, options.path("Write the predictions here.", "FILE.csv")] = None,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="Give the probability of each class too.")
    ] = False,
    keep: Annotated[
        list[str] | None, column("Copy this column, such as an ID, to the output. Repeatable.")
    ] = None,
    reasons: Annotated[
        int | None, options.count("Give this many of each row's heaviest rules and lines.")
    ] = None,
    episode: Annotated[
        list[str] | None, column("Tells episodes apart, for a policy with a history. Repeatable.")
    ] = None,
    time: Annotated[
        str | None, column("Orders each episode's rows, for a policy with a history.")
    ] = None,
    terminated: Annotated[str | None, column("True where an episode ended.")] = None,
    truncated: Annotated[str | None, column("True where an episode was cut short.")] = None,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Predict each row's class or value with saved rules, or its action with a saved policy."""
    require_outputs({"--output": output, "--report": report}, model, file)
    saved = load(model)
    named = {"time": time, "terminated": terminated, "truncated": truncated}
    episodes = {"episode": episode or []} | {role: [n] if n else [] for role, n in named.items()}
    if isinstance(saved, SelectedState):
        if probabilities:
            raise ValueError(f"--probabilities needs classes, and {str(model)!r} is a policy.")
        if reasons:
            raise ValueError(f"--reasons needs rules, and {str(model)!r} is a policy.")
        table, actions = policy_actions(saved, file, reading, episodes)
        found = Predictions(list(map(plain_action, actions)), is_real=False)
        read_as, warnings = file_lines(table, ()), _policy_warnings(saved)
    elif any(episodes.values()):
        raise ValueError(f"Episodes are for a policy, which {str(model)!r} is not.")
    else:
        table, found, read_as, warnings = by_model(
            saved, model, file, reading, probabilities, reasons or 0
        )
    found = replace(found, kept=_kept(file, reading, keep) if keep else {})

    exported = Output(
        output,
        lambda path: write_text(path, found.csv()),
        written=[f"Wrote {counted(len(found.values), 'prediction')} to {output}"],
        unwritten=chain([""], found.table().text()),
    )
    result = {**file_summary(table), **found.summary(), "warnings": warnings}
    finish(as_json, result, predict_document(file, found, warnings, read_as), report, exported)


def _kept(path: Path, reading: ReadOptions, names: list[str]) -> dict[str, list[str]]:
    """The columns as text, so that an ID such as 007 stays as it was written."""
    with open_file(path, reading) as file:
        wanted = (
            Wanted(name, "text", frozenset(MISSING)) for name in file.find_all(names, "--keep")
        )
        spelt = {name: cells.spelt() for name, cells in file.read(wanted).items()}
    return {name: [texts[i] or "" for i in at.tolist()] for name, (texts, at) in spelt.items()}


def _policy_warnings(state: SelectedState) -> list[str]:
    if state.follows_logger:
        return ["This policy only imitates the logging policy, since its log showed no gain."]
    if state.verdict != "better":
        return [f"The verdict on this policy was {state.verdict!r}."]
    return []
