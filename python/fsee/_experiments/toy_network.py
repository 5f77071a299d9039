"""Figures 4 and 6 of Granmo et al.: clause pruning (CS-IA) finds a Bayes net's Markov boundary.

X5, X6, X7 -> Y; Y -> X1, X2, X3; X8 -> X4 -> X3. The boundary of Y is X1 to X7.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fsee import _core
from fsee._encode.codes import as_codes
from fsee._experiments.outcome import Outcome
from fsee._progress import track
from fsee._report.plots.curves import plot_epochs
from fsee._settings import threads
from fsee._tables.tsetlin_settings import Settings
from fsee._tables.weights import Floats

VARIABLES = tuple(f"X{number}" for number in range(1, 9))
KINDS = ("complete, no X8", "partial, no X8", "complete, with X8", "partial, with X8")
"""Kinds of clause. A complete one reads all of X1 to X7, the Markov boundary of Y."""

_ROWS_AN_EPOCH = 10_000
_EVERY_ROW = np.indices((2,) * 8, np.uint8).reshape(8, -1).T.copy()


@dataclass(frozen=True, eq=False)
class Trace:
    """One Tsetlin machine's training history. Each array has a row for each epoch."""

    shares: Floats
    """The share of the non-empty clauses that contain each of the variables X1 to X8."""
    kinds: Floats
    """The number of clauses of each kind: with all or only some of X1 to X7, with X8 or not."""
    accuracy: Floats
    """The machine's exact accuracy under the Bayesian network's joint distribution."""


def joint_distribution() -> Floats:
    """The network's P(X1..X8, Y), with a row for each of the 256 values of X, a column per Y."""
    x1, x2, x3, x4, x5, x6, x7, x8 = _EVERY_ROW.T[:, :, None]
    y = np.arange(2)
    chances_of_one = [
        (x5, 0.4),
        (x6, 0.3),
        (x7, 0.2),
        (x8, 0.1),
        (y, np.take([0.7, 0.6, 0.3, 0.4, 0.9, 0.2, 0.7, 0.6], 4 * x5 + 2 * x6 + x7)),
        (x1, np.take([0.1, 0.9], y)),
        (x2, np.take([0.2, 0.4], y)),
        (x4, np.take([0.4, 0.6], x8)),
        (x3, np.take([0.3, 0.7, 0.5, 0.5], 2 * y + x4)),
    ]
    joint = np.ones((len(_EVERY_ROW), 2))
    for value, chance in chances_of_one:
        joint *= np.where(value, chance, np.subtract(1, chance))
    return joint


def bayes_accuracy() -> float:
    return float(joint_distribution().max(axis=1).sum())


def learn(settings: Settings, seed: int, n_jobs: int = 1, label: str | None = None) -> Trace:
    """Trains a Tsetlin machine on a fresh sample each epoch. `label` turns on a progress bar."""
    rng, joint = np.random.default_rng(seed), joint_distribution()
    machine, every_row = settings.machine(len(VARIABLES), 2, seed), _core.Samples(_EVERY_ROW)
    epochs = []
    for _ in track(range(settings.n_epochs), settings.n_epochs, label or "", label is not None):
        rows, y = np.divmod(rng.choice(joint.size, _ROWS_AN_EPOCH, p=joint.ravel()), 2)
        machine.train_epoch(_core.Samples(_EVERY_ROW[rows]), as_codes(y), threads(n_jobs))
        clauses = machine.clauses()
        predicted = clauses.class_sums(every_row, 2, 1).argmax(axis=1, keepdims=True)
        holds = clauses.features(len(VARIABLES))
        kinds = np.bincount(2 * holds[:, -1] + ~holds[:, :-1].all(axis=1), minlength=len(KINDS))
        accuracy = np.take_along_axis(joint, predicted, axis=1).sum()
        epochs.append((holds.sum(axis=0) / max(len(holds), 1), kinds, accuracy))
    return Trace(*map(np.array, zip(*epochs, strict=True)))


def variants(clauses: int, epochs: int) -> dict[str, Settings]:
    pruning: dict[str, Any] = {"prune": "sampled", "prune_margin": 0.01, "prune_states": 400}
    pruned = Settings(clauses, threshold=2 * clauses, specificity=10.0, n_epochs=epochs, **pruning)
    return {"without CS-IA": replace(pruned, prune=False), "with CS-IA": pruned}


def run(seed: int, n_jobs: int, clauses: int = 100, epochs: int = 100) -> Outcome:
    summary, shares, kinds, table = {}, {}, {}, [("", "Accuracy", *VARIABLES)]
    for name, settings in variants(clauses, epochs).items():
        trace = learn(settings, seed, n_jobs, name)
        summary[name] = {
            "accuracy": float(trace.accuracy[-1]),
            "shares": dict(zip(VARIABLES, trace.shares[-1].tolist(), strict=True)),
            "clauses": dict(zip(KINDS, trace.kinds[-1].tolist(), strict=True)),
        }
        percents = (f"{share:.0%}" for share in trace.shares[-1])
        table.append((name, f"{trace.accuracy[-1]:.2%}", *percents))
        shares[f"Share of clauses, {name}"] = dict(zip(VARIABLES, trace.shares.T, strict=True))
        kinds[f"Clauses, {name}"] = dict(zip(KINDS, trace.kinds.T, strict=True))
    table.append(("Bayes rate", f"{bayes_accuracy():.2%}", *[""] * len(VARIABLES)))
    title = f"The toy network: {clauses:,} clauses a class, {_ROWS_AN_EPOCH:,} fresh rows an epoch"
    figure = plot_epochs(title, shares | kinds)
    return Outcome(title, {"variants": summary, "bayes_accuracy": bayes_accuracy()}, table, figure)
