"""Figure 5 of Granmo et al.: what pruning does to clause length and accuracy on MNIST."""

import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._data.codes import Codes, as_codes
from fsee._progress import track
from fsee._settings import threads
from fsee._tsetlin.defaults import Settings
from fsee._tsetlin.model import Model

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PIXELS, _DIGITS, _TRAINING_IMAGES = 784, 10, 60_000
_INK = 0.3
"""A pixel is set above this share of full brightness."""


class Images(NamedTuple):
    samples: _core.Samples
    digits: Codes


class Epoch(NamedTuple):
    accuracy: float
    """On the test images."""
    literals: float
    """The mean over the non-empty clauses."""


@dataclass(frozen=True)
class Curves:
    title: str
    epochs: Mapping[str, list[Epoch]]

    def summary(self) -> dict[str, Any]:
        return {"variants": {name: own[-1]._asdict() for name, own in self.epochs.items()}}

    def table(self) -> list[tuple[str, ...]]:
        rows = [
            (name, f"{own[-1].accuracy:.2%}", f"{own[-1].literals:.1f}")
            for name, own in self.epochs.items()
        ]
        return [("", "Test accuracy", "Literals a clause"), *rows]

    def plot(self) -> "Figure":
        from fsee._report.curves import plot_epochs

        panels = {
            "Literals a clause": {k: [e.literals for e in own] for k, own in self.epochs.items()},
            "Test accuracy": {k: [e.accuracy for e in own] for k, own in self.epochs.items()},
        }
        return plot_epochs(self.title, panels)


def load(path: Path | None) -> tuple[Images, Images]:
    """The training and test images, from an .npz file or else from OpenML."""
    if path is None:
        from sklearn.datasets import fetch_openml

        try:
            x, y = fetch_openml("mnist_784", version=1, return_X_y=True, as_frame=False)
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
    both = Settings(clauses, clauses * 5 // 2, 10.0, epochs, 0.005, 200, max_literals=8)
    return {
        "neither": replace(both, prune=False, max_literals=None),
        "CS-IA": replace(both, max_literals=None, prune_margin=0.02),
        "budget": replace(both, prune=False),
        "both": both,
    }


def learn(
    train: Images, test: Images, settings: Settings, seed: int, n_jobs: int
) -> Iterator[Epoch]:
    machine, workers = Model(_PIXELS, _DIGITS, settings, seed).machine, threads(n_jobs)
    for _ in range(settings.n_epochs):
        machine.train_epoch(*train, workers)
        predicted = machine.class_sums(test.samples, workers).argmax(axis=1)
        literals, ends, _, _ = machine.clauses()
        yield Epoch(float(np.mean(predicted == test.digits)), len(literals) / max(len(ends), 1))


def run(
    seed: int, jobs: int, data: Path | None = None, clauses: int = 2000, epochs: int = 20
) -> Curves:
    train, test = load(data)
    curves = {
        name: list(track(learn(train, test, settings, seed, jobs), epochs, name, shown=True))
        for name, settings in variants(clauses, epochs).items()
    }
    return Curves(f"MNIST, {clauses:,} clauses a class", curves)
