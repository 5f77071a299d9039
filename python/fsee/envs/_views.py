"""Gymnasium's toy-text environments, seen as named features."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces


def known_features(env: gym.Env[Any, Any]) -> dict[str, int] | None:
    """A toy-text environment's feature arities, most significant digit first; None for others."""
    from gymnasium.envs import toy_text

    inner = env.unwrapped
    if env.observation_space != inner.observation_space:
        return None
    if isinstance(inner, toy_text.TaxiEnv):
        return {"row": 5, "column": 5, "passenger": 5, "destination": 4}
    if isinstance(inner, toy_text.FrozenLakeEnv):
        return {"row": inner.nrow, "column": inner.ncol}
    if isinstance(inner, toy_text.CliffWalkingEnv):
        return {"row": inner.shape[0], "column": inner.shape[1]}
    if isinstance(inner, toy_text.BlackjackEnv):
        return {"player_sum": 32, "dealer_card": 11, "usable_ace": 2}
    return None


class FactoredView(gym.ObservationWrapper[Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Observes Taxi, FrozenLake, CliffWalking or Blackjack as a dict of named features."""

    def __init__(self, env: gym.Env[Any, Any]) -> None:
        features = known_features(env)
        if features is None:
            raise ValueError(
                "FactoredView needs Taxi, FrozenLake, CliffWalking or Blackjack "
                f"with its own observations, not {env}."
            )
        gym.utils.RecordConstructorArgs.__init__(self)
        gym.ObservationWrapper.__init__(self, env)
        self._names, self._arities = tuple(features), tuple(features.values())
        self.observation_space = spaces.Dict(
            [(name, spaces.Discrete(arity)) for name, arity in features.items()]
        )

    def observation(self, observation: Any) -> dict[str, int]:
        if not isinstance(observation, tuple):
            observation = np.unravel_index(observation, self._arities)
        return dict(zip(self._names, map(int, observation), strict=True))
