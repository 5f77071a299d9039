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
from fsee._cli.reading import each
from fsee._phrases import counted
from fsee._read.files import open_file
from fsee._read.files.spelling import is_number
from fsee._read.sources import source_of
from fsee._report.evidence import warning_lines
from fsee._report.files import file_lines, file_summary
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
    columns = {column.name: column for column in classifier._fitted.schema.columns}
    reading = reading.after(classifier._fitted.reading)
    with open_file(file, reading) as table:
        cells = {}
        for name in each(list(columns)):
            found, column = table.find(name, "the model"), columns[name]
            if found != name and found in columns:
                raise ValueError(f"{str(file)!r} has no column {name!r} for the model.")
            # A column that was empty in training had no kind, and no rule reads it.
            cells[name] = table.read(found, column.content if column.levels else "text")
    with collected_warnings() as warnings:
        predictions = classifier.predict(source_of(cells)).tolist()
    for name, column in columns.items():
        unseen = set(cells[name].levels).difference(column.labels)
        if unseen and column.levels and not column.identifier:
            warnings.append(
                f"Column {name!r} has {counted(len(unseen), 'value')} that training never saw, "
                f"such as {min(unseen)!r}."
            )

    read_as = file_lines(table, list(columns.values()))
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
