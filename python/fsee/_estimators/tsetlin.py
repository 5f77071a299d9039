"""The Tsetlin machine as a scikit-learn classifier."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.utils.metaestimators import available_if

from fsee._encode.dataset import respelt, sorted_classes
from fsee._estimators.classifier import MachineClassifier
from fsee._estimators.rules import Auto, RuleEstimator
from fsee._read.sources import open_table
from fsee._report.labels import unseen_warnings
from fsee._saved import saved_as
from fsee._settings import threads
from fsee._tables.examples import Examples
from fsee._tables.related import Given
from fsee._tables.tsetlin import TsetlinModel
from fsee._tables.weights import row_weights

_FEW_ROWS = 1000


def _keeps_its_machine(classifier: "TsetlinClassifier") -> bool:
    if classifier.max_rules is not None:
        raise AttributeError("partial_fit needs max_rules=None, since picked rules learn no more.")
    return True


@saved_as("TsetlinClassifier")
@dataclass(eq=False, repr=False)
class TsetlinClassifier(MachineClassifier[TsetlinModel], RuleEstimator):
    """A weighted Tsetlin machine, pruned by Context-Specific Independence Automata (CS-IA).

    X may hold booleans, numbers, dates, text and missing values, as an array, a sparse matrix or a
    data frame. A setting left at "auto" is chosen from the size of the data, and stored under its
    name with a trailing underscore.

    Parameters
    ----------
    n_clauses : Clauses per class, an even number: half vote for the class and half against.
    threshold : T, the class sum at which a row stops giving feedback.
    specificity : s, at least 1; higher values give longer clauses.
    max_rules : The most rules to pick from the clauses and refit. None keeps every clause, and
        "auto" picks the fewest that score about as well as the best number on held-out rows.
    lines : Whether picked models may have lines and hinges, which count towards `max_rules`.
    class_weight : A weight for each class, as a dict, or "balanced" to give each the same total.
    max_literals : A clause with this many literals takes no more. None sets no limit.
    prune : Whether CS-IA prunes literals that add too little to the rest of their clause.
        True updates the automata from batch counts; "sampled", far slower, from each row.
    prune_margin : The gain in a clause's precision that a literal must bring to stay (CS-IA's 1/d).
    prune_states : The states of each pruning automaton (2N); more prune later and more surely.
    n_epochs : Passes over the rows in `fit`.
    n_bins : Quantile bins for each column of real values. None learns cuts from the target.
    independent : Whether to take the rows as independent, and not search for related ones.
    n_jobs : Threads; None is one and -1 is every core. The result does not depend on it.
    random_state : The seed.
    verbose : Whether `fit` shows a progress bar on standard error.
    """

    # Redeclared from `RuleEstimator`, where they are keyword-only, to allow them by position.
    n_clauses: int | Auto = "auto"
    threshold: int | Auto = "auto"
    specificity: float | Auto = "auto"

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, time: Any = None
    ) -> Self:
        """Learns afresh for `n_epochs`. Rows without a target are dropped, with a warning.

        `groups` and `time` say how the rows are related, as in `MarkovBoundarySelector.fit`.
        If every column is constant or an identifier, there are no rules and the commonest class
        is predicted.
        """
        source = open_table(X)
        data = self._dataset(source, self._target(y, source.rows))
        return self._start(data, Given(groups, time, sample_weight, self.independent))

    @available_if(_keeps_its_machine)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learns for one more epoch.

        The first call fixes the settings, the bins and the categories, and needs `classes` if its
        y lacks some. The rules' precision and coverage are those on the latest call's rows.
        Probabilities keep the calibration of an earlier `fit`, and are otherwise uncalibrated.
        The clauses change, so the machine's own weights replace any that `fit` refitted.
        """
        source = open_table(X)
        target = self._target(y, source.rows)
        with self._lock:
            if not self.__sklearn_is_fitted__():
                return self._start(
                    self._dataset(source, target), Given(weights=sample_weight), classes, more=True
                )
            if classes is not None and not np.array_equal(
                respelt(sorted_classes(classes), self.classes_), self.classes_
            ):
                known = self.classes_.tolist()
                raise ValueError(f"classes must stay {known}, as in the first call.")
            model, workers, self._rules = self._fitted, threads(self.n_jobs), None
            weights = row_weights(sample_weight, target)
            rows = Examples.of_classes(target, model.classes, weights, self.class_weight)
            samples = model.samples(source, workers, target.rows)
            for warning in unseen_warnings(model.schema, source, "the first call of partial_fit"):
                warnings.warn(f"{warning} Nothing is learned about such values.", stacklevel=2)
            if model.refit:
                warnings.warn(
                    "partial_fit changes the clauses, so it gives up the weights that fit "
                    "refitted, which predicted better. Call fit on all the rows to regain them.",
                    stacklevel=2,
                )
            model.train(samples, rows, 1, workers)
            if source.rows > _FEW_ROWS:  # counting now lets go of the rows
                model.shares()
            return self

    def class_sums(self, X: Any) -> NDArray[Any]:
        """For each row and class, `base_points_` plus the points of its rules and lines.

        They are whole numbers unless the model has lines.
        """
        with self._lock:
            sums = self._sums(X)
            is_whole = sums.dtype.kind == "i" or self._fitted.lines
            return sums if is_whole else np.rint(sums).astype(np.int64)

    def _sums(self, X: Any) -> NDArray[Any]:
        with self._lock:
            return self._learned.sums(open_table(X), threads(self.n_jobs))

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Each class's vote sum; with two classes, one number: class 1's sum minus class 0's."""
        sums = self._sums(X).astype(float)
        return sums[:, 1] - sums[:, 0] if sums.shape[1] == 2 else sums

    def predict(self, X: Any) -> NDArray[Any]:
        with self._lock:
            return self._labels(self._sums(X))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A softmax of the class sums times `point_value_`, calibrated on held-out rows."""
        with self._lock:
            sums, unit = self._sums(X), self.point_value_
            if self._fitted.tallies is not None:
                return np.asarray(sums / self._fitted.tallies.sum())
        behind = sums - sums.max(axis=1, keepdims=True)  # in points, so that ties stay ties
        return np.asarray(softmax(behind * unit, axis=1))

    @property
    def base_points_(self) -> NDArray[np.int64]:
        """Each class's sum where no rule holds, and each line is at its low end."""
        return self._learned.base_points()
