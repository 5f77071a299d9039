"""The transitions in the C++ core's `Log`, as NumPy arrays."""

from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fsee._encode.codes import Codes
from fsee._saved import saved_as


@saved_as("Steps")
class Steps(NamedTuple):
    """One row per step, as `Log.append` takes them. `rewards` has a column per reward component.

    `actions` has a column per part, if actions are factored. States are codes, or floats if real.
    """

    states: NDArray[Any]
    actions: Codes
    rewards: NDArray[np.float64]
    next_states: NDArray[Any]
    terminated: Codes

    def take(self, rows: slice) -> "Steps":
        return Steps(*(cast(Any, part)[rows] for part in self))
