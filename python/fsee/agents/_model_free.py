"""Baselines that keep no model."""

from typing import Any

from gymnasium import Space

from fsee._encode.codes import Codes
from fsee._encode.steps import Steps
from fsee._saved import saved_as
from fsee._settings import between
from fsee.agents._agent import Agent


@saved_as("RandomAgent")
class RandomAgent(Agent):
    """Takes every action with equal chance."""

    def _choose(self, state: Codes, explore: bool) -> int:
        return self._any_action()

    def _learn(
        self, state: Codes, action: int, rewards: list[float], next_state: Codes, terminated: bool
    ) -> None:
        """There is nothing to learn."""


@saved_as("QLearning")
class QLearning(Agent):
    """Epsilon-greedy Q-learning, with a row for each whole observation that it has seen."""

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        *,
        learning_rate: float = 0.2,
        epsilon: float = 0.1,
        discount: float = 0.95,
        seed: int = 0,
    ) -> None:
        super().__init__(observation_space, action_space, seed=seed)
        self._learning_rate = between("learning_rate", learning_rate, 0, 1, closed=True)
        self._epsilon = between("epsilon", epsilon, 0, 1, closed=True)
        self._discount = between("discount", discount, 0, 1, closed=True)
        self._q: dict[bytes, list[float]] = {}

    def _choose(self, state: Codes, explore: bool) -> int:
        if explore and self._rng.random() < self._epsilon:
            return self._any_action()
        return self._best_action(self._q.get(state.tobytes(), [0.0] * self._actions.n), explore)

    def _learn(
        self, state: Codes, action: int, rewards: list[float], next_state: Codes, terminated: bool
    ) -> None:
        future = 0.0 if terminated else max(self._q.get(next_state.tobytes(), [0.0]))
        row = self._q.setdefault(state.tobytes(), [0.0] * self._actions.n)
        row[action] += self._learning_rate * (sum(rewards) + self._discount * future - row[action])

    def _resume(self, log: Steps, findings: dict[str, Any], checkpoint: Any) -> None:
        self._log.append(*log)
        for state, action, rewards, next_state, ended in zip(*self._log.arrays(), strict=True):
            self._learn(state, action, rewards.tolist(), next_state, ended)
