"""Finds a table's Markov boundary with the core, and cross-validates the selection."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

import numpy as np

from fsee import _core
from fsee._encode.dataset import Dataset, group_numbers
from fsee._settings import between, one_of, seed_from, threads, whole
from fsee._tables.boundary import Boundary, Effect, HeldOut
from fsee._tables.watching import progress_of


class BoundarySearch:
    """A Markov boundary search on one dataset, with the settings of `MarkovBoundarySelector`."""

    def __init__(
        self,
        data: Dataset,
        groups: Any,
        method: str,
        alpha: float,
        max_order: int | None,
        time_budget: float | None,
        n_jobs: int | None,
        random_state: Any,
        verbose: bool,
    ) -> None:
        target = data.target
        order = 0 if max_order is None else whole("max_order", max_order, 1, _core.MAX_ORDER)
        self._data, self._verbose = data, verbose
        self._seconds = None if time_budget is None else between("time_budget", time_budget, 0)
        self._settings: dict[str, Any] = {
            "method": one_of("method", method, "auto", "sweep", "tsetlin"),
            "alpha": between("alpha", alpha, 0, 1),
            "max_order": order,
            "threads": threads(n_jobs),
            "seed": seed_from(random_state or 0),
            "groups": group_numbers(groups, target),
            "y": target.codes,
            "classes": target.column.arity,
            "values": np.ascontiguousarray(target.numbers, np.float64),
            "real": target.column.binned,
            "candidates": [
                index
                for index, column in enumerate(data.schema.columns)
                if not (column.constant or column.identifier or target.column.constant)
            ],
            "table": data.table(),
        }

    def select(self) -> Boundary:
        watch, target = _core.Watch(self._seconds), self._data.target
        with self._progress(watch, "Testing single columns"):
            found = _core.BoundaryProblem(watch=watch, **self._settings).select()
        found["effects"] = tuple(Effect(**fields) for fields in found["effects"])
        if target.column.binned and found["scale"] == "classes":  # an empty fit chose no scale
            found["scale"] = "values"
        found["groups"] = len(np.bincount(self._settings["groups"]))
        return Boundary(
            self._data.schema, target.column, len(target.codes), target.dropped, **found
        )

    def cross_validated(self, boundary: Boundary) -> Boundary:
        """Adds held-out scores to `boundary`, whose fit may have had other rows or column order."""
        source, target, watch = self._data.source, self._data.target, _core.Watch(self._seconds)
        fitted, given = boundary.target, target.column
        if (given.content, given.binned) != (fitted.content, fitted.binned):
            raise ValueError(f"The target {given.name!r} is not of the kind that was fitted.")
        if boundary.groups and not len(self._settings["groups"]):
            raise ValueError(
                "The selector was fitted with groups, so give them here too. Otherwise one "
                "subject's rows would be both fitted and scored."
            )
        places = boundary.schema.places(source.names, source.width, source.numbered)
        # Concurrent folds have no single measure of progress, so the bar follows a dummy Watch.
        with self._progress(_core.Watch(None), "Scoring on held-out rows"):
            found = _core.BoundaryProblem(watch=watch, **self._settings).cross_validate(
                boundary.scale, [places[index] for index in boundary.features]
            )
        metric, base_rate = {"values": "r2", "ranks": "rank_r2"}.get(boundary.scale), None
        if metric is None:
            shares = np.bincount(target.codes) / len(target.codes)
            order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
            code = int(order[1 if len(order) == 2 else 0])
            metric = "auc" if len(order) <= 2 else "mean_auc"
            base_rate = target.column.labels[code], float(shares[code])
        held_out = HeldOut(metric, base_rate=base_rate, out_of_time=watch.stopped, **found)
        return replace(boundary, held_out=held_out)

    def _progress(self, watch: _core.Watch, task: str) -> AbstractContextManager[None]:
        threads = self._settings["threads"]
        return progress_of(watch, threads, task) if self._verbose else nullcontext()
