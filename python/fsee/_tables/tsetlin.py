"""A Tsetlin machine, together with how a table becomes its bits and what its classes are."""

import threading
import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.dataset import Dataset
from fsee._encode.schema import Schema
from fsee._progress import track
from fsee._read.sources import Source
from fsee._saved import saved_as
from fsee._tables.bits import BitLayout
from fsee._tables.tsetlin_settings import Settings, resolve


@saved_as("TsetlinModel")
class TsetlinModel:
    def __init__(
        self,
        schema: Schema,
        layout: BitLayout,
        classes: NDArray[Any],
        settings: Settings,
        seed: int,
    ) -> None:
        self.schema, self.layout, self.classes = schema, layout, classes
        self.settings, self.seed = settings, seed
        self.machine = settings.machine(len(layout), len(classes), seed)
        self.tallies: NDArray[np.int64] | None = None
        """The rows of each class, which stand in for the votes if no column could be used."""
        self.reading: dict[str, Any] = {}
        """The flags with which `fsee rules` read the values, for `fsee predict`."""
        self._shares: NDArray[np.float64] | tuple[_core.Samples, Codes] = np.empty((0, 2))
        self._lock = threading.RLock()

    @classmethod
    def for_data(
        cls, data: Dataset, classes: NDArray[Any], given: dict[str, Any], seed: int, more: bool
    ) -> Self:
        """An untrained model. `given` holds the chosen settings, and `more` rows may follow."""
        columns = data.schema.columns
        for name in (column.name for column in columns if column.identifier):
            warnings.warn(
                f"Column {name!r} looks like an identifier, so it is left out.", stacklevel=4
            )
        # A column that is constant in a first batch may vary in the next.
        unusable = not more and all(column.constant or column.identifier for column in columns)
        layout = BitLayout.placeholder() if unusable else BitLayout.fit(data.schema, data.codes)
        settings = resolve(len(data.codes), len(layout), len(classes), given)
        model = cls(data.schema, layout, classes, settings, seed)
        if unusable:
            model.tallies = np.zeros(len(classes), np.int64)
        return model

    def samples(self, source: Source, threads: int = 1, rows: Any = slice(None)) -> _core.Samples:
        codes = self.schema.encode(source)[rows]
        if source.small is None:
            for column, code in zip(self.schema.columns, codes.max(axis=0), strict=True):
                if code == column.arity > 1 and column.kind != "category" and not column.identifier:
                    warnings.warn(
                        f"Column {column.name!r} has missing or unknown values that training never "
                        "saw, so they count as its lowest value.",
                        stacklevel=4,
                    )
        return self.layout.samples(codes, threads)

    def train(
        self, samples: _core.Samples, y: Codes, epochs: int, threads: int, shown: bool = False
    ) -> None:
        with self._lock:
            if self.tallies is not None:
                self.tallies = self.tallies + np.bincount(y, minlength=len(self.classes))
                return
            self._shares = samples, y  # after Ctrl-C, they are counted when first needed
            for _ in track(range(epochs), epochs, "Training", shown):
                self.machine.train_epoch(samples, y, threads)
            self.shares()

    def class_sums(self, samples: _core.Samples, threads: int = 1) -> NDArray[np.int64]:
        sums = self.machine.class_sums(samples, threads)
        return sums if self.tallies is None else sums + self.tallies

    def shares(self) -> NDArray[np.float64]:
        """For each clause, the share of rows that it covers, and of those that are of its class."""
        if isinstance(self._shares, tuple):
            self._shares = self.machine.clause_shares(*self._shares)
        return self._shares

    def _record(self) -> dict[str, Any]:
        own = "schema", "layout", "classes", "settings", "seed", "tallies", "reading"
        with self._lock:
            state = zip(
                ("automata", "cs_ia", "weights", "epochs"), self.machine.state(), strict=True
            )
            return {name: vars(self)[name] for name in own} | dict(state, shares=self.shares())

    @classmethod
    def _from_record(
        cls,
        schema: Schema,
        layout: BitLayout,
        classes: NDArray[Any],
        settings: Settings,
        seed: int,
        automata: NDArray[np.uint8],
        cs_ia: NDArray[np.uint16],
        weights: NDArray[np.int32],
        epochs: int,
        shares: NDArray[np.float64],
        tallies: NDArray[np.int64] | None,
        reading: dict[str, str | tuple[str, ...]],
    ) -> Self:
        if not (  # before any automata are allocated
            automata.size == 2 * len(layout) * len(classes) * settings.n_clauses
            and 0 <= layout.columns.min() <= layout.columns.max() < len(schema.columns)
            and (classes.ndim, shares.shape[1:]) == (1, (2,))
            and (tallies is None or tallies.shape == classes.shape)
        ):
            raise ValueError("The machine does not fit its columns and classes.")
        model = cls(schema, layout, classes, settings, seed)
        model.machine.restore(automata, cs_ia, weights, epochs)
        model._shares, model.tallies, model.reading = shares, tallies, reading
        return model
