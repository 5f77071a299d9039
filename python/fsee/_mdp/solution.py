"""Exact planning on a factored MDP."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.schema import Schema
from fsee._mdp.mdp import FactoredMDP
from fsee._saved import saved_as
from fsee._settings import MEMORY_BUDGET, between, whole


@saved_as("Solution")
@dataclass(frozen=True, eq=False)
class Solution:
    """An optimal policy over `features`, the ancestors of the reward and of termination.

    `values` has one axis for each feature. Under average reward it holds relative values, and
    `gain` is the reward per step; otherwise `gain` is None. `policy` has a leading axis for the
    step, of length 1 unless there is a `horizon`.
    """

    features: tuple[str, ...]
    values: NDArray[np.float64] = field(repr=False)
    policy: NDArray[np.uint16] = field(repr=False)
    gain: float | None
    horizon: int | None
    iterations: int
    _schema: Schema = field(repr=False)

    def act(self, observation: Any, step: int = 0) -> int:
        """The best action in a state, given by name or in the order of the MDP's features."""
        if self.horizon is not None and not 0 <= step < self.horizon:
            raise ValueError(f"step must be from 0 to {self.horizon - 1}, not {step}.")
        return int(self.policy[step if self.horizon else 0][self._cell(observation)])

    def value(self, observation: Any) -> float:
        """A state's optimal value; with a finite horizon, its value at step 0."""
        return float(self.values[self._cell(observation)])

    def _cell(self, observation: Any) -> tuple[int, ...]:
        names = self._schema.names
        if not isinstance(observation, Mapping):
            if len(observation) != len(names):
                raise ValueError(f"A state has {len(names)} features, not {len(observation)}.")
            observation = dict(zip(names, observation, strict=True))
        codes = dict(zip(names, self._schema.encode_member(observation).tolist(), strict=True))
        return tuple(codes[name] for name in self.features)


def solve(
    mdp: FactoredMDP,
    discount: float | None = None,
    horizon: int | None = None,
    tolerance: float = 1e-8,
    memory_budget: int = MEMORY_BUDGET,
) -> Solution:
    """Maximises discounted reward, reward over `horizon` steps, or, given neither, average reward.

    Raises MemoryError, before allocating, if planning would take more than `memory_budget` bytes.
    """
    if horizon is not None:
        whole("horizon", horizon)
    weight = 1.0 if discount is None else between("discount", discount, 0, 1, closed=True)
    if discount == 1 and not horizon:
        raise ValueError("A discount of 1 needs a horizon; give neither for average reward.")
    between("tolerance", tolerance, 0)
    whole("memory_budget", memory_budget, high=2**62)
    plan = _core.solve(mdp._complete_model(), weight, horizon or 0, tolerance, int(memory_budget))
    grid = [mdp.arities[i] for i in plan.features]
    return Solution(
        features=tuple(mdp.feature_names[i] for i in plan.features),
        values=np.reshape(plan.values, grid),
        policy=np.reshape(plan.policy, [-1, *grid]),
        gain=plan.gain if discount is None and horizon is None else None,
        horizon=horizon,
        iterations=plan.iterations,
        _schema=Schema.of_space(mdp.observation_space),
    )
