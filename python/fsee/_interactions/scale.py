"""Box and Cox's choice of a trait's scale. Effects that multiply would all seem to interact."""

import numpy as np

from fsee._interactions.study import Floats

_POWERS = {None: 1, "square root": 0.5, "logarithm": 0}
_NEWTON_STEPS, _LOG_RANGE = 6, 10
_BETTER = 10
"""The log-likelihood by which another scale must beat the trait's own."""


def rescaled(values: Floats, scale: str | None) -> Floats:
    return np.asarray(values**power if (power := _POWERS[scale]) else np.log(values))


def better_scale(values: Floats, basis: Floats) -> str | None:
    """The scale on which the rows of `basis` fit `values` best; None if it is their own."""
    if values.min() <= 0:
        return None
    targets = np.column_stack([rescaled(values, name) / (p or 1) for name, p in _POWERS.items()])
    errors = np.square(targets - basis.T @ np.linalg.lstsq(basis.T, targets)[0]).sum(axis=0)
    fits = (np.array(list(_POWERS.values())) - 1) * np.log(values).sum()
    fits -= len(values) / 2 * np.log(np.maximum(errors, 1e-300))
    fits[0] += _BETTER
    return list(_POWERS)[int(fits.argmax())]


def log_link_means(values: Floats, basis: Floats) -> Floats | None:
    """Poisson regression's means, for a trait with zeros, if they fit far better than a sum."""
    if values.min() != 0:
        return None
    scaled = values / values.mean()
    means = (scaled + 1) / 2
    for _ in range(_NEWTON_STEPS):
        roots, working = np.sqrt(means), np.log(means) + scaled / means - 1
        logs = np.linalg.lstsq((basis * roots).T, working * roots)[0] @ basis
        means = np.exp(logs.clip(-_LOG_RANGE, _LOG_RANGE))
    fits = np.linalg.lstsq(basis.T, np.c_[scaled, means])[0].T @ basis
    errors, bend = scaled - fits[0], means - fits[1]
    is_better = errors @ bend > np.sqrt(_BETTER * np.square(errors * bend).sum())
    return means if is_better else None
