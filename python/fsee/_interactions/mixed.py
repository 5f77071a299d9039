"""A linear mixed model, in which relatives' errors are alike, to retest what a search finds."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize_scalar

from fsee import _core
from fsee._interactions.study import Floats

_MOST_HERITABILITY, _HERITABILITY_STEP = 0.95, 0.05
_COLLINEAR = 1e-4
_SETS_AT_ONCE = 256


class MixedModel:
    """Errors have the covariance h K + (1 - h) I, where K is the kinship."""

    def __init__(self, kinship: NDArray[np.float32]) -> None:
        self._kinship = kinship
        self._factor = kinship[:0, :0]
        self._null, self._errors = np.empty((0, 0)), np.empty(0)
        self.heritability = 0.0

    def fit(self, model: _core.NullModel) -> None:
        """Estimates h by restricted maximum likelihood."""
        columns, least = np.vstack([_orthonormal(model.basis()), _target(model)]), math.inf

        def cost(share: float) -> float:
            nonlocal least
            covariance = np.float32(share) * self._kinship
            np.fill_diagonal(covariance, covariance.diagonal() + 1 - share)
            factor = cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
            whitened = _whitened(factor, columns)
            *fixed, error = np.log(np.linalg.cholesky(whitened @ whitened.T).diagonal())
            left = len(factor) - len(fixed)
            if (
                total := float(np.log(factor.diagonal()).sum() + sum(fixed) + left * error)
            ) < least:
                least, self._factor, self.heritability = total, factor, share
            return total

        limits = 0, _MOST_HERITABILITY
        minimize_scalar(
            cost, bounds=limits, method="bounded", options={"xatol": _HERITABILITY_STEP}
        )
        self.follow(model)

    def follow(self, model: _core.NullModel) -> None:
        """Takes up the model's terms and residuals, as it must after each change to them."""
        self._null = _orthonormal(_whitened(self._factor, model.basis()))
        target = _whitened(self._factor, _target(model)[None])[0]
        self._errors = target - self._null @ target @ self._null

    def tests(
        self, model: _core.NullModel, sets: Sequence[Sequence[int]]
    ) -> list[tuple[float, ...]]:
        """Each set's statistic, degrees of freedom and log p."""
        tests = []
        for first in range(0, len(sets), _SETS_AT_ONCE):
            bases = [model.bases(each) for each in sets[first : first + _SETS_AT_ONCE]]
            flat = [basis for own in bases for basis in own]
            whitened = _whitened(self._factor, np.vstack(flat))
            parts = iter(np.split(whitened, np.cumsum([len(basis) for basis in flat])))
            tests += [_test(self._null, self._errors, [next(parts) for _ in own]) for own in bases]
        return tests


def _target(model: _core.NullModel) -> Floats:
    return model.scores()[0][1]


def _whitened(factor: NDArray[np.float32], rows: Floats) -> Floats:
    columns = solve_triangular(factor, rows.T.astype(np.float32), lower=True, check_finite=False)
    return np.asarray(columns.T, float)


def _orthonormal(rows: Floats, *known: Floats) -> Floats:
    """An orthonormal basis of what `rows` add to the orthonormal bases `known`."""
    rows = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)
    for basis in known:
        rows = rows - rows @ basis.T @ basis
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
    tests = {}
    for shape in bases[1:]:
        added = _orthonormal(shape, null, parts)
        if 0 < len(added) < left:
            share = max(1e-9, 1 - np.sum((added @ errors) ** 2) / squares)
            tests[len(added)] = (left - len(added) / 2 - 1) * -math.log(share)
    if not tests:
        return 0, 0, 0
    log_p, freedom = min(
        (_core.log_chi_squared_tail(x, freedom), freedom) for freedom, x in tests.items()
    )
    return tests[freedom], freedom, min(0, log_p + math.log(len(tests)))
