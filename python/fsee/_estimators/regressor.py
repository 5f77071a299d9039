"""Rules for a real target, as a scikit-learn regressor."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d
from sklearn.utils.validation import check_is_fitted

from fsee._encode.dataset import Dataset, Target
from fsee._estimators.machines import warn_of_dropped
from fsee._estimators.rules import Auto, RuleEstimator
from fsee._read.cells import NUMERIC
from fsee._read.sources import as_array, open_table
from fsee._saved import saved_as
from fsee._settings import threads
from fsee._tables.examples import Examples
from fsee._tables.rule_fit import MaxRules
from fsee._tables.tsetlin import scores


@saved_as("TsetlinRegressor")
class TsetlinRegressor(RegressorMixin, RuleEstimator):  # type: ignore[misc]
    """Predicts `intercept_` plus `point_value_` times the weights of the rules that hold.

    A Tsetlin machine learns the target's quartiles, and least squares picks among its clauses.

    Parameters
    ----------
    max_rules : The most rules to pick. None picks all that help, up to 200, and "auto" the fewest
        that do about as well on held-out rows.

    The other parameters are those of `TsetlinClassifier`.
    """

    def __init__(
        self,
        *,
        max_rules: MaxRules = None,
        n_clauses: int | Auto = "auto",
        threshold: int | Auto = "auto",
        specificity: float | Auto = "auto",
        max_literals: int | None = None,
        prune: bool | Literal["sampled"] = True,
        prune_margin: float | Auto = "auto",
        prune_states: int | Auto = "auto",
        n_epochs: int | Auto = "auto",
        n_bins: int | None = None,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = False,
    ) -> None:
        self.max_rules = max_rules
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learns the rules. Rows without a target are dropped, with a warning."""
        source = open_table(X)
        return self._start(self._dataset(source, self._target(y, source.rows)), sample_weight)

    def predict(self, X: Any) -> NDArray[np.float64]:
        with self._lock:
            check_is_fitted(self)
            model, workers = self._fitted, threads(self.n_jobs)
            return scores(model.scorecard(), model.samples(open_table(X), workers), workers)[:, 0]

    @property
    def intercept_(self) -> float:
        """The prediction where no rule holds."""
        check_is_fitted(self)
        return float(self._fitted.unit * self._fitted.base[0])

    def _target(self, y: Any, rows: int) -> Target:
        self._require_target(y)
        column_or_1d(as_array(y) if isinstance(y, list | tuple) else y, warn=True)
        return warn_of_dropped(Target.of(y, rows))

    def _start(self, data: Dataset, sample_weight: Any = None) -> Self:
        if (column := data.target.column).content not in NUMERIC:
            raise ValueError(
                f"The target {column.name!r} holds {column.content} values, not numbers."
            )
        self._learn(data, Examples.of_numbers(data.target, sample_weight))
        return self
