"""`fsee predict`: a saved model's class for each row."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._atomic import replacing
from fsee._cli import options
from fsee._cli.options import File, Json, Report
from fsee._cli.output import Output, collected_warnings, finish, require_outputs
from fsee._cli.reading import read_for
from fsee._phrases import counted
from fsee._read.files.spelling import is_number
from fsee._report.evidence import warning_lines
from fsee._report.files import file_lines, file_summary
from fsee._report.labels import unseen_warnings
from fsee._saved import load

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@options.reads_a_file
def predict(
    model: Annotated[Path, typer.Argument(help="A file from `fsee rules --save`.")],
    file: File,
    *,
    output: Annotated[Path | None, options.path("Write the predictions here.", "FILE.csv")] = None,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Predict each row's class with saved rules."""
    from fsee._estimators import TsetlinClassifier

    require_outputs({"--output": output, "--report": report}, model, file)
    classifier = load(model)
    if not isinstance(classifier, TsetlinClassifier):
        raise ValueError(f"{str(model)!r} holds a {type(classifier).__name__}, not rules.")
    if not classifier.__sklearn_is_fitted__():
        raise ValueError(f"The model in {str(model)!r} was never fitted.")
    schema, reading = classifier._fitted.schema, reading.after(classifier._fitted.reading)
    table, X = read_for(schema, file, reading)
    with collected_warnings() as warnings:
        predictions = classifier.predict(X).tolist()
    warnings += unseen_warnings(schema, X, "training")

    read_as = file_lines(table, schema.columns)
    if classifier._fitted.reading:
        read_as.append(f"Flags, with those saved in the model: {_flags(reading.of_values)}")

    def write_report(path: Path) -> None:
        from fsee._report.pages import predict_page

        predict_page(path, file, predictions, warnings, read_as)

    exported = Output(
        output,
        lambda path: _export(path, predictions),
        written=[f"Wrote {counted(len(predictions), 'prediction')} to {output}"],
        unwritten=_listing(predictions),
    )
    result = {**file_summary(table), "predictions": predictions, "warnings": warnings}
    lines = [*read_as, *warning_lines(warnings)]
    finish(as_json, result, lines, exported, Output(report, write_report))


def _listing(predictions: Sequence[object]) -> Iterator[str]:
    yield from ("", "Row  Prediction")
    yield from (f"{row:>3}  {label}" for row, label in enumerate(predictions, 1))


def _flags(given: dict[str, Any]) -> str:
    return " ".join(
        f"--{name.replace('_', '-')} {text!r}"
        for name, value in given.items()
        for text in ([value] if isinstance(value, str) else value)
    )


def _export(path: Path, predictions: Sequence[object]) -> None:
    cells = {label: _inert(label) for label in set(predictions)}
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["row", "prediction"])
    writer.writerows(enumerate(map(cells.__getitem__, predictions), 1))
    with replacing(path) as file:
        file.write(text.getvalue().encode())


def _inert(label: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(label, str) and label.startswith(_FORMULA_STARTS) and not is_number(label)
    return f"'{label}" if risky else label
