"""`fsee rules`: short rules that predict a column."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from fsee import _core, _saved
from fsee._cli import options
from fsee._cli.options import File, Jobs, Json, Report, Seed, Target
from fsee._cli.output import Output, collected_warnings, finish, require_outputs, write_text
from fsee._cli.reading import read_dataset
from fsee._encode import dataset
from fsee._encode.dataset import Dataset
from fsee._lesson import lesson_of
from fsee._read.cells import NUMERIC
from fsee._report.boundary import leak_warning
from fsee._report.files import UNRELATED, dataset_lines, dataset_summary
from fsee._report.rule_summary import RuleSummary
from fsee._report.rules import read_lines, read_rules
from fsee._report.sql import select_of
from fsee._settings import threads
from fsee._tables.bits import FINE_BINS
from fsee._tables.examples import Examples
from fsee._tables.rule_fit import RuleFit
from fsee._tables.rule_picking import MaxRules
from fsee._tables.tsetlin import TsetlinModel
from fsee._tables.weights import Floats

_TARGET_BINS = 8
_FEW_CLASSES = 10
_SUSPECT_SCORE = 0.9
"""Rules that read a leak score above this. Below it, only copies of rows would seem to be one."""
_MAX_RULES = "The most rules; auto takes the fewest that do about as well as all."
_TOP = "Rules to print for each class.  [default: all that were picked, else 5]"
_REGRESSION = "Predict the target's value, or its class or bin.  [default: a real number's value]"
_SQL = "Write the model as a SELECT from a table with the file's name."
_BINS = "Quantile bins for each real-valued column.  [default: cuts learned from the target]"


@options.chooses_columns
def rules(
    file: File,
    *,
    target: Target,
    group: options.Group = None,
    time: options.Time = None,
    weight: options.Weight = None,
    independent: options.Independent = False,
    max_rules: Annotated[str, typer.Option(metavar="N|all|auto", help=_MAX_RULES)] = "auto",
    regression: Annotated[
        bool | None, typer.Option("--regression/--classify", help=_REGRESSION, show_default=False)
    ] = None,
    no_lines: Annotated[
        bool, typer.Option("--no-lines", help="Pick only rules, with no lines beside them.")
    ] = False,
    save: Annotated[Path | None, options.path("Save the model, for `fsee predict`.")] = None,
    sql: Annotated[Path | None, options.path(_SQL, "FILE.sql")] = None,
    top: Annotated[int | None, options.count(_TOP)] = None,
    bins: Annotated[int | None, options.count(_BINS, 2, max=1024)] = None,
    jobs: Jobs = -1,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Learn short rules that predict the target."""
    most = _parse_max_rules(max_rules)
    require_outputs({"--save": save, "--sql": sql, "--report": report}, file)
    roles = {"target": target, "group": group, "time": time, "weight": weight}
    table, data, given = read_dataset(file, reading, roles, bins or FINE_BINS, bins or _TARGET_BINS)
    column = data.target.column
    is_real = column.content == "number" and column.binned if regression is None else regression
    with collected_warnings() as warnings:
        examples_of = Examples.of_numbers if is_real else _classes
        lesson = lesson_of(data, replace(given, independent=independent), examples_of)
        learns_cuts, workers = bins is None, threads(jobs)
        fit = RuleFit(
            *lesson, {"prune": True}, learns_cuts, most, not no_lines, seed, workers, True
        )
        models: list[TsetlinModel] = []
        fit.run(models.append)
    model, found, lines = models[-1], read_rules(models[-1]), read_lines(models[-1])
    summary = RuleSummary(model, found, lines, column.name, top)
    warnings += summary.warnings()
    if model.held_out and (model.held_out.score or 0) > _SUSPECT_SCORE:
        warnings += _leak_warnings(data, model.columns_read())
    model.reading, data = reading.of_values, replace(data, schema=model.schema)

    read, notes = dataset_lines(table, data, target_bins=not is_real), []
    if not is_real and column.content in NUMERIC and column.binned:
        notes = [f"{column.name} was cut into bins; --regression predicts its value."]
    elif (
        regression is None
        and not is_real
        and column.content == "number"
        and column.levels > _FEW_CLASSES
    ):
        notes = [f"Each value of {column.name} is a class; if they are counts, give --regression."]
    result = {
        **dataset_summary(table, data),
        "rules": [{"rule": str(rule), **asdict(rule)} for rule in found],
        "lines": [{"line": str(line), **asdict(line)} for line in lines],
        "point_value": model.unit,
        "training_accuracy": None if is_real else _accuracy(model, data),
        "relation": model.relation,
        "held_out": model.held_out and model.held_out.summary(),
        "warnings": warnings,
        "notes": notes,
    }
    if is_real:
        result["target"] |= {"type": column.content, "values": []}
        result |= {"intercept": model.values(model.base[None]).item(), "loss": model.loss}
    else:
        result |= {"classes": model.classes.tolist(), "base_points": model.base_points().tolist()}
    read += [f"Note: {note}" for note in notes]
    read += [] if model.relation or independent else [UNRELATED]
    document = summary.document(len(data.codes), warnings, read)
    settings = {"max_rules": most, "lines": not no_lines, "n_bins": bins, "n_jobs": jobs}
    settings |= {"independent": independent, "random_state": seed, "verbose": True}
    name = file.name.split(".")[0] or file.name
    finish(
        as_json,
        result,
        document,
        report,
        Output(save, partial(_save, model, settings), [f"Model saved to {save}"]),
        Output(
            sql, lambda path: write_text(path, select_of(model, name) + ";\n"), [f"Wrote {sql}"]
        ),
    )


def _classes(target: dataset.Target, weights: Floats) -> Examples:
    return Examples.of_classes(target, dataset.sorted_classes(target.labels), weights, None)


def _accuracy(model: TsetlinModel, data: Dataset) -> float:
    predicted = model.sums(data.source).argmax(axis=1)
    return float(np.mean(predicted == data.target.among(model.classes)))


def _save(model: TsetlinModel, settings: dict[str, Any], path: Path) -> None:
    """Saves the model in its estimator. Only that needs scikit-learn, which is slow to import."""
    from fsee._estimators import TsetlinClassifier, TsetlinRegressor

    estimator = TsetlinRegressor if model.classes[0] is None else TsetlinClassifier
    _saved.save(estimator._from_record(settings, model), path)


def _leak_warnings(data: Dataset, features: list[int]) -> list[str]:
    leaks = _core.likely_leaks(data.table, data.target.core(), features)
    return [leak_warning(data.schema, leaks, data.target.column.name)] if leaks else []


def _parse_max_rules(text: str) -> MaxRules:
    if (word := text.strip().lower()) in ("all", "auto"):
        return None if word == "all" else "auto"
    if not word.isdecimal() or int(word) < 1:
        raise ValueError(f"--max-rules takes a number from 1, all or auto, not {text!r}.")
    return int(word)
