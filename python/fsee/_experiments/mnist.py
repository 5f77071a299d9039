"""Figure 5 of Granmo et al.: what pruning does to clause length and accuracy on MNIST."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes, as_codes
from fsee._experiments.outcome import Outcome
from fsee._progress import track
from fsee._report.plots.curves import plot_epochs
from fsee._settings import threads
from fsee._tables.tsetlin_settings import Settings

_PIXELS, _DIGITS, _TRAINING_IMAGES = 784, 10, 60_000
_INK = 0.3
"""A pixel becomes a 1 bit if it is above this share of full brightness."""


class Images(NamedTuple):
    samples: _core.Samples
    digits: Codes


class Epoch(NamedTuple):
    accuracy: float
    """The share of the test images classified correctly after this epoch."""
    literals: float
    """The mean number of literals in a non-empty clause."""


def load(path: Path | None) -> tuple[Images, Images]:
    """The training and test images, from an .npz file or else from OpenML."""
    if path is None:
        from sklearn.datasets import fetch_openml

        try:
            x, y = fetch_openml(  # the default parser needs pandas
                "mnist_784", version=1, return_X_y=True, as_frame=False, parser="liac-arff"
            )
        except OSError as error:
            raise OSError(f"OpenML did not supply MNIST ({error}); give it with --data.") from error
        split, y = _TRAINING_IMAGES, y.astype(int)
        return _images("train", x[:split], y[:split]), _images("test", x[split:], y[split:])
    keys = ("x_train", "y_train", "x_test", "y_test")
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream) as file:
            x_train, y_train, x_test, y_test = (file[key] for key in keys)
    except (zipfile.BadZipFile, KeyError) as error:
        raise ValueError(f"{path} is not an .npz file that holds {', '.join(keys)}.") from error
    return _images("train", x_train, y_train), _images("test", x_test, y_test)


def _images(part: str, x: NDArray[Any], y: NDArray[Any]) -> Images:
    if y.ndim != 1 or not y.size or not np.isin(y, range(_DIGITS)).all():
        raise ValueError(f"y_{part} must be a list of digits.")
    packed = x.shape == (len(y), _PIXELS // 8) and x.dtype == np.uint8
    pixels = x.shape[:1] == y.shape and x.size == len(y) * _PIXELS and x.dtype.kind in "biuf"
    if not (packed or pixels):
        raise ValueError(f"x_{part} must hold 784 pixels, or 98 packed bytes, for each digit.")
    bits = np.unpackbits(x, axis=1) if packed else x > _INK * x.max()
    samples = _core.Samples(_PIXELS)
    samples.append(np.ascontiguousarray(bits).view(np.uint8))
    return Images(samples, as_codes(y))


def variants(clauses: int, epochs: int) -> dict[str, Settings]:
    """Granmo et al.'s MNIST settings, with and without pruning (CS-IA) and a cap on literals."""
    pruning: dict[str, Any] = {"prune": "sampled", "prune_margin": 0.005, "prune_states": 256}
    both = Settings(
        clauses, clauses * 5 // 2, specificity=10.0, n_epochs=epochs, max_literals=8, **pruning
    )
    return {
        "neither": replace(both, prune=False, max_literals=None),
        "CS-IA": replace(both, max_literals=None),
        "budget": replace(both, prune=False),
        "both": both,
    }


def learn(
    train: Images, test: Images, settings: Settings, seed: int, n_jobs: int
) -> Iterator[Epoch]:
    machine, workers = settings.machine(_PIXELS, _DIGITS, seed), threads(n_jobs)
    for _ in range(settings.n_epochs):
        machine.train_epoch(*train, workers)
        clauses = machine.clauses()
        predicted = clauses.class_sums(test.samples, _DIGITS, workers).argmax(axis=1)
        literals = len(clauses.literals) / max(len(clauses), 1)
        yield Epoch(float(np.mean(predicted == test.digits)), literals)


def run(
    seed: int, n_jobs: int, data: Path | None = None, clauses: int = 2000, epochs: int = 20
) -> Outcome:
    train, test = load(data)
    curves = {
        name: list(track(learn(train, test, settings, seed, n_jobs), epochs, name, shown=True))
        for name, settings in variants(clauses, epochs).items()
    }
    last = {name: curve[-1] for name, curve in curves.items()}
    table = [("", "Test accuracy", "Literals a clause")]
    table += [(name, f"{end.accuracy:.2%}", f"{end.literals:.1f}") for name, end in last.items()]
    panels = {
        "Literals a clause": {name: [e.literals for e in curve] for name, curve in curves.items()},
        "Test accuracy": {name: [e.accuracy for e in curve] for name, curve in curves.items()},
    }
    summary = {"variants": {name: end._asdict() for name, end in last.items()}}
    title = f"MNIST, {clauses:,} clauses a class"
    return Outcome(title, summary, table, plot_epochs(title, panels))
