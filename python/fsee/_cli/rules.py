"""`fsee rules`: short rules that predict a column."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from numpy.typing import NDArray

from fsee import _core, _saved
from fsee._cli import options
from fsee._cli.options import File, Jobs, Json, Report, Seed, Target
from fsee._cli.output import Output, collected_warnings, finish, require_outputs
from fsee._cli.reading import read_dataset
from fsee._encode.dataset import Dataset
from fsee._read.cells import NUMERIC
from fsee._report.boundary import leak_warning
from fsee._report.files import UNRELATED, dataset_lines, dataset_summary
from fsee._report.rule_summary import RuleSummary
from fsee._report.rules import Rule
from fsee._tables.bits import FINE_BINS
from fsee._tables.rule_fit import MaxRules

_TARGET_BINS = 8
_SUSPECT_SCORE = 0.9
"""Rules that read a leak score above this. Below it, only copies of rows would seem to be one."""
_MAX_RULES = "The most rules; auto takes the fewest that do about as well as all."
_TOP = "Rules to print for each class.  [default: all that were picked, else 5]"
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
        bool, typer.Option("--regression", help="Predict the target's value, not its class or bin.")
    ] = False,
    save: Annotated[Path | None, options.path("Save the model, for `fsee predict`.")] = None,
    top: Annotated[int | None, options.count(_TOP)] = None,
    bins: Annotated[int | None, options.count(_BINS, 2, max=1024)] = None,
    jobs: Jobs = -1,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Learn short rules that predict the target."""
    from fsee._estimators import TsetlinClassifier, TsetlinRegressor

    most = _parse_max_rules(max_rules)
    require_outputs({"--save": save, "--report": report}, file)
    roles = {"target": target, "group": group, "time": time, "weight": weight}
    table, data, given = read_dataset(file, reading, roles, bins or FINE_BINS, bins or _TARGET_BINS)
    estimator = TsetlinRegressor if regression else TsetlinClassifier
    model = estimator(
        max_rules=most,
        n_bins=bins,
        independent=independent,
        n_jobs=jobs,
        random_state=seed,
        verbose=True,
    )
    with collected_warnings() as warnings:
        predicted = model._start(data, replace(given, independent=independent)).predict(data.source)
    fitted, column = model._fitted, data.target.column
    summary = RuleSummary(fitted, model.rules_, column.name, top)
    warnings += summary.warnings()
    if fitted.held_out and (fitted.held_out.score or 0) > _SUSPECT_SCORE:
        warnings += _leak_warnings(data, model.rules_)
    fitted.reading, data = reading.of_values, replace(data, schema=fitted.schema)

    read, notes = dataset_lines(table, data, target_bins=not regression), []
    if not regression and column.content in NUMERIC and column.binned:
        notes = [f"{column.name} was cut into bins; --regression predicts its value."]
    if regression and _has_long_tail(data.target.numbers):
        notes = [
            f"1% of the rows hold most of the variance of {column.name}, and sway the rules. "
            "Check them for errors, or predict its logarithm."
        ]
    truth = data.target.labels[data.target.codes]
    result = {
        **dataset_summary(table, data),
        "rules": [{"rule": str(rule), **asdict(rule)} for rule in model.rules_],
        "point_value": model.point_value_,
        "training_accuracy": None if regression else float((predicted == truth).mean()),
        "relation": model.relation_,
        "held_out": model.held_out_,
        "warnings": warnings,
        "notes": notes,
    }
    if isinstance(model, TsetlinRegressor):
        result["target"] |= {"type": column.content, "values": []}
        result["intercept"] = model.intercept_
    else:
        result |= {"classes": model.classes_.tolist(), "base_points": model.base_points_.tolist()}
    read += [f"Note: {note}" for note in notes]
    read += [] if fitted.relation or independent else [UNRELATED]
    document = summary.document(len(data.codes), warnings, read)
    saved = Output(save, partial(_saved.save, model), [f"Model saved to {save}"])
    finish(as_json, result, document, report, saved)


def _leak_warnings(data: Dataset, rules: list[Rule]) -> list[str]:
    read = {name for rule in rules for name in rule.features}
    features = [index for index, name in enumerate(data.schema.names) if name in read]
    leaks = _core.likely_leaks(data.table, data.target.core(), features)
    return [leak_warning(data.schema, leaks, data.target.column.name)] if leaks else []


def _has_long_tail(values: NDArray[Any]) -> bool:
    """Whether the most extreme 1% of the values hold over half of the variance."""
    squares = np.sort((values - values.mean()) ** 2)
    return bool(squares[len(squares) - len(squares) // 100 :].sum() > squares.sum() / 2)


def _parse_max_rules(text: str) -> MaxRules:
    if (word := text.strip().lower()) in ("all", "auto"):
        return None if word == "all" else "auto"
    if not word.isdecimal() or int(word) < 1:
        raise ValueError(f"--max-rules takes a number from 1, all or auto, not {text!r}.")
    return int(word)
