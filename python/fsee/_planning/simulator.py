"""Runs a factored MDP as a Gymnasium environment."""

from typing import Any

import gymnasium as gym
import numpy as np

from fsee._data.spaces import ActionSchema
from fsee._planning.mdp import FactoredMDP
from fsee._planning.solution import _compile


class FactoredEnv(gym.Env[Any, Any]):
    """Observations are dicts by feature name. `info["reward_factors"]` sums to the reward."""

    def __init__(self, mdp: FactoredMDP) -> None:
        mdp._check_complete()
        self.mdp = mdp
        self.observation_space = mdp.observation_space
        self.action_space = gym.spaces.Discrete(mdp.n_actions)
        self._actions = ActionSchema.of(self.action_space)
        self._model = _compile(mdp)
        self._start = np.array([mdp.start[name] for name in mdp.feature_names], np.uint16)
        self._state = self._start

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, int], dict[str, Any]]:
        super().reset(seed=seed)
        self._state = self._start
        return self._observation(), {}

    def step(self, action: Any) -> tuple[dict[str, int], float, bool, bool, dict[str, Any]]:
        number, state = self._actions.encode(action), self._state
        chance = self.np_random.random() if self._model.ends else 1.0
        draws = self.np_random.random(len(state))
        self._state, factors, ending = self._model.step(state, number, draws)
        terminated = chance < ending
        info = {"reward_factors": factors}
        return self._observation(), float(factors.sum()), terminated, False, info

    def _observation(self) -> dict[str, int]:
        return dict(zip(self.mdp.feature_names, self._state.tolist(), strict=True))
