"""Rules for a real target, as a scikit-learn regressor."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from fsee._encode.dataset import Target
from fsee._estimators.machines import warn_of_dropped
from fsee._estimators.rules import RuleEstimator
from fsee._read.cells import NUMERIC
from fsee._read.sources import as_array, open_table
from fsee._saved import saved_as
from fsee._settings import threads
from fsee._tables.examples import Examples
from fsee._tables.related import Given
from fsee._tables.tsetlin import scores
from fsee._tables.weights import Floats


@saved_as("TsetlinRegressor")
@dataclass(eq=False, repr=False)
class TsetlinRegressor(RegressorMixin, RuleEstimator):  # type: ignore[misc]
    """Predicts `intercept_` plus `point_value_` times the weights of the rules that hold.

    A Tsetlin machine learns the target's quartiles, and least squares picks among its clauses.

    Parameters
    ----------
    max_rules : The most rules to pick. None picks all that help, up to 200, and "auto" the fewest
        that score about as well as the best number of rules on held-out rows.

    The other parameters are those of `TsetlinClassifier`.
    """

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, time: Any = None
    ) -> Self:
        """Learns the rules. Rows without a target are dropped, with a warning."""
        source = open_table(X)
        data = self._dataset(source, self._target(y, source.rows))
        return self._start(data, Given(groups, time, sample_weight, self.independent))

    def predict(self, X: Any) -> NDArray[np.float64]:
        with self._lock:
            model, workers = self._learned, threads(self.n_jobs)
            return scores(model.scorecard(), model.samples(open_table(X), workers), workers)[:, 0]

    @property
    def intercept_(self) -> float:
        """The prediction where no rule holds."""
        return float(self._learned.unit * self._fitted.base[0])

    def _target(self, y: Any, rows: int) -> Target:
        self._require_target(y)
        column_or_1d(as_array(y) if isinstance(y, list | tuple) else y, warn=True)
        return warn_of_dropped(Target.of(y, rows))

    def _examples(self, target: Target, weights: Floats, classes: Any = None) -> Examples:
        if (column := target.column).content not in NUMERIC:
            raise ValueError(
                f"The target {column.name!r} holds {column.content} values, not numbers."
            )
        return Examples.of_numbers(target, weights)
