"""A wrapper that reduces each observation to a chosen list of features."""

from collections.abc import Iterable
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fsee._phrases import listed
from fsee._read.sources import places_of
from fsee._saved.pickles import OpensOldPickles
from fsee.envs._features import features_of


class KeepFeatures(
    OpensOldPickles, gym.ObservationWrapper[Any, Any, Any], gym.utils.RecordConstructorArgs
):
    """Observes only `features`, such as a result's `selected_features`, in the order given.

    The observation is a `MultiDiscrete` whose values start at 0, which any RL library takes. If
    any of the features is real-valued, it is an unbounded `Box`.
    """

    def __init__(self, env: gym.Env[Any, Any], features: Iterable[str]) -> None:
        features = [features] if isinstance(features, str) else list(features)
        gym.utils.RecordConstructorArgs.__init__(self, features=features)
        gym.ObservationWrapper.__init__(self, env)
        self._schema = features_of(env)
        if not features:
            raise ValueError("KeepFeatures needs at least one feature.")
        lacking = f"The environment has {listed(self._schema.names, 8, repr)}, but no feature"
        self._places = places_of(features, self._schema.names, lacking)
        arities = np.take(self._schema.arities, self._places)
        self.observation_space = (
            spaces.MultiDiscrete(arities)
            if arities.all()
            else spaces.Box(-np.inf, np.inf, arities.shape, np.float64)
        )

    def observation(self, observation: Any) -> NDArray[Any]:
        codes = self._schema.encode_member(observation)
        return codes[self._places].astype(self.observation_space.dtype)
