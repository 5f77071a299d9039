"""The base of the estimators: their lock, their scikit-learn tags, and how they are saved."""

import threading
from typing import Any, Generic, Protocol, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from fsee._encode.schema import Schema
from fsee._saved.pickles import OpensOldPickles


class _Fitted(Protocol):
    @property
    def relation(self) -> str | None: ...


Model = TypeVar("Model", bound=_Fitted)

_LOCKS: WeakKeyDictionary[object, Any] = WeakKeyDictionary()


class TableEstimator(OpensOldPickles, BaseEstimator, Generic[Model]):  # type: ignore[misc]
    """The estimators' base. `_fitted` holds the model; `_adopt` sets public attributes from it."""

    _attached = ("_metadata_request", "_sklearn_output_config")
    _fitted: Model

    @property
    def _lock(self) -> Any:
        """This estimator's lock. Not an attribute, since scikit-learn copies and compares those."""
        return _LOCKS.setdefault(self, threading.RLock())

    @property
    def _learned(self) -> Model:
        """The fitted model. Raises scikit-learn's NotFittedError before a fit."""
        check_is_fitted(self)
        return self._fitted

    @property
    def relation_(self) -> str | None:
        """One line on how `fit` found the rows to be related; None if it found them independent."""
        return self._learned.relation

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        tags.target_tags.required = True
        return tags

    def _require_target(self, y: Any) -> None:
        if y is None:  # scikit-learn's checks match this message's wording
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")

    def _adopt(self, fitted: Any) -> None:
        schema: Schema = fitted.schema
        self._fitted, self.n_features_in_ = fitted, len(schema.columns)
        self.__dict__.pop("feature_names_in_", None)
        if schema.named:
            self.feature_names_in_ = np.array(schema.names, object)

    def _record(self) -> dict[str, Any]:
        with self._lock:
            return {"settings": self.get_params(deep=False), "fitted": vars(self).get("_fitted")}

    @classmethod
    def _from_record(cls, settings: dict[str, Any], fitted: Any) -> Self:
        restored = cls(**settings)
        if fitted is not None:
            restored._adopt(fitted)
        return restored
