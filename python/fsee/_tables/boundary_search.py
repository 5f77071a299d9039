"""Finds a table's Markov boundary with the core, and cross-validates the selection."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

import numpy as np

from fsee import _core
from fsee._encode.dataset import Dataset
from fsee._settings import between, one_of, seed_from, threads, whole
from fsee._tables.boundary import Boundary, Effect, HeldOut
from fsee._tables.related import Given, Rows
from fsee._tables.watching import progress_of


class BoundarySearch:
    """A Markov boundary search on one dataset, with the settings of `MarkovBoundarySelector`."""

    def __init__(
        self,
        data: Dataset,
        given: Given,
        method: str,
        alpha: float,
        max_order: int | None,
        max_features: int | None,
        time_budget: float | None,
        n_jobs: int | None,
        random_state: Any,
        verbose: bool,
    ) -> None:
        order = 0 if max_order is None else whole("max_order", max_order, 1, _core.MAX_ORDER)
        self._target, self._verbose = data.target, verbose
        self._seconds = None if time_budget is None else between("time_budget", time_budget, 0)
        self._settings: dict[str, Any] = {
            "method": one_of("method", method, "auto", "sweep", "tsetlin"),
            "alpha": between("alpha", alpha, 0, 1),
            "max_order": order,
            "size": 0
            if max_features is None
            else min(whole("max_features", max_features), data.source.width),
            "threads": threads(n_jobs),
            "seed": seed_from(random_state or 0),
        }
        rows = Rows.of(data, given)
        self._relation, self._groups = rows.description(), len(np.bincount(rows.groups))
        self._rows = rows.unweighted()
        self._count = len(rows.weights) if rows.copies is None else int(rows.copies.sum())

    def select(self) -> Boundary:
        watch, target, data = _core.Watch(self._seconds), self._target, self._rows.data
        numbers = [i for i in data.usable if data.schema.columns[i].content == "number"]
        with self._progress(watch, "Testing single columns"):
            found = self._problem(data, watch).select(numbers)
            codes, found["codes"] = found["codes"], ()
            if codes and not watch.stopped:
                again = self._problem(labelled := data.with_labels(codes), watch).select([])
                if {link.feature for link in again["links"]} & set(codes):
                    data, found = labelled, again | {"codes": codes}
        found["effects"] = tuple(Effect(**fields) for fields in found["effects"])
        if target.column.binned and found["scale"] == "classes":  # an empty fit chose no scale
            found["scale"] = "values"
        found |= {"groups": self._groups, "relation": self._relation, "subjects": self._rows.names}
        return Boundary(data.schema, target.column, len(target.codes), target.dropped, **found)

    def cross_validated(self, boundary: Boundary) -> Boundary:
        """Adds held-out scores to `boundary`, whose fit may have had other rows or column order."""
        data, target, watch = self._rows.data, self._rows.data.target, _core.Watch(self._seconds)
        fitted, given = boundary.target, target.column
        if (given.content, given.binned) != (fitted.content, fitted.binned):
            raise ValueError(f"The target {given.name!r} is not of the kind that was fitted.")
        if boundary.groups and not self._groups:
            raise ValueError(
                "The selector was fitted with groups, so give them here too. Otherwise one "
                "subject's rows would be both fitted and scored."
            )
        places = boundary.schema.places(data.source.names, data.source.width, data.source.numbered)
        if boundary.codes:
            data = data.with_labels([places[index] for index in boundary.codes])
        # Concurrent folds have no single measure of progress, so the bar follows a dummy Watch.
        with self._progress(_core.Watch(None), "Scoring on held-out rows"):
            found = self._problem(data, watch).cross_validate(
                boundary.scale, [places[index] for index in boundary.features]
            )
        found["rows"] = found["rows"] * self._count // len(target.codes)
        metric, base_rate = {"values": "r2", "ranks": "rank_r2"}.get(boundary.scale), None
        if metric is None:
            shares = np.bincount(target.codes) / len(target.codes)
            order = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
            code = int(order[1 if len(order) == 2 else 0])
            metric = "auc" if len(order) <= 2 else "mean_auc"
            base_rate = target.column.labels[code], float(shares[code])
        held_out = HeldOut(metric, base_rate=base_rate, out_of_time=watch.stopped, **found)
        return replace(boundary, held_out=held_out)

    def _problem(self, data: Dataset, watch: _core.Watch) -> _core.BoundaryProblem:
        candidates = [] if self._target.column.constant else data.usable
        return _core.BoundaryProblem(
            data.table, data.target.core(), self._rows.relation, watch, candidates, **self._settings
        )

    def _progress(self, watch: _core.Watch, task: str) -> AbstractContextManager[None]:
        threads = self._settings["threads"]
        return progress_of(watch, threads, task) if self._verbose else nullcontext()
