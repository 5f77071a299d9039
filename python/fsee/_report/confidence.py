"""The uncertainty of a mean over independent runs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def mean_and_margin(samples: NDArray[np.float64]) -> tuple[Any, Any]:
    """The mean over the first axis, and the half-width of its normal 95% interval."""
    return samples.mean(axis=0), 1.96 * samples.std(axis=0, ddof=1) / np.sqrt(len(samples))
