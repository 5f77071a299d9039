"""Rules for a real target, as a scikit-learn regressor."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from fsee._encode.dataset import Target
from fsee._estimators.machines import warn_of_dropped
from fsee._estimators.rules import RuleEstimator
from fsee._read.sources import as_array, open_table
from fsee._saved import saved_as
from fsee._settings import threads
from fsee._tables.examples import Examples
from fsee._tables.related import Given
from fsee._tables.scales import Loss
from fsee._tables.weights import Floats


@saved_as("TsetlinRegressor")
@dataclass(eq=False, repr=False)
class TsetlinRegressor(RegressorMixin, RuleEstimator):  # type: ignore[misc]
    """Predicts from `intercept_`, the rules that hold and the lines, at `point_value_` a point.

    A Tsetlin machine learns the target's quartiles, and a regression picks among its clauses. The
    points add to the prediction, or to its logarithm if `loss_` is not "squared".

    Parameters
    ----------
    max_rules : The most rules and lines to pick. None picks all that help, up to 200, and "auto"
        the fewest that score about as well as the best number on held-out rows.
    loss : "squared", or for the log scale "poisson" or "tweedie". "auto" takes the log scale for
        counts and amounts with many zeros, and for skewed targets that it fits clearly better.

    The other parameters are those of `TsetlinClassifier`.
    """

    _: KW_ONLY
    loss: Loss = "auto"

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
            return model.values(model.sums(open_table(X), workers))

    @property
    def intercept_(self) -> float:
        """The prediction where no rule holds, and each line is at its low end."""
        return float(self._learned.values(self._fitted.base[None])[0])

    @property
    def loss_(self) -> str:
        return self._learned.loss

    def _target(self, y: Any, rows: int) -> Target:
        self._require_target(y)
        column_or_1d(as_array(y) if isinstance(y, list | tuple) else y, warn=True)
        return warn_of_dropped(Target.of(y, rows))

    def _examples(self, target: Target, weights: Floats, classes: Any = None) -> Examples:
        return Examples.of_numbers(target, weights)
