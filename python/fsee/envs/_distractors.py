"""A wrapper that adds irrelevant binary features to an environment's observations."""

from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np
from gymnasium import spaces

from fsee._encode.actions import Actions
from fsee._saved.pickles import OpensOldPickles
from fsee._settings import whole
from fsee.envs._features import features_of

MAX_DISTRACTORS = 100_000


class AddDistractors(
    OpensOldPickles, gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs
):
    """Adds `count` binary features that have random dynamics and no effect on the task.

    Each depends on three distractors, and every second one also on a task feature and the action.
    An observation becomes `(original, {"distractor": bits})`, so task features keep their names.
    `seed` fixes the distractors' dynamics; their noise also follows the seed given to `reset`.
    """

    def __init__(self, env: gym.Env[Any, Any], count: int, seed: int = 0) -> None:
        whole("count", count, 0, MAX_DISTRACTORS)
        whole("seed", seed, 0, 2**64 - 1)
        gym.utils.RecordConstructorArgs.__init__(self, count=count, seed=seed)
        gym.Wrapper.__init__(self, env)
        self._real = features_of(env)
        self._actions = Actions.of(env.action_space, any_size=True)
        if count:
            added = spaces.Dict(distractor=spaces.MultiBinary(count))
            self.observation_space = spaces.Tuple([env.observation_space, added])

        self._seed = seed
        self._rng = rng = np.random.default_rng([seed, count])
        n_real = len(self._real.names)
        self._parents = np.empty((count, 4), np.int64)
        self._parents[:, 0] = rng.integers(n_real, size=count)
        for parents in self._parents:
            parents[1:] = n_real + rng.choice(count, 3, replace=count < 3)
        # An action rotates a distractor's probability table, so all actions share one table.
        self._chances = rng.uniform(0.05, 0.95, count * 16)
        self._firsts = 16 * np.arange(count)
        self._is_coupled = 1 - np.arange(count) % 2
        self._weights = np.tile([8, 4, 2, 1], (count, 1))
        self._weights[:, 0] *= self._is_coupled
        self._bits = np.zeros(n_real + count, np.int8)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        if seed is not None:
            # The spawn key makes these random draws independent of the inner environment's.
            self._rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[self._seed]))
        return self._extend(observation, 0.5), info

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        rows = np.vecdot(self._bits[self._parents], self._weights)
        rows = (rows + self._is_coupled * (self._actions.encode(action) % 16)) % 16
        observation, reward, terminated, truncated, info = self.env.step(action)
        extended = self._extend(observation, self._chances[self._firsts + rows])
        return extended, reward, terminated, truncated, info

    def _extend(self, observation: Any, chances: Any) -> Any:
        if not len(self._parents):
            return observation
        added = (self._rng.random(len(self._parents)) < chances).astype(np.int8)
        real = self._real.encode_member(observation)
        bits = real > 0 if len(self._real.reals) else real & 1
        self._bits = np.concatenate([bits, added], dtype=np.int8)
        return observation, {"distractor": added}
