"""A fitted Tsetlin machine or rules picked from one: its training, vote sums and saved form."""

import threading
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.schema import Schema
from fsee._progress import track
from fsee._read.sources import Source
from fsee._saved import saved_as
from fsee._tables.bits import BitLayout, RowChoice
from fsee._tables.examples import Examples
from fsee._tables.rule_score import RuleScore
from fsee._tables.tsetlin_settings import Settings
from fsee._tables.weights import Floats
from fsee._threads import on_rows

MachineState = tuple[NDArray[np.uint8], NDArray[np.uint16], NDArray[np.int32], int]
Refit = tuple[_core.WeightedClauses, Floats, float]


def scores(card: _core.Scorecard, samples: _core.Samples, threads: int = 1) -> Floats:
    """For each row, the log-odds of each class, or the one prediction of a real target."""
    return card.unit * (card.rules.class_sums(samples, len(card.base), threads) + card.base)


@saved_as("TsetlinModel")
@dataclass(eq=False)
class TsetlinModel:
    schema: Schema
    layout: BitLayout
    classes: NDArray[Any]
    """The class labels. For a real target this is the single entry None."""
    settings: Settings
    seed: int
    votes: _core.Machine | _core.WeightedClauses
    base: Floats
    unit: float
    rates: Floats
    """The share of the training rows in each class, or above a real target's mean."""
    held_out: RuleScore | None = None
    emphasis: Floats | None = None
    """Training weights that favour rare classes, if calibrated. `base` corrects for their bias."""
    tallies: NDArray[np.int64] | None = None
    """Each class's weighted row count, used as its vote sum if no column was usable."""
    reading: dict[str, Any] = field(default_factory=dict)
    """The file-parsing options that `fsee rules` was given, which `fsee predict` reuses."""
    relation: str | None = None
    """One line on how the training rows are related, if they are."""
    refit: Refit | None = None
    """The machine's clauses with refitted weights, which vote in its place, and then the base and
    the unit of its own votes, to which more training returns."""
    _shares: Floats | tuple[_core.Samples, Examples] = field(
        default_factory=lambda: np.empty((0, 2))
    )
    _clauses: _core.WeightedClauses | None = None
    """A cache of the machine's clauses, which training clears."""
    _lock: threading.RLock = field(default_factory=threading.RLock)

    def samples(
        self, source: Source, threads: int = 1, rows: RowChoice = slice(None)
    ) -> _core.Samples:
        return self.layout.read(self.schema, source, threads, rows)

    def train(
        self, samples: _core.Samples, rows: Examples, epochs: int, threads: int, shown: bool = False
    ) -> None:
        with self._lock:
            weights = rows.weighted(self.emphasis)
            if self.tallies is not None:
                tallies = np.bincount(rows.y, weights / weights.mean(), len(self.classes))
                self.tallies = self.tallies + tallies.round().astype(np.int64)
            elif isinstance(self.votes, _core.Machine):
                self._shares = samples, rows  # `shares()` counts rule coverage on these when asked
                self.held_out = None  # training makes the score stale
                if self.refit:
                    (_, self.base, self.unit), self.refit = self.refit, None
                calibration = self.base - self.votes.biases()
                try:
                    for _ in track(range(epochs), epochs, "Training", shown):
                        self.votes.train_epoch(samples, rows.y, threads, weights, averages=True)
                finally:
                    self._clauses = None
                    self.base = calibration + self.votes.biases()
            else:
                raise ValueError("Rules that max_rules picked cannot learn more; call fit.")

    def refitted(self, card: _core.Scorecard, score: RuleScore | None) -> Self:
        refit = card.rules, self.base, self.unit
        return replace(self, refit=refit, base=card.base, unit=card.unit, held_out=score)

    def clauses(self) -> _core.WeightedClauses:
        if not isinstance(self.votes, _core.Machine):
            return self.votes
        with self._lock:
            if self.refit:
                return self.refit[0]
            if self._clauses is None:
                self._clauses = self.votes.clauses()
            return self._clauses

    def scorecard(self) -> _core.Scorecard:
        return _core.Scorecard(self.clauses(), self.base, self.unit)

    def class_sums(self, samples: _core.Samples, threads: int = 1) -> NDArray[np.int64]:
        sums = self.clauses().class_sums(samples, len(self.classes), threads)
        base = self.base.astype(np.int64) if self.tallies is None else self.tallies
        on_rows(lambda rows: np.add(rows, base, out=rows), sums, threads)
        return sums

    def count_shares(self, samples: _core.Samples, rows: Examples) -> None:
        sides, count = rows.sides()
        self._shares = self.clauses().shares(samples, sides, count)
        self.rates = np.bincount(sides, minlength=count)[: len(self.classes)] / len(sides)

    def shares(self) -> Floats:
        """Each clause's coverage of the training rows, and its precision for its class."""
        if isinstance(self._shares, tuple):
            self.count_shares(*self._shares)
        return np.asarray(self._shares)

    def _record(self) -> dict[str, Any]:
        with self._lock:
            shares = self.shares()
            fields = {name: value for name, value in vars(self).items() if name[0] != "_"}
            votes = self.votes.state() if isinstance(self.votes, _core.Machine) else self.votes
            return fields | {"votes": votes, "shares": shares}

    @classmethod
    def _from_record(
        cls,
        schema: Schema,
        layout: BitLayout,
        classes: NDArray[Any],
        settings: Settings,
        seed: int,
        votes: MachineState | _core.WeightedClauses,
        base: Floats,
        unit: float,
        rates: Floats,
        held_out: RuleScore | None,
        emphasis: Floats | None,
        tallies: NDArray[np.int64] | None,
        reading: dict[str, str | tuple[str, ...]],
        shares: Floats,
        relation: str | None,
        refit: Refit | None,
    ) -> Self:
        scales = [(base, unit), refit[1:]] if refit else [(base, unit)]
        automata = 2 * len(layout) * len(classes) * settings.n_clauses
        if not (  # checked before a damaged file's sizes can allocate any automata
            (votes[0].size == automata if isinstance(votes, tuple) else len(votes) == len(shares))
            and 0 <= layout.columns.min() <= layout.columns.max() < len(schema.columns)
            and (classes.ndim, shares.shape[1:]) == (1, (2,))
            and (refit is None or len(refit[0]) == len(shares))
            and all(points.shape == rates.shape == classes.shape for points, _ in scales)
            and all(0 < worth < np.inf and (abs(points) < 2**62).all() for points, worth in scales)
            and all(each is None or each.shape == classes.shape for each in (emphasis, tallies))
        ):
            raise ValueError("The machine does not fit its columns and classes.")
        voter: _core.Machine | _core.WeightedClauses
        if isinstance(votes, tuple):
            voter = settings.machine(len(layout), len(classes), seed)
            voter.restore(*votes)
        else:
            (voter := votes).require(len(layout), len(classes))
        if refit:
            refit[0].require(len(layout), len(classes))
        fields = schema, layout, classes, settings, seed, voter, base, unit, rates
        return cls(*fields, held_out, emphasis, tallies, reading, relation, refit, shares)
