"""The exact policy on a discrete state, and how any of a log's policies is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.steps import Steps
from fsee._logs.inputs import Inputs, Numbers, nearest_codes
from fsee._read.sources import row_chunks
from fsee._saved import saved_as

Times = NDArray[np.uint32]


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
    horizon: int
    """0 if it is planned with the discount."""
    q: NDArray[np.float64]
    """The planned action values, by stage. They are kept, so that a later release answers alike."""
    unknown_values: list[float]

    def __post_init__(self) -> None:
        log = _core.Log(self.arities or [1], self.actions)
        log.append(*self.log)
        self.planner = _core.LogPolicy(
            log, self.network, self.discount, self.seed, self.horizon, self.q, self.unknown_values
        )


class Decider(NamedTuple):
    """A policy that keeps to what `logger` tried. With no policy, it imitates `logger`."""

    policy: Policy | _core.FittedPolicy | None
    logger: _core.Logger

    def inputs(self, state: Sequence[int]) -> list[int]:
        own = (
            state if isinstance(self.policy, Policy) else self.policy.inputs if self.policy else ()
        )
        return sorted({*own, *self.logger.inputs})

    def choose(
        self,
        inputs: Inputs,
        state: Sequence[int],
        values: dict[int, Numbers],
        times: Times,
        allowed: Sequence[int] = (),
    ) -> Codes:
        """`times` has each row's step of its episode. If none is `allowed`, all are."""
        chosen = np.empty(len(times), np.uint16)
        for rows in row_chunks(len(times), max(self.logger.choices, 128)):
            some, steps = {number: own[rows] for number, own in values.items()}, times[rows]
            situation = _core.Situation(self.logger, some, len(steps))
            if self.policy is None:
                chosen[rows] = situation.imitate(allowed)
            elif isinstance(self.policy, Policy):
                codes = np.empty((len(steps), len(state)), np.uint16)
                for place, number in enumerate(state):
                    codes[:, place] = nearest_codes(inputs.column(number), some[number])
                chosen[rows] = self.policy.planner.act(codes, steps, situation.menu(allowed))
            else:
                chosen[rows] = self.policy.act(some, steps, situation.menu(allowed))
        return chosen
