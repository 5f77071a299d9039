"""The data that a search for interactions reads, and what it finds."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.dataset import Target

Floats = NDArray[np.float64]
Sets = NDArray[np.int64]
"""A row of ascending column numbers for each set."""

ALPHA = 0.05


class Coding(NamedTuple):
    """The columns as codes. `missing` has each column's code for a missing value, or -1."""

    make_table: Callable[[int], _core.Table]
    table: _core.Table
    missing: list[int]

    def core(self, given: list[int]) -> _core.Study:
        return _core.Study(self.table, self.missing, given)


class Genome(NamedTuple):
    """Each column's place. An unknown chromosome is empty, and an unknown position is 0."""

    chromosomes: NDArray[np.str_]
    positions: NDArray[np.int64]

    @property
    def is_mapped(self) -> bool:
        """Whether the positions are real ones, and do not just number the SNPs."""
        steps = np.abs(np.diff(self.positions[self.positions > 0]))
        return len(steps) > 0 and bool(np.median(steps) > 1)


@dataclass(frozen=True)
class Study:
    names: Sequence[str]
    codings: Sequence[Coding]
    """The first has the columns' values. Another bins those that have many whole numbers."""
    target: Target
    features: list[int]
    """The columns to search."""
    given: list[int]
    covariate_columns: list[int] = field(default_factory=list)
    covariates: Mapping[str, Sequence[Floats]] = field(default_factory=dict)
    """The covariates that are not columns. One of labels has an indicator for each but one."""
    genome: Genome | None = None
    relation: _core.Relation = field(default_factory=_core.Relation)

    @property
    def rows(self) -> int:
        return len(self.target.codes)

    @property
    def is_real(self) -> bool:
        """Whether the target is fitted as an amount, and not as classes."""
        column = self.target.column
        return column.kind == "ordered" and (column.binned or column.levels > 2)

    def count(self, order: int) -> int:
        return math.comb(len(self.features), order)

    def bar(self, order: int) -> float:
        """The log p that a set must reach, by Bonferroni's correction."""
        return math.log(ALPHA / self.count(order))


@dataclass(frozen=True)
class Finding:
    features: tuple[int, ...]
    statistic: float
    freedom: float
    log_p: float
    effect: tuple[float, float] | None = None
    """The coefficient of the product of the columns' values, and its standard error."""
    repeats: int = 0
    """The other significant sets that tag the same loci, or whose columns are correlated alike."""


class Adjustment(NamedTuple):
    """What the search itself added to the null model."""

    components: int
    leads: int
    mixed_model: bool
    scale: str | None
    """The function of the trait that was fitted, or "log link"; None for the trait as it is."""


@dataclass(frozen=True)
class Findings:
    order: int
    sets: Sequence[Finding]
    """Every significant interaction, best first, and then the best of the others."""
    linked: Sequence[Finding]
    """The significant sets of neighbouring SNPs, which may only tag a variant that is untyped."""
    smaller: Sequence[Finding]
    singles: Sequence[Finding]
    single_log_ps: Floats
    """The test of each column's trend, given the covariates."""
    adjustment: Adjustment
    warnings: Sequence[str]
