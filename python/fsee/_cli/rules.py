"""`fsee rules`: short rules that predict a column."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._cli.files import (
    Bins,
    Categorical,
    File,
    Ignore,
    Jobs,
    Target,
    reads_a_file,
    require_output,
)
from fsee._cli.shared import Json, Report, Seed, emit


@reads_a_file
def rules(
    file: File,
    *,
    target: Target,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the model, for `fsee predict`.")
    ] = None,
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
    from fsee import TsetlinClassifier, _io
    from fsee._cli.dataset import collected_warnings, read_dataset

    if save:
        require_output(save, file)
    data = read_dataset(file, reading, target, categorical, ignore, bins)
    model = TsetlinClassifier(n_bins=bins, n_jobs=jobs, random_state=seed, verbose=True)
    with collected_warnings() as warnings:
        accuracy = float((model.fit(data.X, data.y).predict(data.X) == data.y).mean())
    if save:
        model._reading = reading.of_values
        _io.save(model, save)

    result = {
        **data.summary(),
        "rules": [{"rule": str(rule), **asdict(rule)} for rule in model.rules_],
        "training_accuracy": accuracy,
        "warnings": warnings,
    }
    lines = [
        *data.describe(),
        "",
        f"{len(model.rules_):,} rules, right together on {accuracy:.1%} of the training rows",
    ]
    for label in model.classes_.tolist():
        own = [rule for rule in model.rules_ if rule.label == label][:top]
        lines += ["", f"{data.target.name}: {label}", "  Weight  Precision  Coverage  Rule"]
        lines += [f"  {r.weight:+6d}  {r.precision:9.1%}  {r.coverage:8.1%}  {r}" for r in own]
    lines += [f"Warning: {text}" for text in warnings]
    emit(as_json, result, [*lines, *[f"Model saved to {save}"] * bool(save)])
    if report:
        from fsee._cli.pages import rules_page

        rules_page(report, data, model.rules_, top, accuracy, warnings)
