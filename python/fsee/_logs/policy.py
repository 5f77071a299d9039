"""The exact policy on a discrete state, and how either kind of policy is asked."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.steps import Steps
from fsee._logs.inputs import Inputs, Numbers, nearest_codes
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


def inputs_of(policy: Policy | _core.FittedPolicy, state: list[int]) -> list[int]:
    return state if isinstance(policy, Policy) else policy.inputs


def choose(
    policy: Policy | _core.FittedPolicy,
    inputs: Inputs,
    values: dict[int, Numbers],
    times: NDArray[np.uint32],
) -> Codes:
    """`values` holds the policy's inputs in order, and `times` each row's step of its episode."""
    if isinstance(policy, _core.FittedPolicy):
        return policy.act(values, times)
    states = np.empty((len(times), len(values)), np.uint16)
    for place, (number, own) in enumerate(values.items()):
        states[:, place] = nearest_codes(inputs.column(number), own)
    return policy.planner.act(states)
