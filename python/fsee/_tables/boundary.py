"""A Markov boundary with its evidence. Features are column indices."""

from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Any

from fsee import _core
from fsee._encode.column import Column
from fsee._encode.schema import Schema
from fsee._saved import saved_as
from fsee._tables.held_out import baseline_of, held_out_summary, margin_of_mean

_ONE_SIDED_T = (6.314, 2.920, 2.353, 2.132)
"""The 0.95 quantiles of Student's t, for 1 to 4 degrees of freedom."""


@saved_as("Effect")
@dataclass(frozen=True)
class Effect:
    """Partial dependence: the mean prediction when every row is given one value of a column."""

    feature: int
    quantity: str
    """What is predicted: the target's "mean" or "median", the "chance" (probability) of the class
    `outcome`, or the mean size of the residuals ("error")."""
    outcome: int
    codes: tuple[int, ...]
    values: tuple[float, ...]
    """The column's value at each point of the curve; NaN unless the column is binned."""
    predictions: tuple[float, ...]
    shared: float
    """The mean curve's variance over the per-row curves' mean variance; low if those cancel."""
    partners: tuple[int, ...]
    split: int | None
    """The interacting column that changes the curve most. `lower` is the curve for rows in that
    column's lower half or with its label `split_code`, and `upper` for the other rows."""
    split_code: int
    lower: tuple[float, ...]
    upper: tuple[float, ...]


@saved_as("HeldOut")
@dataclass(frozen=True)
class HeldOut:
    """Cross-validation of a selection: each fold scores the columns selected without that fold."""

    metric: str
    scores: tuple[float, ...]
    rows: int
    losses: tuple[float, ...]
    """For each kept column, the mean score that is lost without the column."""
    times_kept: tuple[int, ...]
    base_rate: tuple[str, float] | None
    """The label and share of the rarer of two classes, or the commonest of more; None if real."""
    out_of_time: bool

    def summary(self) -> dict[str, Any]:
        """The mean score, and whether it beats the baseline by a one-sided 5% t test on folds."""
        folds, beats = len(self.scores), False
        if folds > 1:
            margin = _ONE_SIDED_T[folds - 2] * stdev(self.scores) / folds**0.5
            beats = fmean(self.scores) - margin > baseline_of(self.metric) + 1e-6
        mean = fmean(self.scores) if folds else None
        return held_out_summary(
            self.metric,
            mean,
            margin_of_mean(self.scores),
            beats_baseline=beats,
            folds=folds,
            rows=self.rows,
        )


@saved_as("Boundary")
@dataclass(frozen=True)
class Boundary:
    schema: Schema
    target: Column
    rows: int
    dropped_rows: int
    links: tuple[_core.Link, ...]
    interactions: tuple[tuple[int, ...], ...]
    substitutes: dict[int, tuple[int, ...]]
    """For a column, kept or not, the later columns that are copies of it up to relabelling."""
    target_copies: tuple[int, ...]
    order: int
    """The interaction order searched in full: no set of up to this many dropped columns helps."""
    limit: str
    """Why the search tried no interactions of higher order, such as "time" or "exact" (fit)."""
    used_clauses: bool
    out_of_time: bool
    scale: str = "classes"
    """What the additive model was fitted to: the target's "classes", "values" or "ranks"."""
    effects: tuple[Effect, ...] = ()
    near_copies: dict[int, tuple[int, ...]] = field(default_factory=dict)
    leaks: tuple[int, ...] = ()
    """Kept columns that each nearly determine the target alone."""
    subjects: tuple[int, ...] = ()
    """Columns that were left out, since they only name the rows' subjects."""
    pooled: tuple[int, ...] = ()
    """Kept columns with so many labels that the additive model pooled the rarer ones."""
    groups: int = 0
    """How many groups of rows the user gave."""
    held_out: HeldOut | None = None
    relation: str | None = None
    """One line on how the rows are related, if they are."""
    silent: tuple[int, ...] = ()
    """The members of `interactions` that show no effect alone."""
    fillers: tuple[int, ...] = ()
    """Columns that were kept only to reach `max_features`."""
    codes: tuple[int, ...] = ()
    """Columns of whole numbers that were read as labels, since those fit far better."""

    def __post_init__(self) -> None:
        sets = [self.features, self.target_copies, self.leaks, self.pooled, self.codes]
        sets += [*self.interactions, self.silent, self.fillers, self.subjects]
        for copies in (self.substitutes, self.near_copies):
            sets += [tuple(copies), *copies.values()]
        sets += [(*link.given, link.child or 0) for link in self.links]
        sets += [(effect.feature, effect.split or 0, *effect.partners) for effect in self.effects]
        if not all(0 <= index < len(self.schema.columns) for indices in sets for index in indices):
            raise ValueError("The selection does not fit its columns.")

    @property
    def features(self) -> list[int]:
        return [link.feature for link in self.links]
