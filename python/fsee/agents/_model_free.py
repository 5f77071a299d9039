"""Baselines that keep no model."""

from typing import Any

from gymnasium import Space

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.masks import Mask
from fsee._saved import saved_as
from fsee._settings import between
from fsee.agents._agent import Agent


@saved_as("RandomAgent")
class RandomAgent(Agent):
    """Takes every allowed action with equal chance."""

    def _choose(self, state: Codes, explore: bool, mask: Mask) -> int:
        return self._any_action(mask)


@saved_as("QLearning")
class QLearning(Agent):
    """Tabular epsilon-greedy Q-learning, with a row for each distinct observation seen."""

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
        self._q = _core.QTable(self._log, self._learning_rate, self._discount)

    def _choose(self, state: Codes, explore: bool, mask: Mask) -> int:
        if explore and self._rng.random() < self._epsilon:
            return self._any_action(mask)
        return self._best_action(self._q.action_values(state), explore, mask)

    def _learn(self) -> None:
        self._q.catch_up()
