"""Runs a factored MDP as a Gymnasium environment."""

import math
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from fsee._data.spaces import ActionSchema
from fsee._planning.mdp import Factor, FactoredMDP

State = NDArray[np.int64]

# Probabilities are drawn in fixed point, so that one sorted array can hold every distribution.
_ONE = 2**36


class FactoredEnv(gym.Env[Any, Any]):
    """Observations are dicts by feature name. `info["reward_factors"]` sums to the reward."""

    def __init__(self, mdp: FactoredMDP) -> None:
        mdp._check_complete()
        self.mdp = mdp
        self.observation_space = mdp.observation_space
        self.action_space = gym.spaces.Discrete(mdp.n_actions)
        self._actions = ActionSchema.of(self.action_space)
        self._dynamics = _Dynamics(mdp)
        self._rewards = _Terms(mdp._rewards, mdp)
        self._termination = _Terms(mdp._termination, mdp) if mdp._termination else None
        self._start = np.array([mdp.start[name] for name in mdp.feature_names], np.int64)
        self._state = self._start

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, int], dict[str, Any]]:
        super().reset(seed=seed)
        self._state = self._start
        return self._observation(), {}

    def step(self, action: Any) -> tuple[dict[str, int], float, bool, bool, dict[str, Any]]:
        number, state = self._actions.encode(action), self._state
        factors = self._rewards.at(state, number)
        terminated = self._termination is not None and bool(
            self.np_random.random() < self._termination.at(state, number).sum()
        )
        self._state = self._dynamics.sample(state, number, self.np_random)
        info = {"reward_factors": factors}
        return self._observation(), float(factors.sum()), terminated, False, info

    def _observation(self) -> dict[str, int]:
        return dict(zip(self.mdp.feature_names, self._state.tolist(), strict=True))


class _Rows:
    """Finds the row that a state selects in each of many tables laid end to end."""

    def __init__(self, factors: Sequence[Factor], arities: Sequence[int]) -> None:
        width = max((len(factor.scope) for factor in factors), default=0)
        self._scopes = np.zeros((len(factors), width), np.int64)
        self._strides = np.zeros_like(self._scopes)
        sizes = []
        for i, factor in enumerate(factors):
            grid = [arities[feature] for feature in factor.scope]
            self._scopes[i, : len(grid)] = factor.scope
            self._strides[i, : len(grid)] = [math.prod(grid[j + 1 :]) for j in range(len(grid))]
            sizes.append(math.prod(grid))
        self._firsts = np.cumsum([0, *sizes])[:-1]

    def at(self, state: State) -> NDArray[np.int64]:
        rows: NDArray[np.int64] = np.vecdot(state[self._scopes], self._strides) + self._firsts
        return rows


class _Terms:
    """Tables of numbers, each worth zero under the actions it does not name."""

    def __init__(self, factors: Sequence[Factor], mdp: FactoredMDP) -> None:
        self._rows = _Rows(factors, mdp.arities)
        self._values = np.concatenate([[], *(factor.table.ravel() for factor in factors)])
        self._in_force = np.zeros((mdp.n_actions, len(factors)), bool)
        for i, factor in enumerate(factors):
            self._in_force[list(factor.actions), i] = True

    def at(self, state: State, action: int) -> NDArray[np.float64]:
        return np.where(self._in_force[action], self._values[self._rows.at(state)], 0.0)


class _Dynamics:
    """Draws every feature's next value with one search of the cumulative distributions."""

    def __init__(self, mdp: FactoredMDP) -> None:
        factors: list[Factor] = []
        self._in_force = np.zeros((mdp.n_actions, len(mdp.arities)), np.int64)
        for feature, own in enumerate(mdp._dynamics):
            for factor in own:
                self._in_force[list(factor.actions), feature] = len(factors)
                factors.append(factor)
        self._rows = _Rows(factors, mdp.arities)
        cumulative = [f.table.reshape(-1, f.table.shape[-1]).cumsum(axis=1) for f in factors]
        lengths = np.concatenate([np.full(*table.shape) for table in cumulative])
        self._row_starts = lengths.cumsum() - lengths
        within_row = np.concatenate([np.rint(table.ravel() * _ONE) for table in cumulative])
        row = np.repeat(np.arange(len(lengths)), lengths)
        self._thresholds = row * _ONE + np.minimum(within_row.astype(np.int64), _ONE)
        self._thresholds[lengths.cumsum() - 1] = np.arange(1, len(lengths) + 1) * _ONE

    def sample(self, state: State, action: int, rng: np.random.Generator) -> State:
        rows = self._rows.at(state)[self._in_force[action]]
        draws = rows * _ONE + (rng.random(len(rows)) * _ONE).astype(np.int64)
        following: State = self._thresholds.searchsorted(draws, "right") - self._row_starts[rows]
        return following
