"""The tabular policy planned from a log, and action selection for tabular and fitted policies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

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
@dataclass(frozen=True, eq=False)
class Policy:
    """A tabular policy. `log` and `network` hold only the selected features, of these `arities`."""

    log: _core.Log
    """Keeps alive the log that `planner` reads."""
    network: _core.Network
    planner: _core.LogPolicy
    arities: list[int]
    actions: int
    discount: float
    seed: int

    @property
    def horizon(self) -> int:
        """The planning horizon in steps, or 0 for an infinite, discounted horizon."""
        return self.planner.horizon

    def _record(self) -> dict[str, Any]:
        """The fields to save. They include the Q values, so that a loaded policy acts the same."""
        plan = {name: getattr(self.planner, name) for name in ("horizon", "q", "unknown_values")}
        given = {name: value for name, value in vars(self).items() if name != "planner"}
        return given | plan | {"log": Steps(*self.log.arrays())}

    @classmethod
    def _from_record(
        cls,
        log: Steps,
        network: _core.Network,
        arities: list[int],
        actions: int,
        discount: float,
        seed: int,
        horizon: int,
        q: NDArray[np.float64],
        unknown_values: list[float],
    ) -> Self:
        core_log = _core.Log(arities or [1], actions)
        core_log.append(*log)
        planner = _core.LogPolicy(core_log, network, discount, seed, horizon, q, unknown_values)
        return cls(core_log, network, planner, arities, actions, discount, seed)


class Decider(NamedTuple):
    """A policy limited to the actions that the log tried. None imitates the logging policy."""

    policy: Policy | _core.FittedPolicy | None
    logger: _core.Logger

    def inputs(self, state: Sequence[int]) -> list[int]:
        if isinstance(self.policy, Policy):
            return sorted({*state, *self.logger.inputs})
        return sorted({*(self.policy.inputs if self.policy else ()), *self.logger.inputs})

    def choose(
        self,
        inputs: Inputs,
        state: Sequence[int],
        values: dict[int, Numbers],
        times: Times,
        allowed: Sequence[int] = (),
    ) -> Codes:
        """Each row's action. `times` counts steps into the episode. Empty `allowed` allows all."""
        chosen = np.empty(len(times), np.uint16)
        for rows in row_chunks(len(times), max(self.logger.choices, 128)):
            some, steps = {number: column[rows] for number, column in values.items()}, times[rows]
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
