"""Picks a few rules and lines. Held-out rows choose their number, their kind and their scale."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._tables.examples import Examples
from fsee._tables.lines import LineColumn, Ramp, add_lines
from fsee._tables.weights import Floats

MaxRules = int | Literal["auto"] | None

_SIZES = (*range(1, 11), 12, 14, 16, 18, 20, 23, 26, 30, 35, 40, 50, 60, 80, 100)
"""The numbers of rules and lines that max_rules="auto" tries."""
_UNCHECKED_SIZE = 5
"""The most that it picks if no rows can be held out."""
_MOST_FOR_A_NUMBER = 200


class Trained(NamedTuple):
    """A machine that has not seen the rows `held_out`."""

    samples: _core.Samples
    columns: NDArray[np.int32]
    """The column of each input bit."""
    seeds: _core.WeightedClauses
    whole: _core.Scorecard
    examples: Examples
    held_out: NDArray[np.uint32]

    def scores(self, card: _core.Scorecard, columns: dict[int, LineColumn], threads: int) -> Floats:
        """For each held-out row, the log-odds of each class or the score of a real target."""
        rows = self.held_out
        sums = card.rules.class_sums(self.samples.take(rows), len(card.base), threads) + card.base
        lines = [Ramp(*line) for line in card.lines]
        return card.unit * add_lines(sums, lines, lambda index: columns[index][1][rows])


class _Style(NamedTuple):
    power: float
    has_lines: bool
    spreads: bool = False


class _Picked(NamedTuple):
    style: _Style
    size: int
    cards: list[_core.Scorecard]
    """One for each fold."""
    scores: Floats
    found: _core.Validation


@dataclass(frozen=True)
class Picking:
    examples: Examples
    folds: list[Trained]
    columns: dict[int, LineColumn]
    max_rules: MaxRules
    seed: int
    threads: int

    def run(self, final: Trained) -> tuple[_core.Scorecard, float, Floats | None]:
        """Returns `final`'s scorecard, the power of its scale, and the scores of held-out rows."""
        style, sizes = _Style(self.examples.power, bool(self.columns)), self._sizes()
        if not self.folds:
            size = _UNCHECKED_SIZE if self.max_rules == "auto" else sizes[-1]
            return self._cards(final, style._replace(has_lines=False), [size])[0], style.power, None
        best = self._best(style, sizes)
        for power in self.examples.rival_powers:
            rival = self._best(style._replace(power=power), sizes)
            best = rival if _core.fits_clearly_better(rival.found, best.found) else best
        if len(final.columns) > len(self.examples.y):
            best = _better(best, self._best(best.style._replace(spreads=True), sizes))
        if any(card.lines for card in best.cards):
            best = self._unless_steps_do(best, is_large=final is self.folds[0])
        else:
            best = best._replace(style=best.style._replace(has_lines=False))
        if final is self.folds[0] and best.size:
            return best.cards[0], best.style.power, best.scores
        path = [*(size for size in sizes if size < best.size), best.size]
        return self._cards(final, best.style, path)[-1], best.style.power, best.scores

    def _unless_steps_do(self, lines: _Picked, is_large: bool) -> _Picked:
        """Rules alone, unless clearly worse. In a small table a line may rest on luck, so there
        they may take as many terms as they like."""
        sizes = self._sizes()
        if self.max_rules == "auto" and is_large:
            sizes = [max(len(card.rules) + len(card.lines) for card in lines.cards)]
        tried = self._tried(lines.style._replace(has_lines=False), sizes)
        steps = self._shortest(tried)
        is_better = _core.worth_its_lines(lines.found, reduce(_better, tried).found)
        return lines if is_better or not steps.size else steps

    def _sizes(self) -> list[int]:
        return list(_SIZES) if self.max_rules == "auto" else [self.max_rules or _MOST_FOR_A_NUMBER]

    def _cards(self, machine: Trained, style: _Style, sizes: list[int]) -> list[_core.Scorecard]:
        read = np.unique(machine.columns).tolist() if style.has_lines else []
        return _core.pick_rules(
            machine.samples,
            replace(machine.examples, power=style.power).core(),
            [machine.seeds, machine.whole.rules],
            [self.columns[index] for index in read if index in self.columns],
            sizes,
            is_short=self.max_rules == "auto",
            spreads=style.spreads,
            seed=self.seed,
        )

    def _best(self, style: _Style, sizes: list[int]) -> _Picked:
        return self._shortest(self._tried(style, sizes))

    def _held_out(self, style: _Style) -> _core.Examples:
        rows = np.concatenate([fold.held_out for fold in self.folds])
        return replace(self.examples.take(rows), power=style.power).core()

    def _tried(self, style: _Style, sizes: list[int]) -> list[_Picked]:
        paths = [self._cards(fold, style, sizes) for fold in self.folds]
        held, tried = self._held_out(style), []
        for place, size in enumerate(sizes[: max(map(len, paths))]):
            cards = [path[min(place, len(path) - 1)] for path in paths]
            pairs = zip(self.folds, cards, strict=True)
            scores = np.concatenate(
                [f.scores(card, self.columns, self.threads) for f, card in pairs]
            )
            tried.append(_Picked(style, size, cards, scores, _core.validate(scores, held)))
        return tried

    def _shortest(self, tried: list[_Picked]) -> _Picked:
        """The shortest list that is about as good as any; for "auto", none if none predicts."""
        style = tried[0].style
        if self.max_rules != "auto":
            return tried[0]
        if (best := _core.simplest_good_enough([each.found for each in tried])) is not None:
            # Shrunken terms each add a little, and are worth having only in numbers.
            return reduce(_better, tried) if style.spreads else tried[best]
        blind = np.zeros_like(tried[0].scores)
        return _Picked(style, 0, [], blind, _core.validate(blind, self._held_out(style)))


def _better(first: _Picked, second: _Picked) -> _Picked:
    return first if first.found.loss <= second.found.loss else second
