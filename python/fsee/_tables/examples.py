"""The targets and weights of the rows that rules are learned from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes, as_codes
from fsee._encode.dataset import Target
from fsee._read.cells import NUMERIC
from fsee._tables.weights import Floats, checked_weights

_CLASSES_OF_A_NUMBER = 4
"""A real target is cut into this many classes (quartiles). More would each have too few rows."""


@dataclass(frozen=True)
class Examples:
    y: Codes
    """Each row's class, as an index into `classes`."""
    classes: NDArray[Any]
    weights: Floats
    """Each row's weight, relative to the mean of its class."""
    priors: Floats
    """Each class's mean row weight. Fits ignore it, and its log is then added to the log-odds."""
    values: Floats
    """A real target's values, of which `y` holds the quartiles; empty for a class target."""
    blocks: NDArray[np.uint32] = field(default_factory=lambda: np.empty(0, np.uint32))
    """Each row's block of related rows, which a fold holds out whole; empty if there are none."""
    in_order: bool = False
    """Whether the blocks are stretches of time."""
    power: float = 0
    """If not 0, `values` are fitted on the log scale, with their variance as the mean to this."""
    rival_powers: tuple[float, ...] = ()
    uncapped: Floats | None = None
    """The true values, if large amounts are capped in `values`."""

    @classmethod
    def of_classes(
        cls, target: Target, classes: NDArray[Any], weights: Floats, class_weight: Any
    ) -> Self:
        if len(classes) == 1:
            raise ValueError(f"y has only one class, {classes.tolist()[0]!r}; two are needed.")
        y, weights = target.among(classes), weights / weights.max()
        weights = weights * _class_weights(class_weight, classes, y, weights)[y]
        if not weights.any():
            raise ValueError("class_weight gives every row a weight of zero.")
        weights /= weights.max()
        totals, rows = (np.bincount(y, each, len(classes)) for each in (weights, weights > 0))
        priors = np.where(rows > 0, totals / rows.clip(1), 1)
        return cls(y, classes, weights / priors[y], priors / priors.max(), np.empty(0))

    @classmethod
    def of_numbers(cls, target: Target, weights: Floats) -> Self:
        if (column := target.column).content not in NUMERIC:
            raise ValueError(
                f"The target {column.name!r} holds {column.content} values, not numbers."
            )
        values = np.ascontiguousarray(target.numbers, float)
        y, count = _core.levels_of(values, _CLASSES_OF_A_NUMBER)
        bins = np.arange(max(count, 2))
        return cls(y, bins, weights / weights.max(), np.ones(len(bins)), values)

    @property
    def is_real(self) -> bool:
        return bool(self.values.size)

    def emphasis(self) -> Floats:
        """Class weights of 1 / sqrt(class size), so that enough clauses learn the rare classes."""
        totals = np.bincount(self.y, self.weights, len(self.classes))
        return np.asarray(totals.clip(1e-9) ** -0.5)

    def weighted(self, by_class: Floats | None = None) -> Floats:
        """Each row's weight times its class's factor in `by_class`, by default `priors`."""
        return self.weights * (self.priors if by_class is None else by_class)[self.y]

    def core(self) -> _core.Examples:
        classes = len(self.classes)
        return _core.Examples(self.y, classes, self.values, self.weights, self.blocks, self.power)

    def folds(self, seed: int) -> tuple[list[NDArray[np.uint32]], bool]:
        """The rows to hold out in turn, and whether they are so few that one fit will do."""
        return _core.calibration_folds(self.core(), seed, self.in_order)

    def without(self, rows: NDArray[np.uint32]) -> Self:
        """The same examples, with no weight on `rows`."""
        weights = self.weights.copy()
        weights[rows] = 0
        return replace(self, weights=weights / weights.max())

    def take(self, rows: NDArray[np.uint32]) -> Self:
        values = self.values[rows] if self.is_real else self.values
        blocks = self.blocks[rows] if len(self.blocks) else self.blocks
        return replace(
            self, y=self.y[rows], weights=self.weights[rows], values=values, blocks=blocks
        )

    def sides(self) -> tuple[Codes, int]:
        """(y, class count) for rule precision. A real target's y is 0 above its mean, else 1."""
        if not self.is_real:
            return self.y, len(self.classes)
        return as_codes(self.values <= np.average(self.values, weights=self.weights)), 2


def _class_weights(given: Any, classes: NDArray[Any], y: Codes, weights: Floats) -> Floats:
    if isinstance(given, str) and given == "balanced":
        totals = np.bincount(y, weights, len(classes))
        return 1 / np.where(totals > 0, totals, 1)
    if not isinstance(given := {} if given is None else given, Mapping):
        raise ValueError(f"class_weight must be None, 'balanced' or a dict, not {given!r}.")
    labels = classes.tolist()
    # A fold may lack a class, so an unknown key is an error only if some class also has no key.
    spare = [key for key in given if key not in labels]
    if spare and len(given) - len(spare) < len(labels):
        raise ValueError(f"class_weight names {spare[0]!r}, which is not a class of y.")
    return checked_weights("class_weight", [given.get(label, 1) for label in labels])
