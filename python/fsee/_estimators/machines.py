"""The base of the Tsetlin estimators: it encodes their table, and gives their held-out score."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fsee import _core
from fsee._encode.dataset import Dataset, Target
from fsee._estimators.base import TableEstimator
from fsee._read.sources import Source
from fsee._report.labels import lookalike_warnings, subjects_warning
from fsee._tables.bits import FINE_BINS
from fsee._tables.examples import Examples
from fsee._tables.fuzzy import FuzzyModel
from fsee._tables.related import Given, Rows
from fsee._tables.tsetlin import TsetlinModel
from fsee._tables.weights import Floats

Machine = TypeVar("Machine", FuzzyModel, TsetlinModel)


_MOST_COUNTED_ROWS = 100_000
"""Counts are scaled down to this many rows, since no more are used to fit the weights of rules."""


class Lesson(NamedTuple):
    data: Dataset
    examples: Examples
    relation: str | None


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

    def _lesson(self, data: Dataset, given: Given) -> Lesson:
        """What `fit` learns from. It warns of the columns that are left out."""
        rows = Rows.of(data, given, _MOST_COUNTED_ROWS)
        data, relation = rows.data, rows.relation
        weights = rows.weights if rows.copies is None else rows.weights * rows.copies
        examples = self._examples(data.target, weights)
        examples = replace(examples, blocks=relation.blocks, in_order=relation.in_order)
        table, target = data.table, data.target.core()
        copies = _core.target_copies(table, target, data.usable)
        others = sorted(set(data.usable) - set(copies))
        is_needed = bool(copies) and not _core.any_predicts(table, target, others)
        warn_of_columns(data, [] if is_needed else copies, rows.names)
        # A copy of the dataset lets go of the table.
        data = replace(data if is_needed else data.leaving_out(copies))
        return Lesson(data, examples, rows.description())


def warn_of_columns(
    data: Dataset, target_copies: Sequence[int] = (), subjects: Sequence[int] = ()
) -> None:
    columns = data.schema.columns
    texts = [
        f"Column {c.name!r} looks like an identifier, so it is left out."
        for i, c in enumerate(columns)
        if c.identifier and i not in subjects
    ]
    texts += [subjects_warning(data.schema, subjects)] if subjects else []
    texts += [
        f"Column {columns[i].name!r} copies the target, so it is left out." for i in target_copies
    ]
    for text in (*texts, *lookalike_warnings([data.target.column, *columns])):
        warnings.warn(text, stacklevel=4)


def warn_of_dropped(target: Target) -> Target:
    if dropped := target.dropped:
        rows = len(target.present)
        warnings.warn(f"Dropped {dropped:,} of {rows:,} rows that have no target.", stacklevel=4)
    return target
