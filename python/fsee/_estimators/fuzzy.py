"""The fuzzy Tsetlin machine as a scikit-learn classifier."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from fsee._estimators.classifier import MachineClassifier
from fsee._lesson import lesson_of
from fsee._read.sources import open_table
from fsee._saved import saved_as
from fsee._settings import seed_from, threads, whole
from fsee._tables.fuzzy import FuzzyFit, FuzzyModel
from fsee._tables.related import Given

_CLAUSE_STEP, _MOST_CLAUSES = 512, 8192


@saved_as("FuzzyTsetlinClassifier")
@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyTsetlinClassifier(MachineClassifier[FuzzyModel]):
    """A Tsetlin machine for speed and accuracy, whose clauses are not read as rules.

    A clause still votes, more weakly, where some of its literals are false. X may be any input
    that `TsetlinClassifier` takes.

    Parameters
    ----------
    n_clauses : The number of clauses, which all classes share: a multiple of 512, up to 8,192.
    n_epochs : Passes over the rows.
    class_weight : A weight for each class, as a dict, or "balanced" to give each the same total.
    n_bins : Quantile bins for each column of real values. None learns cuts from the target.
    independent : Whether to take the rows as independent, and not search for related ones.
    n_jobs : Threads for encoding and predicting; None is one and -1 is every core.
    random_state : The seed.
    verbose : Whether `fit` shows a progress bar on standard error.
    """

    n_clauses: int = 512
    n_epochs: int = 25

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, time: Any = None
    ) -> Self:
        """Trains the machine. Rows without a target are dropped, with a warning."""
        clauses = whole("n_clauses", self.n_clauses, _CLAUSE_STEP, _MOST_CLAUSES)
        if clauses % _CLAUSE_STEP:
            raise ValueError(f"n_clauses must be a multiple of {_CLAUSE_STEP}, not {clauses}.")
        epochs = whole("n_epochs", self.n_epochs)
        source = open_table(X)
        data = self._dataset(source, self._target(y, source.rows))
        seed, workers = seed_from(self.random_state), threads(self.n_jobs)
        learns_cuts, verbose = self.n_bins is None, self.verbose
        data, examples, relation = lesson_of(
            data, Given(groups, time, sample_weight, self.independent), self._examples
        )
        model = FuzzyFit(data, examples, clauses, epochs, learns_cuts, seed, workers, verbose).run()
        with self._lock:
            self._adopt(replace(model, relation=relation, target=data.target.column.name))
        return self

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Each class's log-odds; with two classes, one number: class 1's minus class 0's."""
        found = self._log_odds(X)
        return found[:, 1] - found[:, 0] if found.shape[1] == 2 else found

    def predict(self, X: Any) -> NDArray[Any]:
        with self._lock:  # so a concurrent fit cannot change classes_ between the two calls
            return self._labels(self._log_odds(X))

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's probability, calibrated on held-out rows."""
        return np.asarray(softmax(self._log_odds(X), axis=1))

    def _log_odds(self, X: Any) -> NDArray[np.float64]:
        return self._learned.log_odds(open_table(X), threads(self.n_jobs))
