"""A fitted Tsetlin machine or rules picked from one: its training, vote sums and saved form."""

import threading
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.schema import Schema, TableCodes
from fsee._progress import track
from fsee._read.sources import Source
from fsee._saved import saved_as
from fsee._tables.bits import BitLayout, RowChoice, unseen_blanks, warn_of_blanks
from fsee._tables.conditions import Conjunction, Passes, conjunctions
from fsee._tables.examples import Examples
from fsee._tables.lines import Ramp, add_lines
from fsee._tables.rule_score import RuleScore
from fsee._tables.scales import POWERS
from fsee._tables.tsetlin_settings import Settings
from fsee._tables.weights import Floats
from fsee._threads import on_rows

MachineState = tuple[NDArray[np.uint8], NDArray[np.uint16], NDArray[np.int32], int]
_MOST_LOG = 600
Refit = tuple[_core.WeightedClauses, Floats, float]


class Applied(NamedTuple):
    """A table as a model reads it."""

    codes: TableCodes
    blanks: list[int]
    """The columns with blanks that training never saw."""
    numbers: dict[int, Floats]
    """The values of the columns that have lines."""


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
    lines: tuple[Ramp, ...] = ()
    loss: str = "squared"
    """For a real target. With any other loss, the points add to the prediction's logarithm."""
    target: str | None = None
    bit_shares: Floats | None = None
    """The share of the training rows in which each input bit is set."""
    _shares: Floats | tuple[_core.Samples, Examples] = field(
        default_factory=lambda: np.empty((0, 2))
    )
    _clauses: _core.WeightedClauses | None = None
    """Caches of the machine's clauses and of the columns that they read, which training clears."""
    _read: list[int] | None = None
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
                    self._clauses = self._read = None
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

    def conjunctions(self, wanted: NDArray[np.bool_] | None = None) -> list[Conjunction]:
        return conjunctions(self.clauses(), self.schema, self.layout, wanted)

    def passes(self) -> Passes:
        return Passes(self.schema, self.layout, self.bit_shares)

    def base_points(self) -> NDArray[np.int64]:
        return (self.base if self.tallies is None else self.tallies).astype(np.int64)

    def columns_read(self) -> list[int]:
        with self._lock:
            if self._read is None:
                of_rules = self.layout.columns[self.clauses().literals % len(self.layout)]
                self._read = sorted(
                    {*np.unique(of_rules).tolist(), *(s.column for s in self.lines)}
                )
            return self._read

    def applied(self, source: Source, threads: int = 1) -> Applied:
        schema, read = self.schema, self.columns_read()
        codes = schema.encode(source, threads, read)
        blanks, has_means = unseen_blanks(schema, source, codes, read), self.bit_shares is not None
        for index in blanks:
            fate = "get its mean points" if has_means else "count as its lowest value"
            warn_of_blanks(schema.columns[index], fate)
        places = schema.places(source.names, source.width, source.numbered) if self.lines else ()
        numbers = {
            index: np.asarray(source.read(places[index], schema.names[index]).numbers, float)
            for index in {line.column for line in self.lines}
        }
        return Applied(codes, blanks if has_means else [], numbers)

    def sums(self, table: Source | Applied, threads: int = 1) -> NDArray[Any]:
        """Each row's points for each class; whole numbers, unless there are lines or new blanks."""
        codes, blanks, numbers = (
            table if isinstance(table, Applied) else self.applied(table, threads)
        )
        samples = self.layout.samples(codes, threads)
        sums: NDArray[Any] = self.clauses().class_sums(samples, len(self.classes), threads)
        if blanks:
            sums = sums.astype(float)
            rows = (codes[:, blanks] == np.take(self.schema.arities, blanks)).any(axis=1)
            passes, some, found = self.passes(), np.asfortranarray(codes[rows]), 0 * sums[rows]
            for rule in self.conjunctions():
                found[:, rule.label] += passes.points(rule, some)
            sums[rows] = found
        base = self.base_points()
        on_rows(lambda rows: np.add(rows, base, out=rows), sums, threads)
        return (
            add_lines(sums.astype(float), self.lines, numbers.__getitem__) if self.lines else sums
        )

    def values(self, sums: NDArray[Any]) -> Floats:
        """A real target's predictions."""
        scores: Floats = self.unit * sums[:, 0]
        return scores if self.loss == "squared" else np.exp(np.minimum(scores, _MOST_LOG))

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
            return fields | {"votes": votes, "shares": shares, "lines": [*map(tuple, self.lines)]}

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
        lines: list[tuple[int, int, float, float, float, float]],
        loss: str,
        target: str | None,
        bit_shares: Floats | None,
    ) -> Self:
        ramps = tuple(Ramp(*line) for line in lines)
        scales = [(base, unit), refit[1:]] if refit else [(base, unit)]
        automata = 2 * len(layout) * len(classes) * settings.n_clauses
        if not (  # checked before a damaged file's sizes can allocate any automata
            (votes[0].size == automata if isinstance(votes, tuple) else len(votes) == len(shares))
            and 0 <= layout.columns.min() <= layout.columns.max() < len(schema.columns)
            and (classes.ndim, shares.shape[1:]) == (1, (2,))
            and all(0 <= s.column < len(schema.columns) and 0 <= s.label < len(base) for s in ramps)
            and np.isfinite(ramps).all()
            and loss in POWERS
            and (bit_shares is None or bit_shares.shape == layout.columns.shape)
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
        about = held_out, emphasis, tallies, reading, relation
        return cls(*fields, *about, refit, ramps, loss, target, bit_shares, shares)
