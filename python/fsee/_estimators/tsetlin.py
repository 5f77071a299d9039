"""The Tsetlin machine as a scikit-learn classifier."""

import warnings
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from fsee._encode.dataset import Dataset, Target, sorted_classes
from fsee._estimators.base import TableEstimator
from fsee._read.sources import Source, as_array, open_table
from fsee._report.labels import lookalike_warnings, unseen_warnings
from fsee._report.rules import Decision, Rule, read_rules
from fsee._saved import saved_as
from fsee._saved.upgrade import pickled_classifier
from fsee._saved.values import built
from fsee._settings import seed_from, threads
from fsee._tables.tsetlin import TsetlinModel
from fsee._tables.tsetlin_settings import chosen

Auto = Literal["auto"]

_SHARPNESS = 2.0
"""The log-odds between two classes whose sums differ by the threshold."""


@saved_as("TsetlinClassifier")
class TsetlinClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """A weighted Tsetlin machine whose clauses CS-IA keeps short.

    X may hold booleans, numbers, dates, text and missing values, as an array, a sparse matrix or a
    data frame. A setting left at "auto" is chosen from the size of the data, and stored under its
    name with a trailing underscore.

    Parameters
    ----------
    n_clauses : Clauses a class, an even number: half vote for it and half against.
    threshold : T, the class sum at which a row stops teaching.
    specificity : s, at least 1; higher values give longer clauses.
    max_literals : A clause with this many literals takes no more. None sets no limit.
    prune : Whether CS-IA prunes literals that add too little to the rest of their clause.
    prune_margin : 1/d, the gain in a clause's precision that a literal must bring to stay.
    prune_states : 2N, the states of each pruning automaton; more prune later and more surely.
    n_epochs : Passes over the rows in `fit`.
    n_bins : Quantile bins for each column of real values.
    n_jobs : Threads; None is one and -1 is every core. The result does not depend on it.
    random_state : The seed.
    verbose : Whether `fit` shows a progress bar on standard error.
    """

    _fitted: TsetlinModel
    _rules: list[Rule] | None

    def __init__(
        self,
        n_clauses: int | Auto = "auto",
        threshold: int | Auto = "auto",
        specificity: float | Auto = "auto",
        *,
        max_literals: int | None = None,
        prune: bool = True,
        prune_margin: float | Auto = "auto",
        prune_states: int | Auto = "auto",
        n_epochs: int | Auto = "auto",
        n_bins: int = 8,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_clauses = n_clauses
        self.threshold = threshold
        self.specificity = specificity
        self.max_literals = max_literals
        self.prune = prune
        self.prune_margin = prune_margin
        self.prune_states = prune_states
        self.n_epochs = n_epochs
        self.n_bins = n_bins
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any) -> Self:
        """Learns afresh for `n_epochs`. Rows without a target are dropped, with a warning.

        If every column is constant or an identifier, there are no rules and the commonest class
        is predicted.
        """
        source = open_table(X)
        return self._start(Dataset.of(source, self._target(y, source.rows), self.n_bins))

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learns for one more epoch.

        The first call fixes the settings, the bins and the categories, and needs `classes` if its
        y lacks some. The rules' precision and coverage are those on the latest call's rows.
        """
        source = open_table(X)
        target = self._target(y, source.rows)
        with self._lock:
            if not self.__sklearn_is_fitted__():
                return self._start(Dataset.of(source, target, self.n_bins), classes, more=True)
            if classes is not None and not np.array_equal(sorted_classes(classes), self.classes_):
                known = self.classes_.tolist()
                raise ValueError(f"classes must stay {known}, as in the first call.")
            model, workers, self._rules = self._fitted, threads(self.n_jobs), None
            samples = model.samples(source, workers, target.rows)
            for warning in unseen_warnings(model.schema, source, "the first call of partial_fit"):
                warnings.warn(f"{warning} Nothing is learned about such values.", stacklevel=2)
            model.train(samples, target.among(model.classes), 1, workers)
            return self

    def class_sums(self, X: Any) -> NDArray[np.int64]:
        """The summed votes for each row and class."""
        with self._lock:
            check_is_fitted(self)
            model, workers = self._fitted, threads(self.n_jobs)
            return model.class_sums(model.samples(open_table(X), workers), workers)

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The class sums; with two classes, the second's less the first's."""
        sums = self.class_sums(X).astype(float)
        return sums[:, 1] - sums[:, 0] if sums.shape[1] == 2 else sums

    def predict(self, X: Any) -> NDArray[Any]:
        with self._lock:
            best = self.class_sums(X).argmax(axis=1)
            return np.asarray(self.classes_[best])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A softmax of the class sums over the threshold. It ranks rows, but is not calibrated."""
        with self._lock:
            sums, threshold = self.class_sums(X), self.threshold_
            if self._fitted.tallies is not None:
                return np.asarray(sums / self._fitted.tallies.sum())
        behind = sums - sums.max(axis=1, keepdims=True)  # in integers, so that ties stay ties
        return np.asarray(softmax(behind * (_SHARPNESS / threshold), axis=1))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that are predicted rightly."""
        check_is_fitted(self)
        if len(set(map(type, self.classes_.tolist()))) == 1:
            return float(super().score(X, y, sample_weight))
        # scikit-learn's metrics cannot take labels of mixed types.
        return float(np.average(self.predict(X) == np.ravel(as_array(y)), weights=sample_weight))

    def explain_prediction(self, row: Any) -> Decision:
        """The rules that decide one row: a sequence, a mapping, a series or a table of one row."""
        with self._lock:
            check_is_fitted(self)
            model = self._fitted
            sample = model.samples(_one_row(row))
            votes = model.class_sums(sample)[0].tolist()
            sums = dict(zip(self.classes_.tolist(), votes, strict=True))
            return Decision(max(sums, key=sums.__getitem__), sums, tuple(read_rules(model, sample)))

    @property
    def rules_(self) -> list[Rule]:
        """The non-empty clauses, with duplicates merged, heaviest first."""
        with self._lock:
            check_is_fitted(self)
            if self._rules is None:
                self._rules = read_rules(self._fitted)
            return self._rules

    @property
    def mean_literals_(self) -> float:
        """The mean length of the non-empty clauses, before thresholds are folded."""
        with self._lock:
            check_is_fitted(self)
            literals, ends, _, _ = self._fitted.machine.clauses()
        return len(literals) / max(len(ends), 1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_scores" in state:  # a user's subclass, pickled by release 1.0.0
            state["_fitted"] = built(pickled_classifier(state), version=1)
        super().__setstate__(state)

    def _target(self, y: Any, rows: int) -> Target:
        self._require_target(y)
        given = column_or_1d(as_array(y) if isinstance(y, list | tuple) else y, warn=True)
        target = Target.of(y, rows, kind="category").labelled_as(given)
        if "int" in str(getattr(y, "dtype", "")).lower() and target.labels.dtype.kind == "f":
            target = replace(target, labels=np.array(target.column.values))  # a nullable series
        if target.column.content != "text":
            check_classification_targets(target.labels[target.codes])
        if dropped := target.dropped:
            warnings.warn(
                f"Dropped {dropped:,} of {rows:,} rows that have no target.", stacklevel=3
            )
        return target

    def _start(self, data: Dataset, classes: Any = None, more: bool = False) -> Self:
        """Trains a new machine. Nothing is stored until every check has passed."""
        given, workers = chosen(vars(self)), threads(self.n_jobs)
        classes = sorted_classes(data.target.labels if classes is None else classes)
        if len(classes) == 1:
            raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; two are needed.")
        y = data.target.among(classes)
        model = TsetlinModel.for_data(data, classes, given, seed_from(self.random_state), more)
        for warning in lookalike_warnings([data.target.column, *data.schema.columns]):
            warnings.warn(warning, stacklevel=3)
        samples = model.layout.samples(data.codes, workers)
        with self._lock:
            self._adopt(model)
            model.train(
                samples, y, 1 if more else self.n_epochs_, workers, self.verbose and not more
            )
        return self

    def _adopt(self, model: TsetlinModel) -> None:
        super()._adopt(model)
        settings, self.classes_, self._rules = model.settings, model.classes, None
        self.n_clauses_, self.threshold_ = settings.n_clauses, settings.threshold
        self.specificity_, self.n_epochs_ = settings.specificity, settings.n_epochs
        self.prune_margin_, self.prune_states_ = settings.prune_margin, settings.prune_states


def _one_row(row: Any) -> Source:
    if hasattr(row, "items") and getattr(row, "ndim", 1) == 1:
        keys, values = zip(*row.items(), strict=True)
        return replace(open_table([values]), names=tuple(map(str, keys)))
    flat = len(getattr(row, "shape", None) or np.array(row, object).shape) == 1
    if (source := open_table([row] if flat else row)).rows != 1:
        raise ValueError(f"explain_prediction takes one row, not {source.rows:,}.")
    return source
