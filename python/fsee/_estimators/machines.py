"""The base of the Tsetlin estimators: it encodes their table, and gives their held-out score."""

import warnings
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from fsee._encode.dataset import Dataset, Target
from fsee._estimators.base import TableEstimator
from fsee._read.sources import Source
from fsee._report.labels import lookalike_warnings
from fsee._tables.bits import FINE_BINS
from fsee._tables.fuzzy import FuzzyModel
from fsee._tables.tsetlin import TsetlinModel

Machine = TypeVar("Machine", FuzzyModel, TsetlinModel)


@dataclass(eq=False, repr=False, kw_only=True)
class MachineEstimator(TableEstimator[Machine]):
    n_bins: int | None = None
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


def warn_of_columns(data: Dataset, stacklevel: int) -> None:
    texts = [
        f"Column {column.name!r} looks like an identifier, so it is left out."
        for column in data.schema.columns
        if column.identifier
    ]
    for text in (*texts, *lookalike_warnings([data.target.column, *data.schema.columns])):
        warnings.warn(text, stacklevel=stacklevel + 1)


def warn_of_dropped(target: Target) -> Target:
    if dropped := target.dropped:
        rows = len(target.present)
        warnings.warn(f"Dropped {dropped:,} of {rows:,} rows that have no target.", stacklevel=4)
    return target
