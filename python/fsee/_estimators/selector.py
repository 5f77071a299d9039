"""The Markov boundary as a scikit-learn feature selector."""

import warnings
from typing import Any, Literal, Self

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from fsee import _core
from fsee._boundary import wording
from fsee._boundary.search import Search
from fsee._boundary.selection import Selection
from fsee._data.sources import take_columns
from fsee._data.table import MAX_BINS
from fsee._evidence import Explanation
from fsee._io import Saveable
from fsee._locks import lock_of
from fsee._settings import MAX_COUNT, between, one_of, threads, whole

_PLACEHOLDER = "nothing_selected"


class MarkovBoundarySelector(Saveable, SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keeps the fewest columns that hold all that X says of y, interactions included.

    X and y may hold booleans, numbers, dates, text and missing values. X may be an array, a sparse
    matrix or a data frame.

    Parameters
    ----------
    method : "sweep" tests sets of columns, and "tsetlin" tests what a Tsetlin machine's clauses
        propose. "auto" is the recommended search.
    alpha : The chance of a false finding that the whole search is allowed.
    max_order : The size of the largest interaction to look for, whatever it costs. None leaves it
        to a budget of work, so that results repeat on any machine.
    time_budget : Seconds after which the search stops with what it has.
    n_bins : Quantile bins for each column of real values, and for a real-valued target.
    n_jobs : Threads; None is one and -1 is every core. The result does not depend on it.
    random_state : The seed. None is the same as 0.
    verbose : Whether `fit` shows estimates and progress on standard error.

    Attributes
    ----------
    selected_features_ : The names of the kept columns, in the order of X.
    interactions_ : Tuples of kept columns that showed only together.
    substitutes_ : For a kept column, the dropped ones that carry the same information.
    """

    _pickled_apart = ("_metadata_request", "_sklearn_output_config")

    def __init__(
        self,
        method: Literal["auto", "sweep", "tsetlin"] = "auto",
        alpha: float = 0.01,
        max_order: int | None = None,
        *,
        time_budget: float | None = None,
        n_bins: int = 8,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        verbose: bool = False,
    ) -> None:
        self.method = method
        self.alpha = alpha
        self.max_order = max_order
        self.time_budget = time_budget
        self.n_bins = n_bins
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any) -> Self:
        """Rows without a target, and columns that could only mislead, are left out aloud."""
        if y is None:
            raise ValueError(
                "MarkovBoundarySelector requires y to be passed, but the target y is None."
            )
        selection = self._search().run(X, y)
        with lock_of(self):
            self._adopt(selection)
        for warning in wording.warnings_about(selection):
            warnings.warn(warning, stacklevel=2)
        return self

    def transform(self, X: Any) -> Any:
        """The kept columns, in the container and the types that they came in.

        If none was kept, one column of zeros named "nothing_selected": later steps of a pipeline
        refuse a table without columns, but learn the base rate from this.
        """
        check_is_fitted(self)
        selection = self._selection  # once, since another thread may fit again
        schema, kept = selection.schema, selection.features

        def choose(names: tuple[str, ...] | None, width: int) -> list[int]:
            places = schema.places(names, width)
            return [places[index] for index in kept or [0]]

        taken = take_columns(X, choose)
        if kept:
            return taken
        frame = nw.from_native(taken, pass_through=True)
        if isinstance(frame, nw.DataFrame):
            zeros = nw.new_series(_PLACEHOLDER, np.zeros(len(frame)), backend=frame.implementation)
            return frame.with_columns(zeros).select(_PLACEHOLDER).to_native()
        return np.zeros(taken.shape, taken.dtype if taken.dtype.kind == "f" else float)

    def inverse_transform(self, X: Any) -> Any:
        """X with zeros in the places of the dropped columns."""
        if self.get_support().any():
            return super().inverse_transform(X)
        return np.zeros((np.shape(X)[0], self.n_features_in_))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The names of the columns that `transform` gives."""
        with lock_of(self):
            names: NDArray[Any] = super().get_feature_names_out(input_features)
        return names if len(names) else np.array([_PLACEHOLDER], object)

    def explain(self) -> Explanation:
        """Why each column was kept or dropped, and how far the search went."""
        check_is_fitted(self)
        return wording.explain(self._selection)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        selection = self._selection
        mask = np.zeros(len(selection.schema.columns), bool)
        mask[selection.features] = True
        return mask

    def _state(self) -> dict[str, Any]:
        return {"settings": self.get_params(deep=False), "fitted": vars(self).get("_selection")}

    @classmethod
    def _restore(cls, settings: dict[str, Any], fitted: Selection | None) -> Self:
        restored = cls(**settings)
        if fitted is not None:
            restored._adopt(fitted)
        return restored

    def _search(self) -> Search:
        order, seconds, random = self.max_order, self.time_budget, self.random_state
        return Search(
            one_of("method", self.method, "auto", "sweep", "tsetlin"),
            between("alpha", self.alpha, 0, 1),
            0 if order is None else whole("max_order", order, 1, _core.MAX_ORDER),
            None if seconds is None else between("time_budget", seconds, 0),
            whole("n_bins", self.n_bins, 2, MAX_BINS),
            threads(self.n_jobs),
            int(check_random_state(0 if random is None else random).randint(MAX_COUNT)),
            bool(self.verbose),
        )

    def _adopt(self, selection: Selection) -> None:
        names = selection.schema.names
        self._selection, self.n_features_in_ = selection, len(names)
        self.__dict__.pop("feature_names_in_", None)
        if selection.schema.named:
            self.feature_names_in_ = np.array(names, object)
        self.selected_features_ = [names[index] for index in selection.features]
        self.interactions_ = [tuple(names[i] for i in group) for group in selection.interactions]
        self.substitutes_ = {
            names[first]: [names[index] for index in selection.substitutes[first]]
            for first in selection.features
            if first in selection.substitutes
        }
