"""A saved rule model's, or fuzzy machine's, prediction for each row of a file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fsee._cli.output import collected_warnings
from fsee._cli.reading import read_for
from fsee._encode.dataset import Target, class_places
from fsee._phrases import counted
from fsee._read.cells import NUMERIC, Cells
from fsee._read.files import ReadOptions, TableFile, Wanted, open_file
from fsee._read.sources import Source, source_of
from fsee._report.files import file_lines
from fsee._report.labels import unseen_warnings
from fsee._report.predictions import Predictions
from fsee._report.rules import reasons
from fsee._tables.tsetlin import TsetlinModel


def by_model(
    estimator: object,
    saved: Path,
    path: Path,
    reading: ReadOptions,
    chances: bool,
    most_reasons: int,
) -> tuple[TableFile, Predictions, list[str], list[str]]:
    """Returns the file, the predictions, notes on its parsing, and warnings."""
    from fsee._estimators import FuzzyTsetlinClassifier, TsetlinClassifier, TsetlinRegressor

    if not isinstance(estimator, TsetlinClassifier | TsetlinRegressor | FuzzyTsetlinClassifier):
        raise ValueError(
            f"{str(saved)!r} holds a {type(estimator).__name__}, not rules or a policy."
        )
    if not estimator.__sklearn_is_fitted__():
        raise ValueError(f"The model in {str(saved)!r} was never fitted.")
    is_real, model = isinstance(estimator, TsetlinRegressor), estimator._fitted
    if chances and is_real:
        raise ValueError(f"--probabilities needs classes, and {str(saved)!r} predicts a number.")
    if most_reasons and not isinstance(model, TsetlinModel):
        raise ValueError(f"--reasons needs rules, and {str(saved)!r} has fuzzy clauses.")
    flags = model.reading if isinstance(model, TsetlinModel) else {}
    reading = reading.after(flags)
    with open_file(path, reading) as file:
        X = read_for(file, model.schema, model.columns_read())
    with collected_warnings() as warnings:
        found = Predictions(estimator.predict(X).tolist(), is_real)
        if chances:
            each = estimator.predict_proba(X).tolist()
            found = replace(found, classes=model.classes.tolist(), probabilities=each)
        if isinstance(model, TsetlinModel) and most_reasons:
            found = replace(found, reasons=reasons(model, X, most_reasons))
        if model.target in file.names and model.target not in model.schema.names:
            truth = _read_target(path, reading, str(model.target), model.classes.tolist())
            score, problem = _score(estimator, X, found, truth)
            found = replace(found, score=score)
            warnings += [f"The score leaves out {problem} in {model.target!r}."] if problem else []
    if chances and estimator.held_out_ is None:
        warnings.append(
            "This model was not calibrated on held-out rows; its probabilities are rough."
        )
    warnings += unseen_warnings(model.schema, X, "training")
    read_as = file_lines(file, [model.schema.columns[i] for i in model.columns_read()])
    if flags:
        read_as.append(f"Flags, with those saved in the model: {_flags(reading.of_values)}")
    return file, found, read_as, list(dict.fromkeys(warnings))


def _read_target(path: Path, reading: ReadOptions, name: str, classes: list[Any]) -> Cells:
    labels = frozenset(each for each in classes if isinstance(each, str))
    with open_file(path, reading) as file:
        return file.read([Wanted(name, "text", labels) if labels else Wanted(name)])[name]


def _score(
    estimator: Any, X: Source, found: Predictions, truth: Cells
) -> tuple[dict[str, float] | None, str]:
    """The score on the rows that have a target, and any such rows that it cannot use."""
    from sklearn import metrics

    if not (present := ~np.isnan(truth.numbers)).any():
        return None, ""
    if found.is_real:
        if truth.content not in NUMERIC:
            return None, "every row, for values that are not numbers"
        y, guess = truth.numbers[present].astype(float), np.array(found.values)[present]
        squares = float(np.mean((y - guess) ** 2))
        explained = {"r2": 1 - squares / float(y.var())} if y.var() > 0 else {}
        return {"rows": len(y), **explained, "rmse": squares**0.5}, ""
    target = Target.of(source_of({"y": truth}), X.rows, kind="category")
    y = np.array(class_places(target.labels, estimator.classes_))[target.codes]
    unknown = int((y < 0).sum())
    problem = f"{counted(unknown, 'row')} of a class that the model lacks" if unknown else ""
    chances, y = estimator.predict_proba(X)[present][y >= 0], y[y >= 0]
    if not len(y):
        return None, problem
    score = {"rows": len(y), "accuracy": float(np.mean(chances.argmax(axis=1) == y))}
    if chances.shape[1] == len(set(y.tolist())) == 2:
        score["auc"] = float(metrics.roc_auc_score(y, chances[:, 1]))
    loss = metrics.log_loss(y, chances, labels=range(chances.shape[1]))
    return score | {"log_loss": float(loss)}, problem


def _flags(given: dict[str, Any]) -> str:
    return " ".join(
        f"--{name.replace('_', '-')} {text!r}"
        for name, value in given.items()
        for text in ([value] if isinstance(value, str) else value)
    )
