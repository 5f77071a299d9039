"""The random search of Granmo et al. over T, s, d and the number of states, on the toy network."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fsee._experiments.toy_network import bayes_accuracy, learn
from fsee._jobs import run_jobs
from fsee._tsetlin.defaults import Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Point(NamedTuple):
    T: int
    s: int
    d: int
    N: int
    """A CS-IA's states for each of its two actions."""


class Score(NamedTuple):
    accuracy: float
    x8_share: float
    """Of the non-empty clauses. X8 alone lies outside the Markov boundary."""


@dataclass(frozen=True)
class Search:
    title: str
    trials: list[tuple[Point, Score]]
    """The most accurate first."""

    def summary(self) -> dict[str, Any]:
        trials = [point._asdict() | score._asdict() for point, score in self.trials]
        return {"trials": trials, "bayes_accuracy": bayes_accuracy()}

    def table(self) -> list[tuple[str, ...]]:
        rows: list[tuple[str, ...]] = [("", *Point._fields, "Accuracy", "Clauses with X8")]
        for name, place in (("Best", 0), ("Median", len(self.trials) // 2), ("Worst", -1)):
            point, score = self.trials[place]
            rows.append((name, *map(str, point), f"{score.accuracy:.2%}", f"{score.x8_share:.0%}"))
        return [*rows, ("Bayes rate", *[""] * len(Point._fields), f"{bayes_accuracy():.2%}", "")]

    def plot(self) -> "Figure":
        from fsee._report.search import plot_search

        points, scores = (np.transpose(part) for part in zip(*self.trials, strict=True))
        return plot_search(
            self.title,
            dict(zip(Point._fields, points, strict=True)),
            dict(zip(("Accuracy", "Share of clauses with X8"), scores, strict=True)),
            {"Accuracy": bayes_accuracy()},
        )


def _draw(rng: np.random.Generator) -> Point:
    threshold, s, d, power = rng.integers((5, 2, 20, 5), (20, 100, 400, 13), endpoint=True).tolist()
    return Point(threshold, s, d, 2**power)


def _score(settings: Settings, seed: int) -> tuple[float, float]:
    trace = learn(settings, seed)
    return float(trace.accuracy[-1]), float(trace.shares[-1, -1])


def run(
    seed: int,
    jobs: int,
    runs: int = 96,
    clauses: int = 20,
    epochs: int = 20,
    cluster: str | None = None,
    cache: Path | None = None,
) -> Search:
    rng = np.random.default_rng(seed)
    points = [_draw(rng) for _ in range(runs)]
    work = [
        partial(_score, Settings(clauses, p.T, float(p.s), epochs, 1 / p.d, 2 * p.N), seed)
        for p in points
    ]
    scores = run_jobs(work, n_jobs=jobs, cluster=cluster, cache=cache, verbose=True)
    trials = zip(points, map(Score._make, scores), strict=True)
    return Search(
        f"The toy network: {runs:,} random settings, {clauses:,} clauses a class, "
        f"{epochs:,} epochs",
        sorted(trials, key=lambda trial: -trial[1].accuracy),
    )
