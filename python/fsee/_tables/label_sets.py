"""Orders a column's many labels by their mean target, so that one condition tests a set of them."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fsee._encode.column import Column
from fsee._encode.dataset import Dataset
from fsee._encode.schema import Schema, TableCodes
from fsee._tables.bits import BitLayout
from fsee._tables.examples import Examples
from fsee._tables.weights import Floats

_FEW_LABELS = 20
"""Up to this many labels each get a bit, so that one may matter in an interaction alone."""
_STEPS = 100
_FOLDS = 10


class _Order(NamedTuple):
    steps: NDArray[np.intp]
    """Each label's step in the order. Every step has a label."""
    middle: int
    """The step of the mean of all rows."""
    by_row: NDArray[np.intp]
    """Each row's step, judged without its fold, or any column's sets would seem to predict."""


@dataclass(frozen=True)
class LabelSets:
    """Stands in for each such column with an ordered one, whose values are steps in that order."""

    data: Dataset
    orders: dict[int, _Order]

    @classmethod
    def fit(cls, data: Dataset, examples: Examples, seed: int) -> Self:
        """More than two classes have no one order, and keep a bit for each label."""
        many = [index for index in data.usable if _has_many_labels(data.schema.columns[index])]
        if not many or not (examples.is_real or len(examples.classes) == 2):
            return cls(data, {})
        target = examples.values if examples.is_real else examples.y.astype(float)
        target = target - np.average(target, weights=examples.weights)
        weights = examples.weights * examples.weights.sum() / (examples.weights**2).sum()
        units = examples.blocks if len(examples.blocks) else np.arange(len(target))
        folds = np.random.default_rng(seed).integers(_FOLDS, size=int(units.max()) + 1)[units]
        columns = data.schema.columns
        return cls(
            data, {i: _order(columns[i], data.codes[:, i], target, weights, folds) for i in many}
        )

    @property
    def schema(self) -> Schema:
        columns = list(self.data.schema.columns)
        for index, order in self.orders.items():
            steps = range(int(order.steps.max()) + 1)
            columns[index] = replace(columns[index], kind="ordered", content="number", values=steps)
        return (
            replace(self.data.schema, columns=tuple(columns)) if self.orders else self.data.schema
        )

    def codes(self, cross_fitted: bool) -> TableCodes:
        codes = self.data.codes
        if self.orders:
            codes = codes.copy(order="K")
        for index, order in self.orders.items():
            steps = np.append(order.steps, order.steps.max() + 1)  # and then a blank's code
            known = codes[:, index] < len(order.steps)
            codes[:, index] = steps[codes[:, index]]
            if cross_fitted:
                codes[known, index] = order.by_row[known]
        return codes

    def facing_out(self, layout: BitLayout) -> BitLayout:
        """Sets each bit on the side away from the mean, so that an unseen label is average."""
        lows, highs = layout.lows.copy(), layout.highs.copy()
        for index, order in self.orders.items():
            below = (layout.columns == index) & (lows <= order.middle) & (lows <= highs)
            highs[below], lows[below] = lows[below] - 1, 0
        return BitLayout(layout.columns, lows, highs)

    def in_labels(self, schema: Schema, layout: BitLayout) -> tuple[Schema, BitLayout]:
        """Brings back the labels, sorted by their steps so that each set is a range of codes."""
        columns, lows, highs = list(schema.columns), layout.lows.copy(), layout.highs.copy()
        for index, order in self.orders.items():
            column, ranked = self.data.schema.columns[index], np.argsort(order.steps, kind="stable")
            columns[index] = replace(column, values=tuple(column.values[i] for i in ranked))
            steps = np.append(order.steps[ranked], order.steps.max() + 1)
            bits = (layout.columns == index) & (lows <= highs)
            lows[bits] = np.searchsorted(steps, lows[bits], "left")
            highs[bits] = np.searchsorted(steps, highs[bits], "right") - 1
        return replace(schema, columns=tuple(columns)), BitLayout(layout.columns, lows, highs)


def _has_many_labels(column: Column) -> bool:
    return column.kind == "category" and column.levels > _FEW_LABELS and not column.has_other


def _order(
    column: Column, codes: TableCodes, target: Floats, weights: Floats, folds: NDArray[np.int64]
) -> _Order:
    """`target` is centred. Means are shrunk by as much as the labels' spread is due to chance."""
    cells = folds * column.arity + codes
    rows, sums = (
        np.bincount(cells, each, _FOLDS * column.arity).reshape(_FOLDS, -1)
        for each in (weights, weights * target)
    )
    all_rows, all_sums = rows.sum(axis=0), sums.sum(axis=0)
    variance, seen = float(np.average(target**2, weights=weights)) or 1.0, all_rows > 0
    between = (all_sums[seen] ** 2 / all_rows[seen]).sum() / variance
    prior_rows = all_rows.sum() / max(between - seen.sum(), 1)
    means = (all_sums / (all_rows + prior_rows))[: column.levels]
    crossed = ((all_sums - sums) / (all_rows - rows + prior_rows)).ravel()[cells]
    crossed = np.where(weights > 0, crossed, np.append(means, 0)[codes])

    distinct, places = np.unique(means, return_inverse=True)
    before = np.cumsum(np.bincount(places, all_rows[: column.levels]))[:-1] / all_rows.sum()
    cuts = np.unique(np.floor(before * _STEPS), return_index=True)[1]
    edges = (distinct[cuts] + distinct[cuts + 1]) / 2
    steps, middle, by_row = (np.searchsorted(edges, each) for each in (means, 0, crossed))
    return _Order(steps, int(middle), by_row)
