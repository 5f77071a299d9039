"""A cautious policy on the necessary features alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import as_codes
from fsee._encode.steps import Steps
from fsee._saved import saved_as


@saved_as("Policy")
@dataclass(eq=False)
class Policy:
    """`log` and `network` hold only the necessary features, which have these `arities`."""

    log: Steps
    network: _core.Network
    arities: list[int]
    actions: int
    discount: float
    seed: int
    q: NDArray[np.float64] | None = None
    """The planned action values. They are kept, so that a later release answers alike."""
    unknown_value: float = 0.0

    def __post_init__(self) -> None:
        log = _core.Log(self.arities or [1], self.actions)
        log.append(*self.log)
        self.planner = _core.LogPolicy(
            log, self.network, self.discount, self.seed, self.q, self.unknown_value
        )
        self.q, self.unknown_value = self.planner.q, self.planner.unknown_value

    def choose(self, state: Sequence[int]) -> int:
        return int(self.planner.action_values(as_codes([state])).argmax())
