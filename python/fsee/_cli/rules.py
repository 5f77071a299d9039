"""`fsee rules`: short rules that predict a column."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee import _saved
from fsee._cli import options
from fsee._cli.options import Bins, Categorical, File, Ignore, Jobs, Json, Report, Seed, Target
from fsee._cli.output import Output, collected_warnings, finish, require_outputs
from fsee._cli.reading import read_dataset
from fsee._report.evidence import warning_lines
from fsee._report.files import dataset_lines, dataset_summary
from fsee._report.rules import rule_lines


@options.reads_a_file
def rules(
    file: File,
    *,
    target: Target,
    save: Annotated[Path | None, options.path("Save the model, for `fsee predict`.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Rules to print for each class.")] = 5,
    bins: Bins = 8,
    categorical: Categorical = None,
    ignore: Ignore = None,
    jobs: Jobs = -1,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Learn short rules that predict the target."""
    from fsee._estimators import TsetlinClassifier

    require_outputs({"--save": save, "--report": report}, file)
    table, data, _ = read_dataset(file, reading, {"target": target}, categorical, ignore, bins)
    model = TsetlinClassifier(n_bins=bins, n_jobs=jobs, random_state=seed, verbose=True)
    with collected_warnings() as warnings:
        predicted = model._start(data).predict(data.source)
    accuracy = float((predicted == data.target.labels[data.target.codes]).mean())
    model._fitted.reading = reading.of_values

    result = {
        **dataset_summary(table, data),
        "rules": [{"rule": str(rule), **asdict(rule)} for rule in model.rules_],
        "training_accuracy": accuracy,
        "warnings": warnings,
    }
    read = dataset_lines(table, data)
    lines = [
        *read,
        "",
        f"{len(model.rules_):,} rules, right together on {accuracy:.1%} of the training rows",
        *rule_lines(model.rules_, data.target.column.name, model.classes_.tolist(), top),
        *warning_lines(warnings),
    ]

    def write_report(path: Path) -> None:
        from fsee._report.pages import rules_page

        rules_page(path, result, model.rules_, top, read)

    saved = Output(save, partial(_saved.save, model), [f"Model saved to {save}"])
    finish(as_json, result, lines, saved, Output(report, write_report))
