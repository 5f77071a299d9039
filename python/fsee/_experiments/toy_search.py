"""Granmo et al.'s random search over Tsetlin hyperparameters, on their toy Bayesian network."""

from functools import partial
from typing import Any

import numpy as np

from fsee._experiments.outcome import Outcome
from fsee._experiments.toy_network import bayes_accuracy, learn
from fsee._jobs import run_jobs
from fsee._report.plots.curves import plot_search
from fsee._tables.tsetlin_settings import Settings

_SEARCHED = "T", "s", "d", "N"  # threshold, specificity, 1 / prune_margin, prune_states / 2


def _draw(rng: np.random.Generator) -> dict[str, int]:
    threshold, s, d, power = rng.integers((5, 2, 20, 5), (20, 100, 400, 13), endpoint=True).tolist()
    return {"T": threshold, "s": s, "d": d, "N": 2**power}


def _trial(point: dict[str, int], clauses: int, epochs: int, seed: int) -> dict[str, float]:
    """Trains with the hyperparameters `point`; adds the accuracy and share of clauses with X8."""
    margin, states = 1 / point["d"], 2 * point["N"]
    settings = Settings(clauses, point["T"], point["s"], epochs, margin, states, prune="sampled")
    trace = learn(settings, seed)
    return point | {"accuracy": float(trace.accuracy[-1]), "x8_share": float(trace.shares[-1, -1])}


def run(seed: int, runs: int = 96, clauses: int = 20, epochs: int = 20, **where: Any) -> Outcome:
    rng, best = np.random.default_rng(seed), bayes_accuracy()
    jobs = [partial(_trial, _draw(rng), clauses, epochs, seed) for _ in range(runs)]
    trials = sorted(run_jobs(jobs, verbose=True, **where), key=lambda trial: -trial["accuracy"])

    table: list[tuple[str, ...]] = [("", *_SEARCHED, "Accuracy", "Clauses with X8")]
    for name, trial in (("Best", trials[0]), ("Median", trials[runs // 2]), ("Worst", trials[-1])):
        scores = f"{trial['accuracy']:.2%}", f"{trial['x8_share']:.0%}"
        table.append((name, *(str(trial[setting]) for setting in _SEARCHED), *scores))
    table.append(("Bayes rate", *[""] * len(_SEARCHED), f"{best:.2%}", ""))
    size = f"{runs:,} random settings, {clauses:,} clauses a class, {epochs:,} epochs"
    title = f"The toy network: {size}"
    columns = {key: np.array([trial[key] for trial in trials]) for key in trials[0]}
    rows = {
        "Accuracy": columns.pop("accuracy"),
        "Share of clauses with X8": columns.pop("x8_share"),
    }
    figure = plot_search(title, columns, rows, best)
    return Outcome(title, {"trials": trials, "bayes_accuracy": best}, table, figure)
