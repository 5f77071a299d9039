"""A linear mixed model, in which relatives' errors are alike, to retest what a search finds."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular

from fsee import _core
from fsee._interactions.study import Floats

Matrix = NDArray[np.float32]

_PROBES, _MOST_STEPS, _LEAST_OWN_VARIANCE = 32, 8, 0.02
_SETTLED = 1
"""The fit ends when a step would gain less than half of this in log-likelihood."""
_COLLINEAR = 1e-4
_SETS_AT_ONCE = 256


class MixedModel:
    """Errors have the covariance a K + b K² + c I, where K is the kinship, squared entry by entry.

    Products of two SNPs are as alike in two people as the square of their kinship. So the second
    part takes up whatever would swell the tests of all pairs, such as a family's shared home.
    """

    def __init__(self, find_kinship: Callable[[], Matrix]) -> None:
        """Nothing is worked out until a test needs it."""
        self._kinship = cache(find_kinship)
        self._factor: Matrix | None = None
        self._null: tuple[Floats, Floats] | None = None

    def forget_terms(self) -> None:
        """Call this after each change to the null model."""
        self._null = None

    def forget_variances(self) -> None:
        self._factor = self._null = None

    def tests(
        self, model: _core.NullModel, sets: Sequence[Sequence[int]]
    ) -> list[tuple[float, ...]]:
        """Each set's statistic, degrees of freedom and log p."""
        if self._factor is None:
            self._factor = _likeliest_factor(self._kinship(), model)
        if self._null is None:
            null = _orthonormal(_whitened(self._factor, model.basis()))
            self._null = null, _beyond(null, _whitened(self._factor, _target(model)[None]))[0]
        tests = []
        for first in range(0, len(sets), _SETS_AT_ONCE):
            bases = [model.bases(each) for each in sets[first : first + _SETS_AT_ONCE]]
            flat = [basis for own in bases for basis in own]
            whitened = _whitened(self._factor, np.vstack(flat))
            parts = iter(np.split(whitened, np.cumsum([len(basis) for basis in flat])))
            tests += [_test(*self._null, [next(parts) for _ in own]) for own in bases]
        return tests


def _likeliest_factor(kinship: Matrix, model: _core.NullModel) -> Matrix:
    """The Cholesky factor of the covariance, by average-information REML.

    The traces in the likelihood's gradient come from random probes, by Hutchinson's method.
    """
    squared, basis = np.square(kinship), _orthonormal(model.basis())
    probes = np.random.default_rng(0).choice([-1.0, 1.0], (_PROBES, len(kinship)))
    variances = np.array([0.2, 0.1 / squared.diagonal().mean(), 0.7])

    def times_each(rows: Floats) -> Floats:
        narrow = rows.astype(np.float32)
        return np.array([narrow @ kinship, narrow @ squared, rows])

    probed = times_each(probes)
    for _ in range(_MOST_STEPS):
        covariance = np.float32(variances[0]) * kinship
        covariance += np.float32(variances[1]) * squared
        np.fill_diagonal(covariance, covariance.diagonal() + variances[2])
        factor = cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
        null = _orthonormal(_whitened(factor, basis))
        whitened = _beyond(null, _whitened(factor, np.vstack([_target(model), probes])))
        solved = _whitened(factor, whitened, back=True)
        pulls = times_each(solved[:1])[:, 0]
        gradient = (pulls @ solved[0] - (probed * solved[1:]).sum(axis=(1, 2)) / _PROBES) / 2
        pulls = _beyond(null, _whitened(factor, pulls))
        information, step = pulls @ pulls.T / 2, np.zeros(3)
        least = np.array([0, 0, _LEAST_OWN_VARIANCE]) - variances
        for part in [0, 1, 2] * _MOST_STEPS**2:  # Newton's step within the bounds, by coordinates
            slope = gradient[part] - information[part] @ step
            step[part] = max(least[part], step[part] + slope / (information[part, part] + 1e-9))
        if gradient @ step < _SETTLED:
            break
        variances += step
    return np.asarray(factor)


def _target(model: _core.NullModel) -> Floats:
    return model.scores()[0][1]


def _whitened(factor: Matrix, rows: Floats, back: bool = False) -> Floats:
    """The rows times the inverse of the factor or, if `back`, of its transpose."""
    columns = rows.T.astype(np.float32)
    return np.asarray(
        solve_triangular(factor, columns, int(back), True, check_finite=False).T, float
    )


def _beyond(basis: Floats, rows: Floats) -> Floats:
    """What is left of `rows` after their projection on an orthonormal basis."""
    return rows - rows @ basis.T @ basis


def _orthonormal(rows: Floats, *known: Floats) -> Floats:
    """An orthonormal basis of what `rows` add to the orthonormal bases `known`."""
    rows = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)
    for basis in known:
        rows = _beyond(basis, rows)
    values, vectors = np.linalg.eigh(rows @ rows.T)
    kept = values > _COLLINEAR
    return np.asarray((vectors[:, kept] / np.sqrt(values[kept])).T @ rows)


def _test(null: Floats, errors: Floats, bases: list[Floats]) -> tuple[float, ...]:
    """The likelihood ratio test of the best shape, as the core's test of a set does it."""
    parts = _orthonormal(bases[0], null)
    left, squares = (
        len(errors) - len(null) - len(parts),
        errors @ errors - np.sum((parts @ errors) ** 2),
    )
    # Duplicated people differ by nothing, which must not shrink the variance that REML found.
    total, tests = max(float(squares), left), {}
    for shape in bases[1:]:
        added = _orthonormal(shape, null, parts)
        if 0 < len(added) < left:
            share = max(1e-9, float(1 - np.sum((added @ errors) ** 2) / total))
            tests[len(added)] = (left - len(added) / 2 - 1) * -math.log(share)
    if not tests:
        return 0, 0, 0
    log_p, freedom = min(
        (_core.log_chi_squared_tail(x, freedom), freedom) for freedom, x in tests.items()
    )
    return tests[freedom], freedom, min(0, log_p + math.log(len(tests)))
