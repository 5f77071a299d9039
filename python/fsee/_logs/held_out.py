"""How well the selected state predicts steps that it was not learned from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.steps import Steps
from fsee._logs.encoded import GOES_ON, EncodedLog

_MAX_TRAINING, _MAX_HELD_OUT = 20_000, 10_000
_MAX_CELLS = 8_000_000  # of one dense array
_PENALTIES = np.logspace(0, 8, 9)

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Fit:
    """Each pair is the error on the necessary features, then on all features."""

    held_out: int
    ridge_rows: int
    reward_rmse: tuple[float, float]
    brier: tuple[float, float] | None
    """The mean over the necessary features; None if no next value was there to predict."""


def held_out_fit(
    data: EncodedLog, log: _core.Log, network: _core.Network, seed: int, threads: int
) -> Fit:
    """Scores a network, found from the first steps that are in `log`, on the steps after them.

    The model on all features adds a ridge regression of the residuals on every feature, one-hot.
    """
    from scipy.sparse import csr_array
    from sklearn.linear_model import RidgeCV
    from threadpoolctl import threadpool_limits

    kept = len(network.dynamics)
    offsets = np.cumsum([0, *data.schema.arities, len(data.action_labels)])
    room = max(20, _MAX_CELLS // int(offsets[-1]))
    rng = np.random.default_rng(seed)

    def sample(start: int, stop: int, most: int) -> Steps:
        count = min(stop - start, most, room)
        return data.steps(start + np.sort(rng.choice(stop - start, count, replace=False)))

    def one_hot(steps: Steps) -> csr_array:
        places = np.column_stack([steps.states, steps.actions]) + offsets[:-1]
        ends = np.arange(len(steps.actions) + 1) * places.shape[1]
        return csr_array(
            (np.ones(places.size), places.ravel(), ends), (len(steps.actions), offsets[-1])
        )

    training = sample(0, log.steps, _MAX_TRAINING)
    held_out = sample(log.steps, len(data.rows), _MAX_HELD_OUT)
    ours = _core.residuals(log, network, *held_out)  # of the reward, then of each next value
    with threadpool_limits(threads):
        ridge = RidgeCV(_PENALTIES, alpha_per_target=True)
        ridge.fit(one_hot(training).toarray(), _core.residuals(log, network, *training))
        theirs = ours - ridge.predict(one_hot(held_out)).reshape(ours.shape)
    going_on = held_out.terminated == GOES_ON

    def rmse(errors: Numbers) -> float:
        return round(float(np.sqrt(np.mean(errors[:, 0] ** 2))), 9)  # without the dust of rounding

    def brier(errors: Numbers) -> float:
        return float(np.sum(errors[going_on, 1:] ** 2) / going_on.sum() / kept)

    briers = (brier(ours), brier(theirs)) if kept and going_on.any() else None
    return Fit(len(ours), len(training.actions), (rmse(ours), rmse(theirs)), briers)
