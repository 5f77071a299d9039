"""Readable classifiers on tables of two classes: their scores, their size and their time."""

import sys
import time
import warnings
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from bench.measure import in_worker, print_table, timed
from bench.peers.environments import python_of

FOLDS = 3
OURS = {"fsee, 15 rules": 15, "fsee, auto": "auto", "fsee, whole machine": None}
FUZZY = "fsee, fuzzy"
PEERS = ("RuleFit", "FIGS", "EBM", "Logistic regression", "Gradient boosting")
FORMATS = {"AUC": ".3f", "Log loss": ".3f", "Conditions": ",.0f", "Fit, CPU s": ".2f"}


def _model(name: str) -> Any:
    """With its defaults, on one thread. EBM fits one bag, not 14, which would take hours."""
    if name in OURS:
        from fsee import TsetlinClassifier

        return TsetlinClassifier(max_rules=OURS[name], random_state=0)
    if name == FUZZY:
        from fsee import FuzzyTsetlinClassifier

        return FuzzyTsetlinClassifier(random_state=0)
    from imodels import FIGSClassifier, RuleFitClassifier
    from interpret.glassbox import ExplainableBoostingClassifier
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression

    models = (
        RuleFitClassifier(random_state=0),
        FIGSClassifier(random_state=0),
        ExplainableBoostingClassifier(outer_bags=1, n_jobs=1, random_state=0),
        LogisticRegression(max_iter=1000),
        HistGradientBoostingClassifier(learning_rate=0.06, max_leaf_nodes=12, random_state=0),
    )
    return models[PEERS.index(name)]


def _conditions(name: str, model: Any) -> int:
    """The tests and lines of rules, the splits of trees, the coefficients, or the cells of EBM."""
    if name in OURS:
        return sum(len(rule.conditions) for rule in model.rules_) + len(model.lines_)
    if name == FUZZY:
        return int(np.count_nonzero(model._fitted.clauses.changes))
    if name == "RuleFit":
        linear = np.count_nonzero(model.coef[: len(model.coef) - len(model.rules_)])
        return int(linear) + sum(len(rule.terms) for rule in model.rules_)
    if name == "FIGS":
        return int(model.complexity_)
    if name == "EBM":
        return sum(int(np.count_nonzero(scores)) for scores in model.term_scores_)
    if name == "Logistic regression":
        return int(model.coef_.size)
    return sum(tree.get_n_leaf_nodes() - 1 for (tree,) in model._predictors)


def _chances(name: str, model: Any, X: Any) -> np.ndarray:
    if name == "RuleFit":  # its predict_proba doubles and shifts the log-odds that it fitted
        return 1 / (1 + np.exp(-model._predict_continuous_output(X)))
    return model.predict_proba(X)[:, 1]


def _inputs(name: str, X: np.ndarray, labels: np.ndarray, train: np.ndarray) -> Any:
    """A frame for the models that read categories and gaps; else imputed and one-hot columns."""
    import pandas as pd
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    if name in (*OURS, FUZZY, "EBM", "Gradient boosting"):
        columns = [
            pd.Categorical(x.astype(str)) if own else x for x, own in zip(X.T, labels, strict=True)
        ]
        return pd.DataFrame({f"x{index}": x for index, x in enumerate(columns)})
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), labels),
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ~labels),
    )
    return encoder.fit(X[train]).transform(X)


def score_in_folds(X: np.ndarray, y: np.ndarray, labels: np.ndarray, name: str) -> dict[str, Any]:
    from sklearn.metrics import log_loss, roc_auc_score
    from sklearn.model_selection import StratifiedKFold

    warnings.simplefilter("ignore")
    rows = []
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(X, y):
        table, model = _inputs(name, X, labels, train), _model(name)
        fit = partial(model.fit, table.take(train, axis=0), y[train])
        seconds, _ = timed(fit, clock=time.process_time)
        chances = _chances(name, model, table.take(test, axis=0))
        scores = roc_auc_score(y[test], chances), log_loss(y[test], chances)
        rows.append((*scores, _conditions(name, model), seconds))
    return {"means": np.mean(rows, axis=0).tolist()}


def _tables(options: Namespace) -> Iterator[tuple[str, dict[str, np.ndarray]]]:
    from bench.peers.tables import frames, table_of

    for title, frame, target in frames(options):
        if (table := table_of(frame, target)).y.dtype.kind != "f" and table.y.max() == 1:
            yield title, table._asdict()


def _rows(options: Namespace) -> Iterator[list[str]]:
    def row(title: str, name: str, figures: Any) -> list[str]:
        return [title, name, *map(format, figures, FORMATS.values())]

    found: dict[str, list[list[float]]] = {name: [] for name in (*OURS, FUZZY, *PEERS)}
    for title, data in _tables(options):
        for name, own in found.items():
            python = python_of("rules", options.envs) if name in PEERS else sys.executable
            own.append(in_worker(score_in_folds, data, python, name=name).means)
            yield row(title, name, own[-1])
    for name, own in found.items():
        yield row(f"Mean of {len(own)}", name, np.mean(own, axis=0))


def print_tables(options: Namespace) -> None:
    print_table(("Table", "Model", *FORMATS), _rows(options))
