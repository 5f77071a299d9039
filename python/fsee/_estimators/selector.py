"""The Markov boundary as a scikit-learn feature selector."""

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray
from sklearn.feature_selection import SelectorMixin

from fsee._encode.dataset import Dataset, Target
from fsee._estimators.base import TableEstimator
from fsee._read.sources import open_table, take_columns
from fsee._report import plots
from fsee._report.boundary import explain, warnings_about
from fsee._report.evidence import Explanation
from fsee._saved import saved_as
from fsee._tables.boundary import Boundary
from fsee._tables.boundary_search import BoundarySearch
from fsee._tables.related import Given

_PLACEHOLDER = "nothing_selected"


@saved_as("MarkovBoundarySelector")
@dataclass(eq=False, repr=False)
class MarkovBoundarySelector(SelectorMixin, TableEstimator[Boundary]):  # type: ignore[misc]
    """Selects y's Markov boundary: the fewest columns with all of X's information about y.

    Interactions count. X and y may hold booleans, numbers, dates, text and missing values. X may
    be an array, a sparse matrix or a data frame.

    Parameters
    ----------
    method : "sweep" tests all small sets of columns, and "tsetlin" only the sets that a Tsetlin
        machine's clauses propose. "auto" is the recommended search.
    alpha : Roughly the false discovery rate or, if no column matters, the chance of keeping any.
        Use 0.5 to predict from a small table.
    max_order : The size of the largest interaction to look for, whatever it costs. None stops at
        a fixed budget of operations, not of time, so that results repeat on any machine.
    max_features : Keeps the best so many columns to predict with, significant or not.
    independent : Whether to take the rows as independent, and not search for related ones.
    time_budget : Seconds after which the search stops with what it has.
    n_bins : A column with more values than this is read as real numbers, unless it holds at most
        20 whole numbers.
    n_jobs : Threads; None is one and -1 is every core. The result does not depend on it.
    random_state : The seed. None is the same as 0.
    verbose : Whether `fit` shows estimates and progress on standard error.

    Attributes
    ----------
    selected_features_ : The names of the kept columns, in the order of X.
    relation_ : One line on how the rows are related, or None if they are not.
    interactions_ : Tuples of kept columns that were admitted together, as they act jointly.
    substitutes_ : For a kept column, the dropped ones that carry the same information.
    near_copies_ : For a kept column, dropped ones with nearly the same information, closest first.
    """

    method: Literal["auto", "sweep", "tsetlin"] = "auto"
    alpha: float = 0.01
    max_order: int | None = None
    _: KW_ONLY
    max_features: int | None = None
    independent: bool = False
    time_budget: float | None = None
    n_bins: int = 8
    n_jobs: int | None = None
    random_state: int | np.random.RandomState | None = None
    verbose: bool = False

    def fit(
        self, X: Any, y: Any, groups: Any = None, time: Any = None, sample_weight: Any = None
    ) -> Self:
        """Selects columns. Warns of and omits rows without a target and columns that could mislead.

        It finds how the rows are related. If you know, `groups` gives each row's subject, and
        `time` its date or number in time. A whole `sample_weight` acts as that many copies.
        """
        boundary = self._search(X, y, Given(groups, time, sample_weight, self.independent)).select()
        with self._lock:
            self._adopt(boundary)
        for warning in warnings_about(boundary):
            warnings.warn(warning, stacklevel=2)
        return self

    def cross_validate(
        self, X: Any, y: Any, groups: Any = None, time: Any = None, sample_weight: Any = None
    ) -> dict[str, Any]:
        """Cross-validates the selection in five folds, selecting anew for each. Call `fit` first.

        Returns "metric", "score" with its 95% interval "low" to "high", "baseline",
        "beats_baseline", "folds" and "rows". From then on, `explain` and `plot` also give each
        column's gain in score, and how many folds kept it.
        """
        boundary = self._learned
        scored = self._search(
            X, y, Given(groups, time, sample_weight, self.independent)
        ).cross_validated(boundary)
        with self._lock:
            if self._fitted is boundary:
                self._fitted = scored
        assert scored.held_out is not None
        return scored.held_out.summary()

    def transform(self, X: Any) -> Any:
        """The kept columns, in the container and the types that they came in.

        If none was kept, one column of zeros named "nothing_selected": later steps of a pipeline
        refuse a table without columns, but learn the base rate from a constant column.
        """
        boundary = self._learned  # read once, since another thread may fit again
        schema, kept = boundary.schema, boundary.features

        def choose(names: tuple[str, ...] | None, width: int, numbered: bool) -> list[int]:
            places = schema.places(names, width, numbered)
            return [places[index] for index in kept or [0]]

        taken = take_columns(X, choose)
        if kept:
            return taken
        frame = nw.from_native(taken, pass_through=True)
        if isinstance(frame, nw.DataFrame):
            zeros = nw.new_series(_PLACEHOLDER, np.zeros(len(frame)), backend=frame.implementation)
            return frame.with_columns(zeros).select(_PLACEHOLDER).to_native()
        return np.zeros((taken.shape[0], 1), taken.dtype if taken.dtype.kind == "f" else float)

    def inverse_transform(self, X: Any) -> Any:
        """X with zeros in the places of the dropped columns."""
        if self.get_support().any():
            return super().inverse_transform(X)
        return np.zeros((np.shape(X)[0], self.n_features_in_))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The names of the columns that `transform` gives."""
        with self._lock:
            names: NDArray[Any] = super().get_feature_names_out(input_features)
        return names if len(names) else np.array([_PLACEHOLDER], object)

    def explain(self) -> Explanation:
        """Why each column was kept or dropped, and how far the search went."""
        return explain(self._learned)

    def plot(self) -> "plots.Figure":
        """A matplotlib figure of each kept column's effect on the target."""
        return plots.effects.plot_effects(self._learned)

    def _search(self, X: Any, y: Any, given: Given) -> BoundarySearch:
        self._require_target(y)
        source, names = open_table(X), MarkovBoundarySelector._get_param_names()
        data = Dataset.of(source, Target.of(y, source.rows, self.n_bins), self.n_bins)
        settings = {n: getattr(self, n) for n in names if n not in ("n_bins", "independent")}
        return BoundarySearch(data, given, **settings)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> NDArray[np.bool_]:
        boundary = self._learned
        return np.isin(np.arange(len(boundary.schema.columns)), boundary.features)

    def _adopt(self, boundary: Boundary) -> None:
        super()._adopt(boundary)
        names = boundary.schema.names
        self.selected_features_ = [names[index] for index in boundary.features]
        self.interactions_ = [tuple(names[i] for i in group) for group in boundary.interactions]
        self.substitutes_, self.near_copies_ = (
            {names[k]: [names[i] for i in copies[k]] for k in boundary.features if k in copies}
            for copies in (boundary.substitutes, boundary.near_copies)
        )
