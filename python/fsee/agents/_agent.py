"""The protocol that every agent follows, and the checks on what it is given."""

import threading
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from gymnasium import Space
from numpy.typing import ArrayLike

from fsee import _core
from fsee._data.codes import Codes
from fsee._data.spaces import ActionSchema, SpaceSchema
from fsee._data.steps import Steps
from fsee._evidence import Explanation
from fsee._io import Saveable
from fsee._network import Network, Selection
from fsee._settings import whole

_SALT = 0xF5EE


class Agent(Selection, Saveable, ABC):
    """Chooses actions with `act`, and learns from their results with `observe`.

    Input is checked before anything changes, so an error leaves the agent as it was.
    """

    _expected_factors: int | None = None

    def __init__(
        self, observation_space: Space[Any], action_space: Space[Any], *, seed: int = 0
    ) -> None:
        self._observations = SpaceSchema.of(observation_space)
        self._actions = ActionSchema.of(action_space)
        self._seed = whole("seed", seed, 0, 2**63 - 1)
        # Unsalted, this would be the very stream of a Gymnasium environment with the same seed.
        self._rng = np.random.default_rng([self._seed, _SALT])
        self._lock = threading.RLock()
        self._log = self._new_log()
        self._everything = Network(
            self._observations.names,
            dynamics=dict.fromkeys(range(len(self._observations.names)), ()),
        )

    def act(self, observation: Any, explore: bool = True) -> Any:
        """The action to take. With `explore=False`, the best one by what is known so far."""
        state = self._observations.encode(observation)
        with self._lock:
            return self._actions.decode(self._choose(state, explore))

    def observe(
        self,
        observation: Any,
        action: Any,
        reward: ArrayLike,
        next_observation: Any,
        terminated: bool = False,
        truncated: bool = False,
    ) -> None:
        """Learns from one step. `reward` is a number, or a vector of separately seen factors.

        A terminated step has no future. A truncated one is an ordinary step.
        """
        state = self._observations.encode(observation)
        next_state = self._observations.encode(next_observation)
        number, factors = self._actions.encode(action), _reward_factors(reward)
        for name, flag in (("terminated", terminated), ("truncated", truncated)):
            if np.ndim(flag) or flag not in (False, True):
                raise TypeError(f"{name} must be True or False, not {flag!r}.")
        with self._lock:
            expected = self._expected_factors or self._log.reward_factors or len(factors)
            if len(factors) != expected:
                raise ValueError(f"The reward must have {expected} factors, not {len(factors)}.")
            self._log.append_step(state, number, factors, next_state, int(terminated))
            self._learn(state, number, factors, next_state, bool(terminated))

    def explain(self) -> Explanation:
        """For each feature, whether it is kept or dropped, and the evidence."""
        return self._network.explain(kept_anyway="this agent does not select features")

    @property
    def _network(self) -> Network:
        return self._everything

    @abstractmethod
    def _choose(self, state: Codes, explore: bool) -> int: ...

    @abstractmethod
    def _learn(
        self, state: Codes, action: int, rewards: list[float], next_state: Codes, terminated: bool
    ) -> None:
        """Called after the step has joined the log."""

    def _settings(self) -> dict[str, Any]:
        """The constructor's keyword arguments."""
        return {"seed": self._seed}

    def _progress(self) -> Any:
        """Whatever does not follow from the settings and the log."""
        return None

    def _resume(self, log: Steps, progress: Any) -> None:
        """Takes a new agent to where the saved one was."""
        log.append_to(self._log)

    def _state(self) -> dict[str, Any]:
        with self._lock:
            return {
                "observations": self._observations,
                "actions": self._actions,
                "settings": self._settings(),
                "log": Steps(*self._log.arrays()),
                "random": self._rng.bit_generator.state,
                "progress": self._progress(),
            }

    @classmethod
    def _restore(
        cls,
        observations: SpaceSchema,
        actions: ActionSchema,
        settings: dict[str, Any],
        log: Steps,
        random: dict[str, Any],
        progress: Any,
    ) -> Self:
        agent = cls(observations, actions, **settings)  # type: ignore[arg-type]
        if len(log) and agent._expected_factors not in (None, log.rewards.shape[1]):
            raise ValueError("The log's rewards have the wrong number of factors.")
        agent._resume(log, progress)
        agent._rng = np.random.Generator(np.random.PCG64())
        agent._rng.bit_generator.state = random
        return agent

    def _new_log(self) -> _core.Log:
        return _core.Log(self._observations.arities, self._actions.n)

    def _any_action(self) -> int:
        return int(self._rng.integers(self._actions.n))

    def _best_action(self, values: list[float], explore: bool) -> int:
        """Ties are broken at random while exploring, or the first action would get them all."""
        best = max(values)
        tied = [a for a, value in enumerate(values) if value >= best - 1e-9 * abs(best)]
        return tied[int(self._rng.integers(len(tied))) if explore and len(tied) > 1 else 0]


def _reward_factors(reward: ArrayLike) -> list[float]:
    factors = np.asarray(reward)
    if factors.dtype.kind not in "fiub" or factors.ndim > 1 or factors.size == 0:
        raise TypeError(f"The reward must be a number or a vector of numbers, not {reward!r}.")
    listed: list[float] = factors.astype(float).ravel().tolist()
    if not all(abs(factor) < 1e100 for factor in listed):
        raise ValueError(f"The reward must be finite and below 1e100 in size, not {factors}.")
    return listed
