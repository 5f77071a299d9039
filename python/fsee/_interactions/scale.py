"""Box and Cox's choice of a trait's scale. Effects that multiply would all seem to interact."""

import numpy as np

from fsee._interactions.study import Floats

_POWERS = {None: 1, "square root": 0.5, "logarithm": 0}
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
