"""Finds how a table's rows are related, so that tests and folds can allow for it."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.dataset import Dataset, Target
from fsee._phrases import counted, listed
from fsee._read.cells import Cells
from fsee._read.sources import open_column
from fsee._tables.weights import Floats, repeats, row_weights

_MOST_ROWS, _MOST_CELLS = 1_000_000, 50_000_000
"""The most rows and cells that weights are expanded to. Larger counts are scaled down."""
_REPEATS = 4
"""The mean repeats of a weighted row. More round the weights less, and take more time."""
_MOST_CLOCKS = 3


@dataclass(frozen=True)
class Given:
    """What the user says of the rows. `groups`, `time` and `weights` are columns, or None."""

    groups: Any = None
    time: Any = None
    weights: Any = None
    independent: bool = False


@dataclass(frozen=True)
class Rows:
    """The rows to learn from. Each has a weight above 0, and none is a copy of another."""

    data: Dataset
    weights: Floats
    groups: NDArray[np.uint32]
    times: Floats
    """`groups` and `times` are empty unless the user gave them."""
    copies: NDArray[np.intp] | None = None
    """How many rows of the user's table each stands for, if that held copies."""
    relation: _core.Relation = field(default_factory=_core.Relation)
    names: tuple[int, ...] = ()
    """The columns that only name subjects. `data` has them as identifiers."""

    @classmethod
    def of(cls, data: Dataset, given: Given, most: int = _MOST_ROWS) -> Self:
        """Finds the relation. Weights that are counts are expanded, to at most `most` rows."""
        if not isinstance(given.independent, bool | np.bool_):
            raise ValueError(f"independent must be True or False, not {given.independent!r}.")
        target, searches = data.target, not given.independent
        groups, times = _group_numbers(given.groups, target), _times(given.time, target)
        rows = cls(data, row_weights(given.weights, target), groups, times)
        if not rows.weights.all():
            rows = rows._among(np.flatnonzero(rows.weights))
        most = min(most, rows._most_rows)
        if 2 * len(rows.weights) <= most and rows._has_counts(given.independent):
            rows, searches = rows._repeated(repeats(rows.weights, most)), False
        elif searches and given.groups is None and given.time is None:
            rows = rows._distinct()
        return rows._with_relation(searches)

    def unweighted(self) -> Self:
        """The rows repeated in proportion to their weights, with the repeats of one related."""
        weights, codes = self.weights / self.weights.max(), self.data.target.codes
        if not self.data.target.column.binned:  # a class's weight only shifts its log-odds
            weights /= np.bincount(codes, weights)[codes] / np.bincount(codes)[codes]
        if np.allclose(weights, weights[0]):
            return self
        count = len(weights)
        origins = repeats(weights, min(_REPEATS * count, max(count, self._most_rows)))
        return replace(self._repeated(origins), relation=self.relation.taken(origins, count))

    def description(self) -> str | None:
        """One line on how the rows are related; None if they are not."""
        found = [self._described(kinship) for kinship in self.relation.kinships]
        if self.copies is not None:
            total = self.copies.sum()
            extra = total - len(self.copies)
            found.insert(0, f"{extra:,} of {total:,} are copies or blends of others")
        if not found:
            return None
        return f"Related rows: {'; '.join(found)}. Tests and scores allow for it."

    def _described(self, kinship: _core.Kinship) -> str:
        names = self.data.schema.names
        marks = listed(kinship.columns, 3, names.__getitem__)
        if kinship.kind == "groups":
            return f"they are in {kinship.chains:,} given groups"
        if kinship.kind == "subjects":
            named = listed(self.names, 3, names.__getitem__) or marks or "their likeness"
            return f"they are of {kinship.chains:,} subjects, told apart by {named}"
        if kinship.kind == "batches":
            advice = "to score on new values of it, give it as the group"
            return f"those with the same {marks} are alike ({advice})"
        clock = "the given time" if len(self.times) else "the table"
        clock = names[kinship.clock] if 0 <= kinship.clock < len(names) else clock
        return f"they form a series{marks and f' for each {marks}'}, in the order of {clock}"

    @property
    def _most_rows(self) -> int:
        return min(_MOST_ROWS, _MOST_CELLS // len(self.data.schema.columns))

    def _has_counts(self, independent: bool) -> bool:
        """Whether each weight counts independent rows."""
        weights, data = self.weights, self.data
        if weights.max() <= 1 or (weights % 1).any():
            return False
        return independent or _core.are_cells(data.table, data.target.core(), data.usable, weights)

    def _among(self, rows: NDArray[np.integer], refits: bool = True) -> Self:
        groups, times = self.groups, self.times[rows] if len(self.times) else self.times
        if len(groups):
            groups = np.unique(groups[rows], return_inverse=True)[1].astype(np.uint32)
        data = self.data.take(rows, refits)
        return replace(self, data=data, weights=self.weights[rows], groups=groups, times=times)

    def _repeated(self, rows: NDArray[np.uint32]) -> Self:
        return replace(self._among(rows, refits=False), weights=np.ones(len(rows)))

    def _distinct(self) -> Self:
        data = self.data
        firsts = _core.first_copies(data.table, data.target.core(), data.usable)
        if not len(firsts):
            return self
        rows, copies = np.unique(firsts, return_counts=True)
        means = np.bincount(firsts, self.weights / self.weights.max())[rows] / copies
        return replace(self._among(rows), weights=means, copies=copies)

    def _with_relation(self, searches: bool) -> Self:
        data = self.data
        clocks = [index for index in data.usable if data.schema.columns[index].may_be_clock]
        relation, names = _core.find_relation(
            data.table,
            data.target.core(),
            data.usable,
            self.groups,
            self.times,
            clocks[:_MOST_CLOCKS],
            searches,
        )
        return replace(self, data=data.leaving_out(names), relation=relation, names=tuple(names))


def _cells_of(column: Any, role: str, target: Target) -> tuple[str, Cells]:
    if isinstance(column, str):
        raise ValueError(f"{role} takes a value for each row, not a name: give X[{column!r}].")
    name, cells = open_column(column, role)
    if (given := len(cells.numbers)) != (rows := len(target.present)):
        raise ValueError(f"X has {rows:,} rows, but {role} has {given:,}.")
    return name, cells.take(target.rows)


def _group_numbers(groups: Any, target: Target) -> NDArray[np.uint32]:
    if groups is None:
        return np.empty(0, np.uint32)
    name, cells = _cells_of(groups, "groups", target)
    if missing := int(np.isnan(cells.numbers).sum()):
        raise ValueError(
            f"The group {name!r} is missing in {counted(missing, 'row')}. Give each a group, "
            "of its own if it is about a subject that no other row is."
        )
    found, numbers = np.unique(cells.sortable, return_inverse=True)
    if len(found) < 2:
        raise ValueError(f"All rows are in one group of {name!r}, so nothing can be tested.")
    return numbers.astype(np.uint32)


def _times(time: Any, target: Target) -> Floats:
    """Each row's rank in time."""
    if time is None:
        return np.empty(0)
    name, cells = _cells_of(time, "time", target)
    if cells.content == "text" and not cells.ranked:
        raise ValueError(
            f"The times in {name!r} are text, which has no order. Give dates or numbers."
        )
    if missing := int(np.isnan(cells.numbers).sum()):
        raise ValueError(f"The time {name!r} is missing in {counted(missing, 'row')}.")
    return np.unique(cells.sortable, return_inverse=True)[1].astype(np.float64)
