"""Summarises the episode returns of an agent's greedy evaluation, as numbers and as text."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Evaluation(NamedTuple):
    """The returns of two or more episodes, of which `cut` were cut off at `max_steps` steps."""

    returns: NDArray[np.float64]
    cut: int
    max_steps: int

    @property
    def summary(self) -> dict[str, float]:
        episodes = len(self.returns)
        return {
            "mean_return": float(self.returns.mean()),
            "standard_error": float(self.returns.std(ddof=1)) / math.sqrt(episodes),
            "episodes": episodes,
        }

    @property
    def mean(self) -> str:
        return _short(self.returns.mean(), 4)

    def line(self) -> str:
        mean, error, episodes = self.summary.values()
        line = (
            f"Without exploration: mean return {self.mean} in {episodes} episodes "
            f"(standard error {_short(error, 2)})"
        )
        if self.cut == episodes:
            rate = _short(mean / self.max_steps, 4)
            return f"{line}, each cut off at step {self.max_steps:,}; {rate} a step"
        return f"{line}, {self.cut} cut off at step {self.max_steps:,}" if self.cut else line


def _short(number: float, digits: int) -> str:
    """Rounded to `digits` significant digits, and written without an exponent below a billion."""
    return f"{float(f'{round(number, 12):.{digits}g}'):,.9g}"
