"""The selectors. Each function imports one, which maps a table to the columns that it keeps."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np


class Table(NamedTuple):
    X: np.ndarray  # floats, with NaN for a missing number
    y: np.ndarray  # floats for a real target, and integers for classes
    labels: np.ndarray  # whether each column holds the codes of labels

    @property
    def real(self) -> bool:
        return self.y.dtype.kind == "f"

    def take(self, rows: np.ndarray) -> "Table":
        return Table(self.X[rows], self.y[rows], self.labels)


Selector = Callable[[Table], Iterable[int]]
MRMR_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40)


def blanket(parents, target):
    """The parents, children and spouses of `target`, given each node's parents."""
    families = [{child, *own} for child, own in enumerate(parents)]
    return sorted(set().union(*(family for family in families if target in family)) - {target})


def _frame(table: Table):
    import pandas as pd

    columns = (  # text that no reader takes for numbers
        np.char.add("v", x.astype(int).astype(str)) if label else x
        for x, label in zip(table.X.T, table.labels, strict=True)
    )
    return pd.DataFrame({str(i): column for i, column in enumerate(columns)})


def _design(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Standardised terms for a linear model, and the column that each comes from."""
    terms = []
    for i, (x, label) in enumerate(zip(table.X.T, table.labels, strict=True)):
        if label:
            values = np.unique(x)
            own = [x == value for value in (values[1:] if len(values) == 2 else values)]
        else:
            own = [np.nan_to_num(x, nan=np.nanmedian(x)), np.isnan(x)]
        terms += [((term - term.mean()) / term.std(), i) for term in own if term.std() > 0]
    return np.column_stack([term for term, _ in terms]), np.array([i for _, i in terms])


def fsee(quick: bool, **settings: float) -> Selector:
    import pandas  # noqa: F401

    from fsee import MarkovBoundarySelector

    selector = MarkovBoundarySelector(**settings)
    return lambda table: selector.fit(_frame(table), table.y).get_support(indices=True)


def lasso(quick: bool) -> Selector:
    """The penalty with the least loss in five folds. Any term of a column keeps the column."""
    from sklearn.linear_model import LassoCV, LogisticRegression
    from sklearn.metrics import log_loss
    from sklearn.model_selection import cross_val_predict
    from sklearn.svm import l1_min_c

    def logistic(terms: np.ndarray, y: np.ndarray) -> np.ndarray:
        # liblinear penalises the intercept too, unless it is scaled up.
        model = LogisticRegression(
            l1_ratio=1, solver="liblinear", intercept_scaling=10, random_state=0
        )
        path = l1_min_c(terms, y, loss="log", fit_intercept=False) * np.geomspace(1, 1000, 20)
        losses = []
        for C in path:
            chances = cross_val_predict(model.set_params(C=C), terms, y, method="predict_proba")
            losses.append(log_loss(y, chances))
            if len(losses) - np.argmin(losses) > 3:  # past the best, where fits grow slow
                break
        return model.set_params(C=path[np.argmin(losses)]).fit(terms, y).coef_[0]

    def select(table: Table) -> Iterable[int]:
        terms, columns = _design(table)
        if table.real:
            weights = [LassoCV().fit(terms, table.y).coef_]
        else:
            counts = np.bincount(table.y)
            classes = [1] if len(counts) == 2 else np.flatnonzero(counts >= 5)
            weights = [logistic(terms, table.y == one) for one in classes]
        return np.unique(columns[np.any(weights, axis=0)])

    return select


def mrmr(quick: bool) -> Selector:
    """k is the size at which a linear model loses least in three folds, each ranked anew."""
    from mrmr import mrmr_classif, mrmr_regression
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.model_selection import KFold, StratifiedKFold

    def ranked(table: Table, k: int) -> list[int]:
        frame = _frame(table)
        labels = frame.columns[table.labels]
        frame = frame.loc[:, frame.nunique() > 1]  # rounding gives a constant a large F statistic
        names = (mrmr_regression if table.real else mrmr_classif)(
            frame,
            frame.assign(y=table.y).y,
            k,
            cat_features=list(labels.intersection(frame.columns)),
            cat_encoding="target",  # the default, leave-one-out, leaks y into a constant column
            n_jobs=1,
            show_progress=False,
        )
        return list(map(int, names))

    def loss(terms: np.ndarray, table: Table, train: np.ndarray, test: np.ndarray) -> float:
        y = table.y
        if table.real:
            return np.sum((Ridge().fit(terms[train], y[train]).predict(terms[test]) - y[test]) ** 2)
        model = LogisticRegression().fit(terms[train], y[train])
        return -model.predict_log_proba(terms[test])[y[test, None] == model.classes_].sum()

    def select(table: Table) -> Iterable[int]:
        terms, columns = _design(table)
        losses = np.zeros(len(MRMR_SIZES))
        folds = (KFold if table.real else StratifiedKFold)(3, shuffle=True, random_state=0)
        for train, test in folds.split(terms, table.y):
            order = ranked(table.take(train), MRMR_SIZES[-1])
            losses += [
                loss(terms[:, np.isin(columns, order[:k])], table, train, test) for k in MRMR_SIZES
            ]
        return ranked(table, MRMR_SIZES[losses.argmin()])

    return select


def boruta(quick: bool, **settings: str) -> Selector:
    """BorutaPy has no default forest, so this is the one in its documentation."""
    from boruta import BorutaPy
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    shortened = {"n_estimators": 10, "max_iter": 12} if quick else settings

    def select(table: Table) -> Iterable[int]:
        if table.real:  # its rule for the number of trees assumes "sqrt", as classifiers have
            forest = RandomForestRegressor(max_depth=5, max_features="sqrt")
        else:
            forest = RandomForestClassifier(max_depth=5, class_weight="balanced")
        X = np.where(np.isnan(table.X), np.nanmin(table.X) - 1, table.X)  # it refuses NaN
        selector = BorutaPy(forest, random_state=0, **shortened)
        return np.flatnonzero(selector.fit(X, table.y).support_)

    return select


def miic(quick: bool) -> Selector:
    """pyAgrum's MIIC takes only labels, so numbers of over 8 values are cut at their quartiles."""
    import pandas as pd
    import pyagrum as gum

    def cut(x: np.ndarray, label: bool) -> np.ndarray:
        if not label and len(np.unique(x)) > 8:
            x = np.where(np.isnan(x), -1, np.nanquantile(x, [0.25, 0.5, 0.75]).searchsorted(x))
        return np.unique(x, return_inverse=True)[1]

    def select(table: Table) -> Iterable[int]:
        columns = [*map(cut, table.X.T, table.labels), cut(table.y, not table.real)]
        frame = pd.DataFrame(np.column_stack(columns))
        frame = frame.loc[:, frame.nunique() > 1]
        learner = gum.BNLearner(frame.add_prefix("x"))
        learner.setNumberOfThreads(1)
        learner.useMIIC()
        graph = learner.learnDAG()
        parents = [graph.parents(node) for node in range(frame.shape[1])]
        return frame.columns[blanket(parents, len(parents) - 1)]

    return select


BY_NAME: dict[str, Callable[[bool], Selector]] = {
    "fsee": fsee,
    "fsee-0.5": partial(fsee, alpha=0.5),
    "Lasso": lasso,
    "mRMR": mrmr,
    "Boruta": boruta,  # the default of 1,000 trees, which takes minutes a fit
    "Boruta-auto": partial(boruta, n_estimators="auto"),  # as in its documentation's example
    "MIIC": miic,
}
