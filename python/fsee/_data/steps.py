"""The core's log as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._data.codes import Codes


@dataclass(frozen=True, eq=False)
class Steps:
    """One row a step, in the order of `Log.arrays`. `rewards` has a column for each factor."""

    states: Codes
    actions: Codes
    rewards: NDArray[np.float64]
    next_states: Codes
    terminated: Codes

    def __post_init__(self) -> None:
        parts = vars(self).values()
        if [part.ndim for part in parts] != [2, 1, 2, 2, 1] or len(set(map(len, parts))) > 1:
            raise ValueError("The parts of the log differ in shape.")

    def __len__(self) -> int:
        return len(self.actions)

    def append_to(self, log: _core.Log, stop: int | None = None) -> None:
        """Adds the steps before `stop` that `log` does not have yet."""
        log.append(*(part[log.steps : stop] for part in vars(self).values()))
