"""The search for a Markov boundary, and what it found. Features are column indices."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from fsee import _core
from fsee._encode.column import Column
from fsee._encode.dataset import Dataset
from fsee._encode.schema import Schema
from fsee._saved import saved_as
from fsee._settings import between, one_of, seed_from, threads, whole
from fsee._tables.watching import progress_of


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
    """Later columns that only relabel an earlier one, kept or not."""
    target_copies: tuple[int, ...]
    order: int
    """No further set of up to this many columns adds anything."""
    limit: str
    """What ended the search there."""
    used_clauses: bool
    out_of_time: bool

    def __post_init__(self) -> None:
        groups = [self.features, self.target_copies, self.substitutes, *self.substitutes.values()]
        groups += [*self.interactions, *((*link.given, link.child or 0) for link in self.links)]
        if not all(0 <= index < len(self.schema.columns) for group in groups for index in group):
            raise ValueError("The selection does not fit its columns.")

    @property
    def features(self) -> list[int]:
        return [link.feature for link in self.links]


def find_boundary(
    data: Dataset,
    method: str,
    alpha: float,
    max_order: int | None,
    time_budget: float | None,
    n_jobs: int | None,
    random_state: Any,
    verbose: bool,
) -> Boundary:
    """The settings are those of `MarkovBoundarySelector`."""
    method, workers = one_of("method", method, "auto", "sweep", "tsetlin"), threads(n_jobs)
    order = 0 if max_order is None else whole("max_order", max_order, 1, _core.MAX_ORDER)
    seconds = None if time_budget is None else between("time_budget", time_budget, 0)
    settings = method, between("alpha", alpha, 0, 1), order, workers, seed_from(random_state or 0)
    target = data.target
    candidates = [
        index
        for index, column in enumerate(data.schema.columns)
        if not (column.constant or column.identifier or target.column.constant)
    ]
    watch = _core.Watch(seconds)
    with progress_of(watch, workers) if verbose else nullcontext():
        found = _core.find_boundary(
            data.table(), target.codes, target.column.arity, candidates, *settings, watch
        )
    return Boundary(data.schema, target.column, len(target.codes), target.dropped, **found)
