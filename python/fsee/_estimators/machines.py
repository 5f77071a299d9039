"""The base of the Tsetlin estimators: it encodes their table, and gives their held-out score."""

import warnings
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from fsee._encode.dataset import Dataset, Target
from fsee._estimators.base import TableEstimator
from fsee._read.sources import Source
from fsee._tables.bits import FINE_BINS
from fsee._tables.examples import Examples
from fsee._tables.fuzzy import FuzzyModel
from fsee._tables.tsetlin import TsetlinModel
from fsee._tables.weights import Floats

Machine = TypeVar("Machine", FuzzyModel, TsetlinModel)


@dataclass(eq=False, repr=False, kw_only=True)
class MachineEstimator(TableEstimator[Machine]):
    n_bins: int | None = None
    independent: bool = False
    n_jobs: int | None = None
    random_state: int | np.random.RandomState | None = None
    verbose: bool = False

    @property
    def held_out_(self) -> dict[str, Any] | None:
        """The model's and a baseline's scores on rows that `fit` held out; None if it held none."""
        score = self._learned.held_out
        return None if score is None else dict(score.summary())

    def _dataset(self, source: Source, target: Target) -> Dataset:
        return Dataset.of(source, target, FINE_BINS if self.n_bins is None else self.n_bins)

    def _examples(self, target: Target, weights: Floats, classes: Any = None) -> Examples:
        raise NotImplementedError


def warn_of_dropped(target: Target) -> Target:
    if dropped := target.dropped:
        rows = len(target.present)
        warnings.warn(f"Dropped {dropped:,} of {rows:,} rows that have no target.", stacklevel=4)
    return target
