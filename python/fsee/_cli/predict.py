"""`fsee predict`: a saved model's class, value or action for each row."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._cli import options
from fsee._cli.options import File, Json, Report, column
from fsee._cli.output import Output, collected_warnings, finish, require_outputs, write_text
from fsee._cli.predict_policy import policy_actions
from fsee._cli.reading import read_for
from fsee._phrases import counted
from fsee._read.files import ReadOptions, TableFile
from fsee._report.commands import predict_document
from fsee._report.files import file_lines, file_summary
from fsee._report.labels import unseen_warnings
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
        table, actions = policy_actions(saved, file, reading, episodes)
        found = Predictions(list(map(plain_action, actions)), is_real=False)
        read_as, warnings = file_lines(table, ()), _policy_warnings(saved)
    elif any(episodes.values()):
        raise ValueError(f"Episodes are for a policy, which {str(model)!r} is not.")
    else:
        table, found, read_as, warnings = _by_rules(saved, model, file, reading, probabilities)

    exported = Output(
        output,
        lambda path: write_text(path, found.csv()),
        written=[f"Wrote {counted(len(found.values), 'prediction')} to {output}"],
        unwritten=chain([""], found.table().text()),
    )
    result = {**file_summary(table), **found.summary(), "warnings": warnings}
    finish(as_json, result, predict_document(file, found, warnings, read_as), report, exported)


def _by_rules(
    estimator: object, model: Path, file: Path, reading: ReadOptions, probabilities: bool
) -> tuple[TableFile, Predictions, list[str], list[str]]:
    """Applies a rule model. Returns the file, predictions, notes on its parsing, and warnings."""
    from fsee._estimators import TsetlinClassifier, TsetlinRegressor

    if not isinstance(estimator, TsetlinClassifier | TsetlinRegressor):
        raise ValueError(
            f"{str(model)!r} holds a {type(estimator).__name__}, not rules or a policy."
        )
    if not estimator.__sklearn_is_fitted__():
        raise ValueError(f"The model in {str(model)!r} was never fitted.")
    is_real = isinstance(estimator, TsetlinRegressor)
    if probabilities and is_real:
        raise ValueError(f"--probabilities needs classes, and {str(model)!r} predicts a number.")
    schema, reading = estimator._fitted.schema, reading.after(estimator._fitted.reading)
    table, X = read_for(schema, file, reading)
    with collected_warnings() as warnings:
        found = Predictions(estimator.predict(X).tolist(), is_real)
        if probabilities:
            chances = estimator.predict_proba(X).tolist()
            found = replace(found, classes=estimator.classes_.tolist(), probabilities=chances)
    if probabilities and estimator.held_out_ is None:
        warnings.append(
            "This model was not calibrated on held-out rows; its probabilities are rough."
        )
    warnings += unseen_warnings(schema, X, "training")
    read_as = file_lines(table, schema.columns)
    if estimator._fitted.reading:
        read_as.append(f"Flags, with those saved in the model: {_flags(reading.of_values)}")
    return table, found, read_as, warnings


def _policy_warnings(state: SelectedState) -> list[str]:
    if state.follows_logger:
        return ["This policy only imitates the logging policy, since its log showed no gain."]
    if state.verdict != "better":
        return [f"The verdict on this policy was {state.verdict!r}."]
    return []


def _flags(given: dict[str, Any]) -> str:
    return " ".join(
        f"--{name.replace('_', '-')} {text!r}"
        for name, value in given.items()
        for text in ([value] if isinstance(value, str) else value)
    )
