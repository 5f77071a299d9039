"""Selectors side by side, each run anew in every fold.

The score is the held-out AUC, or R2, of gradient boosting on the kept columns. Stability is the
mean Jaccard index of the columns kept in two folds. Seconds are CPU time on one thread for one fit,
with any tuning. A planted problem's title gives the rows that one fit sees.
"""

import itertools
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from bench.measure import in_worker, print_table, timed
from bench.peers import selectors, tables
from bench.peers.environments import python_of
from bench.peers.selectors import Table

ALL = "all"  # the reference, which keeps every column
NAMES = (ALL, *selectors.BY_NAME)
FORMATS = {"Score": ".3f", "Kept": ".1f", "False": ".1f", "Stability": ".2f", "Seconds": ".2f"}


def _folds(table: Table) -> Iterator[tuple[Table, Table]]:
    from sklearn.model_selection import KFold, StratifiedKFold

    folds = (KFold if table.real else StratifiedKFold)(tables.FOLDS, shuffle=True, random_state=0)
    for train, test in folds.split(table.X, table.y):
        yield table.take(train), table.take(test)


def select_in_folds(name: str, quick: bool, **arrays: np.ndarray) -> dict[str, list]:
    select = selectors.BY_NAME[name](quick)  # imports, which are not timed
    runs = [
        timed(partial(select, train), clock=time.process_time)
        for train, _ in _folds(Table(**arrays))
    ]
    return {
        "seconds": [seconds for seconds, _ in runs],
        "kept": [list(map(int, kept)) for _, kept in runs],
    }


def _score(train: Table, test: Table, kept: list[int]) -> float:
    """For more than two classes, the mean AUC of each against the rest."""
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
    from sklearn.metrics import r2_score, roc_auc_score
    from threadpoolctl import threadpool_limits

    if not kept:
        return r2_score(test.y, np.full(len(test.y), train.y.mean())) if train.real else 0.5
    labels = train.labels[kept] & (train.X[:, kept].max(axis=0) < 255)  # the most that it takes
    kind = HistGradientBoostingRegressor if train.real else HistGradientBoostingClassifier
    model = kind(max_depth=4, categorical_features=labels, early_stopping=False, random_state=0)
    with threadpool_limits(1):
        model.fit(train.X[:, kept], train.y)
        if train.real:
            return model.score(test.X[:, kept], test.y)
        chances = zip(model.classes_, model.predict_proba(test.X[:, kept]).T, strict=True)
    return np.mean([roc_auc_score(test.y == one, p) for one, p in chances if one in test.y])


def _mean(values: Iterable[float]) -> float:
    """The mean of those that are defined, or NaN."""
    defined = [value for value in values if not np.isnan(value)]
    return np.mean(defined) if defined else np.nan


def _measure(name: str, problem: tables.Problem, options: Namespace) -> dict[str, float]:
    table, allowed = problem
    if name == ALL:
        kept, seconds = [set(range(len(table.labels)))] * tables.FOLDS, []
    else:
        python = sys.executable if name.startswith("fsee") else python_of("general", options.envs)
        run = in_worker(select_in_folds, table._asdict(), python, name=name, quick=options.quick)
        kept, seconds = list(map(set, run.kept)), run.seconds
    pairs = [] if name == ALL else itertools.combinations(kept, 2)
    return {
        "Score": _mean(_score(*f, sorted(k)) for f, k in zip(_folds(table), kept, strict=True)),
        "Kept": _mean(map(len, kept)),
        "False": _mean(len(k - allowed) for k in kept),
        "Stability": _mean(len(a & b) / len(a | b) for a, b in pairs if a or b),
        "Seconds": _mean(seconds),
        "F1": _mean(
            2 * len(k & allowed) / (len(k) + len(allowed)) if k or allowed else 1 for k in kept
        ),
    }


def _rows(
    groups: Iterable[tables.Group], formats: dict[str, str], options: Namespace
) -> Iterator[list[str]]:
    for title, problems in groups:
        if not title.lower().startswith(tuple(map(str.lower, options.problems))):
            continue
        for place, name in enumerate(options.selectors):
            runs = [_measure(name, problem, options) for problem in problems]
            cells = (format(_mean(run[key] for run in runs), how) for key, how in formats.items())
            yield ["" if place else title, name, *(cell.replace("nan", "-") for cell in cells)]


def print_tables(options: Namespace) -> None:
    for groups, formats in ((tables.known, FORMATS | {"F1": ".3f"}), (tables.real, FORMATS)):
        print_table(("Problem", "Selector", *formats), _rows(groups(options), formats, options))
