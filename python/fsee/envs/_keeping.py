"""Hides all of an observation but the features that matter."""

from collections.abc import Iterable
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fsee._data.spaces import SpaceSchema


class KeepFeatures(gym.ObservationWrapper[Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Observes only `features`, such as a result's `selected_features`, in the order given.

    The observation is a `MultiDiscrete` whose values start at 0, which any RL library takes.
    """

    def __init__(self, env: gym.Env[Any, Any], features: Iterable[str]) -> None:
        features = [features] if isinstance(features, str) else list(features)
        gym.utils.RecordConstructorArgs.__init__(self, features=features)
        gym.ObservationWrapper.__init__(self, env)
        self._schema = SpaceSchema.of(env.observation_space)
        place = {name: index for index, name in enumerate(self._schema.names)}
        if not features:
            raise ValueError("KeepFeatures needs at least one feature.")
        if lacking := [name for name in features if name not in place]:
            raise ValueError(
                f"The environment has no feature {lacking[0]!r}; its first are "
                f"{', '.join(map(repr, self._schema.names[:8]))}."
            )
        self._places = [place[name] for name in features]
        self.observation_space = spaces.MultiDiscrete(np.take(self._schema.arities, self._places))

    def observation(self, observation: Any) -> NDArray[np.int64]:
        return self._schema.encode(observation)[self._places].astype(np.int64)
