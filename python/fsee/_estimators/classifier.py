"""The base of the classifiers, which maps the user's labels to class numbers and back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from fsee._encode.dataset import Target, class_places, respelt, sorted_classes
from fsee._estimators.machines import Machine, MachineEstimator, warn_of_dropped
from fsee._read.sources import as_array
from fsee._settings import threads
from fsee._tables.examples import Examples
from fsee._tables.weights import Floats
from fsee._threads import on_rows


@dataclass(eq=False, repr=False, kw_only=True)
class MachineClassifier(ClassifierMixin, MachineEstimator[Machine]):  # type: ignore[misc]
    class_weight: Mapping[Any, float] | Literal["balanced"] | None = None

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on these rows."""
        classes = self._learned.classes
        if not any(isinstance(label, str) for label in classes.tolist()):
            return float(super().score(X, y, sample_weight))
        # scikit-learn's metrics know neither other spellings nor labels of mixed types.
        predicted, given = self.predict(X), np.ravel(as_array(y))
        check_consistent_length(predicted, given, sample_weight)
        right = np.equal(class_places(predicted, classes), class_places(given, classes))
        return float(np.average(right, weights=sample_weight))

    def _labels(self, scores: NDArray[Any]) -> NDArray[Any]:
        best = on_rows(lambda rows: rows.argmax(axis=1), scores, threads(self.n_jobs))
        return np.asarray(self.classes_[np.concatenate(best)])

    def _target(self, y: Any, rows: int) -> Target:
        self._require_target(y)
        given = column_or_1d(as_array(y) if isinstance(y, list | tuple) else y, warn=True)
        target = Target.of(y, rows, kind="category").labelled_as(given)
        if "int" in str(getattr(y, "dtype", "")).lower() and target.labels.dtype.kind == "f":
            target = replace(target, labels=np.array(target.column.values))  # nullable int dtype
        if target.column.content != "text":
            check_classification_targets(target.labels[target.codes])
        return warn_of_dropped(target)

    def _examples(self, target: Target, weights: Floats, classes: Any = None) -> Examples:
        classes = sorted_classes(target.labels if classes is None else classes)
        classes = respelt(classes, target.labels)
        return Examples.of_classes(target, classes, weights, self.class_weight)

    def _adopt(self, model: Any) -> None:
        super()._adopt(model)
        self.classes_ = model.classes
