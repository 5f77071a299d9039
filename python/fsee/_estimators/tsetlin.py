"""The Tsetlin machine as a scikit-learn classifier."""

import math
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from fsee import _core
from fsee._data.codes import Codes, as_codes
from fsee._data.sources import open_column, open_table
from fsee._data.table import MAX_BINS, TableSchema, rows_with_target
from fsee._io import Saveable
from fsee._locks import lock_of
from fsee._progress import track
from fsee._settings import MAX_COUNT, between, threads, whole
from fsee._tsetlin.bits import BitLayout
from fsee._tsetlin.defaults import resolve
from fsee._tsetlin.model import Model
from fsee._tsetlin.rules import Decision, Rule, clause_shares, read_rules

Auto = Literal["auto"]

_SLAB_ROWS = 32_768  # Ctrl-C waits for the slabs under way
_SHARPNESS = 2.0
"""The log-odds between two classes whose sums differ by the threshold."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """What a fit leaves behind, from which the rest follows."""

    model: Model
    schema: TableSchema
    layout: BitLayout
    classes: NDArray[Any]
    shares: NDArray[np.float64]
    tallies: NDArray[np.int64] | None = None
    """The rows of each class, which stand in for the votes if no column could be used."""
    reading: dict[str, str | tuple[str, ...]] = field(default_factory=dict)
    """The flags with which `fsee rules` read the values, for `fsee predict`."""

    def __post_init__(self) -> None:
        model, columns = self.model, self.layout.columns
        if not (
            self.classes.shape == (model.classes,)
            and columns.shape == self.layout.lows.shape == self.layout.highs.shape == (model.bits,)
            and 0 <= columns.min() <= columns.max() < len(self.schema.columns)
            and self.shares.shape[1:] == (2,)
            and (self.tallies is None or self.tallies.shape == self.classes.shape)
        ):
            raise ValueError("The machine does not fit its columns and classes.")


class TsetlinClassifier(Saveable, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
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

    _pickled_apart = ("_metadata_request",)
    _rules: list[Rule] | None
    _tallies: NDArray[np.int64] | None
    _scores: NDArray[np.float64] | tuple[_core.Samples, Codes]
    """The clauses' shares, or after Ctrl-C the rows that they are yet to be counted on."""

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
        with lock_of(self):
            samples, targets = self._start(X, y, classes=None, whole_table=True)
            return self._train(samples, targets, self.n_epochs_, bool(self.verbose))

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learns for one more epoch.

        The first call fixes the settings, the bins and the categories, and needs `classes` if its
        y lacks some. The rules' precision and coverage are those on the latest call's rows.
        """
        with lock_of(self):
            if not self.__sklearn_is_fitted__():
                return self._train(*self._start(X, y, classes, whole_table=False), epochs=1)
            if classes is not None and not np.array_equal(np.unique(classes), self.classes_):
                known = self.classes_.tolist()
                raise ValueError(f"classes must stay {known}, as in the first call.")
            source = open_table(X)
            labels, kept = _read_labels(y, source.rows)
            targets = _class_codes(labels, self.classes_)
            return self._train(self._samples(source, kept), targets, epochs=1)

    def class_sums(self, X: Any) -> NDArray[np.int64]:
        """The summed votes for each row and class."""
        with lock_of(self):
            workers = threads(self.n_jobs)
            if workers > 1 and _is_tall_integer_array(X):
                # Checking and packing such rows costs as much as the vote, so they are shared too.
                slabs = np.array_split(X, workers * math.ceil(len(X) / (workers * _SLAB_ROWS)))
                with ThreadPoolExecutor(workers) as pool:
                    sums = np.concatenate(list(pool.map(partial(self._vote, workers=1), slabs)))
            else:
                sums = self._vote(X, workers)
            return sums if self._tallies is None else sums + self._tallies

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The class sums; with two classes, the second's less the first's."""
        sums = self.class_sums(X).astype(float)
        return sums[:, 1] - sums[:, 0] if sums.shape[1] == 2 else sums

    def predict(self, X: Any) -> NDArray[Any]:
        with lock_of(self):
            best = self.class_sums(X).argmax(axis=1)
            return np.asarray(self.classes_[best])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A softmax of the class sums over the threshold. It ranks rows, but is not calibrated."""
        with lock_of(self):
            sums, threshold = self.class_sums(X), self.threshold_
            if self._tallies is not None:
                return np.asarray(sums / self._tallies.sum())
        behind = sums - sums.max(axis=1, keepdims=True)  # in integers, so that ties stay ties
        return np.asarray(softmax(behind * (_SHARPNESS / threshold), axis=1))

    def explain_prediction(self, row: Any) -> Decision:
        """The rules that decide one row: a sequence, a mapping, a series or a table of one row."""
        if hasattr(row, "items") and getattr(row, "ndim", 1) == 1:
            names, values = zip(*row.items(), strict=True)
            source = replace(open_table([values]), names=tuple(map(str, names)))
        else:
            flat = len(getattr(row, "shape", None) or np.array(row, object).shape) == 1
            source = open_table([row] if flat else row)
        if source.rows != 1:
            raise ValueError(f"explain_prediction takes one row, not {source.rows:,}.")
        with lock_of(self):
            sample = self._samples(source)
            machine, labels = self._model.machine, self.classes_.tolist()
            votes = machine.class_sums(sample, 1)[0] if self._tallies is None else self._tallies
            sums = dict(zip(labels, votes.tolist(), strict=True))
            rules = read_rules(machine, self._schema, self._layout, labels, self._shares(), sample)
        return Decision(max(sums, key=sums.__getitem__), sums, tuple(rules))

    @property
    def rules_(self) -> list[Rule]:
        """The non-empty clauses, with duplicates merged, heaviest first."""
        with lock_of(self):
            check_is_fitted(self)
            if self._rules is None:
                machine, labels = self._model.machine, self.classes_.tolist()
                self._rules = read_rules(
                    machine, self._schema, self._layout, labels, self._shares()
                )
            return self._rules

    @property
    def mean_literals_(self) -> float:
        """The mean length of the non-empty clauses, before thresholds are folded."""
        with lock_of(self):
            check_is_fitted(self)
            literals, ends, _, _ = self._model.machine.clauses()
        return len(literals) / max(len(ends), 1)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags

    def _state(self) -> dict[str, Any]:
        with lock_of(self):
            fitted = None
            if self.__sklearn_is_fitted__():
                fitted = Fitted(
                    self._model.frozen(),  # it is written out after the lock is released
                    self._schema,
                    self._layout,
                    self.classes_,
                    self._shares(),
                    self._tallies,
                    self._reading,
                )
            return {"settings": self.get_params(deep=False), "fitted": fitted}

    @classmethod
    def _restore(cls, settings: dict[str, Any], fitted: Fitted | None) -> Self:
        restored = cls(**settings)
        if fitted is not None:
            restored._adopt(fitted.model, fitted.schema, fitted.layout, fitted.classes)
            restored._scores, restored._tallies = fitted.shares, fitted.tallies
            restored._reading = fitted.reading
        return restored

    def _given_settings(self) -> dict[str, Any]:
        """The checked settings that are not "auto"."""
        if not isinstance(self.prune, bool | np.bool_):
            raise TypeError(f"prune must be True or False, not {self.prune!r}.")
        given: dict[str, Any] = {"prune": bool(self.prune)}
        if self.max_literals is not None:
            given["max_literals"] = whole("max_literals", self.max_literals)
        for name, most in (("n_clauses", 1_000_000), ("prune_states", 32_766)):
            if (value := getattr(self, name)) != "auto":
                given[name] = whole(name, value, 2, most)
                if value % 2:
                    raise ValueError(f"{name} must be even, not {value}.")
        for name in ("threshold", "n_epochs"):
            if (value := getattr(self, name)) != "auto":
                given[name] = whole(name, value)
        if self.specificity != "auto":
            given["specificity"] = between("specificity", self.specificity, 1, 1e9, closed=True)
        if self.prune_margin != "auto":
            given["prune_margin"] = between("prune_margin", self.prune_margin, 0, 1)
        threads(self.n_jobs)
        return given

    def _start(
        self, X: Any, y: Any, classes: Any, whole_table: bool
    ) -> tuple[_core.Samples, Codes]:
        """Sets up an untrained machine. Nothing is stored until every check has passed."""
        given, source = self._given_settings(), open_table(X)
        labels, kept = _read_labels(y, source.rows)
        classes = np.unique(labels if classes is None else classes)
        if len(classes) == 1:
            raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; two are needed.")
        targets = _class_codes(labels, classes)
        schema = TableSchema.fit(source, whole("n_bins", self.n_bins, 2, MAX_BINS))
        codes = schema.encode(source)[kept]
        for name in (column.name for column in schema.columns if column.identifier):
            warnings.warn(
                f"Column {name!r} looks like an identifier, so it is left out.", stacklevel=3
            )
        # A column that is constant in a first batch may vary in the next.
        blind = whole_table and all(c.constant or c.identifier for c in schema.columns)
        layout = BitLayout.placeholder() if blind else BitLayout.fit(schema, codes)
        settings = resolve(len(targets), len(layout), len(classes), **given)
        seed = int(check_random_state(self.random_state).randint(MAX_COUNT))
        model, samples = Model(len(layout), len(classes), settings, seed), layout.samples(codes)
        self._adopt(model, schema, layout, classes)
        if blind:
            self._tallies = np.zeros(len(classes), np.int64)
        return samples, targets

    def _adopt(
        self, model: Model, schema: TableSchema, layout: BitLayout, classes: NDArray[Any]
    ) -> None:
        settings = model.settings
        self._model, self._schema, self._layout = model, schema, layout
        self._rules, self._scores = None, np.empty((0, 2))
        self._tallies = None
        self._reading: dict[str, Any] = {}
        self.classes_: NDArray[Any] = classes
        self.n_features_in_ = len(schema.columns)
        self.__dict__.pop("feature_names_in_", None)
        if schema.named:
            self.feature_names_in_ = np.array(schema.names, object)
        self.n_clauses_, self.threshold_ = settings.n_clauses, settings.threshold
        self.specificity_, self.n_epochs_ = settings.specificity, settings.n_epochs
        self.prune_margin_, self.prune_states_ = settings.prune_margin, settings.prune_states

    def _train(self, samples: _core.Samples, y: Codes, epochs: int, shown: bool = False) -> Self:
        machine, workers = self._model.machine, threads(self.n_jobs)
        if self._tallies is not None:
            self._tallies = self._tallies + np.bincount(y, minlength=len(self.classes_))
            return self
        self._rules, self._scores = None, (samples, y)
        with lock_of(self._model):  # a pickle of a user's subclass reads it without our lock
            for _ in track(range(epochs), epochs, "Training", shown):
                machine.train_epoch(samples, y, workers)
        self._shares()  # lets the rows go
        return self

    def _shares(self) -> NDArray[np.float64]:
        if isinstance(self._scores, tuple):
            self._scores = clause_shares(self._model.machine, *self._scores, len(self.classes_))
        return self._scores

    def _vote(self, X: Any, workers: int) -> NDArray[np.int64]:
        samples = self._samples(X)
        return self._model.machine.class_sums(samples, workers)

    def _samples(self, X: Any, kept: NDArray[np.bool_] | slice = slice(None)) -> _core.Samples:
        check_is_fitted(self)
        source = open_table(X)
        codes = self._schema.encode(source)[kept]
        if source.small is None:
            for column, code in zip(self._schema.columns, codes.max(axis=0), strict=True):
                if code == column.arity > 1 and not (
                    column.kind == "category" or column.identifier
                ):
                    warnings.warn(
                        f"Column {column.name!r} has missing or unknown values that training never "
                        "saw, so they count as its lowest value.",
                        stacklevel=5,
                    )
        return self._layout.samples(codes)


def _is_tall_integer_array(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "biu" and len(X) >= 2048


def _read_labels(y: Any, rows: int) -> tuple[NDArray[Any], NDArray[np.bool_] | slice]:
    """The labels that are not missing, and their rows."""
    if y is None:
        raise ValueError("TsetlinClassifier requires y to be passed, but the target y is None.")
    name, cells = open_column(y, "y")
    present = rows_with_target(name, cells, rows)
    kept = slice(None) if present.all() else present
    if dropped := rows - int(present.sum()):
        warnings.warn(f"Dropped {dropped:,} of {rows:,} rows that have no target.", stacklevel=4)
    labels = column_or_1d(y, warn=True)[kept]
    if labels.dtype == object:
        labels = np.array(labels.tolist())
    elif "int" in str(getattr(y, "dtype", "")).lower() and labels.dtype.kind == "f":
        labels = labels.astype(int)  # nullable series arrive as floats
    if cells.content == "boolean":
        labels = labels.astype(bool)
    check_classification_targets(labels)
    return labels, kept


def _class_codes(labels: NDArray[Any], classes: NDArray[Any]) -> Codes:
    if (unknown := ~np.isin(labels, classes)).any():
        raise ValueError(
            f"y holds {labels[unknown].tolist()[0]!r}, which is not one of the model's classes; "
            "give them all as `classes` in the first call of partial_fit."
        )
    if len(classes) > _core.MAX_ARITY:
        raise ValueError(f"{len(classes):,} classes is past the limit of {_core.MAX_ARITY:,}.")
    return as_codes(np.searchsorted(classes, labels))
