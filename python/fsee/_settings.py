"""Validates the settings that users pass, with the same error wording across the package."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

MEMORY_BUDGET = 2**31
"""The most bytes that one table or plan may take, unless the caller says otherwise."""

MAX_COUNT = 2**31 - 1


def whole(name: str, value: object, low: int = 1, high: int = MAX_COUNT) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if not low <= int(value) <= high:
        raise ValueError(f"{name} must be from {low:,} to {high:,}, not {value}.")
    return int(value)


def between(
    name: str, value: object, low: float, high: float = math.inf, closed: bool = False
) -> float:
    """Checks that `value` is a number between `low` and `high`, inclusive only if `closed`."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if closed and not low <= float(value) <= high:
        raise ValueError(f"{name} must be from {low:g} to {high:g}, not {value}.")
    if not closed and not low < float(value) < high:
        upper = f" and below {high:g}" if high < math.inf else " and finite"
        raise ValueError(f"{name} must be above {low:g}{upper}, not {value}.")
    return float(value)


def one_of(name: str, value: object, *choices: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")
    return value


def threads(n_jobs: int | None) -> int:
    """The number of threads, by joblib's convention: None is one, and -1 is every core."""
    if n_jobs is None or whole("n_jobs", n_jobs, -1024, 1024) > 0:
        return int(n_jobs or 1)
    if n_jobs == 0:
        raise ValueError("n_jobs must not be 0; use 1 for one thread or -1 for all cores.")
    from joblib import cpu_count

    return max(1, int(cpu_count()) + 1 + int(n_jobs))


def seed_from(random_state: Any) -> int:
    """A seed for the core, by scikit-learn's convention: None draws from NumPy's global state."""
    if random_state is None or random_state is np.random:
        return int(np.random.randint(MAX_COUNT))  # noqa: NPY002
    if not isinstance(random_state, Integral | np.random.RandomState):
        raise ValueError(f"random_state must be a seed or a RandomState, not {random_state!r}.")
    if not isinstance(random_state, np.random.RandomState):
        random_state = np.random.RandomState(whole("random_state", random_state, 0, 2**32 - 1))
    return int(random_state.randint(MAX_COUNT))
