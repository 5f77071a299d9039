"""A cautious policy on the necessary features alone."""

from typing import Any, Self

import numpy as np

from fsee import _core
from fsee._data.codes import Codes
from fsee._data.steps import Steps


class Policy:
    """`log` and `network` are those of `_core.narrowed`."""

    def __init__(
        self,
        log: _core.Log,
        network: _core.Network,
        arities: list[int],
        actions: int,
        discount: float,
        seed: int,
        plan: tuple[Any, ...] = (),
    ) -> None:
        self._log, self._network, self._seed = log, network, seed
        self.arities, self.actions, self.discount = arities, actions, discount
        self._core = _core.LogPolicy(log, network, discount, seed, *plan)

    @property
    def exact(self) -> bool:
        return self._core.exact

    def values(self, state: list[int]) -> list[float]:
        """Of each action, lowered by the doubt about it."""
        return self._core.action_values(_row(state))[0].tolist()

    def choose(self, state: list[int]) -> int:
        return int(np.argmax(self.values(state)))

    def doubts(self, state: list[int]) -> list[float]:
        """For each action, from 0 if the log says enough about it to 1 if it says nothing."""
        return self._core.uncertainty(_row(state))[0].tolist()

    def _state(self) -> dict[str, Any]:
        return {
            "log": Steps(*self._log.arrays()),
            "network": self._network,
            "arities": self.arities,
            "actions": self.actions,
            "discount": self.discount,
            "seed": self._seed,
            "plan": (self._core.q, self._core.unknown_value),
        }

    @classmethod
    def _restore(
        cls,
        log: Steps,
        network: _core.Network,
        arities: list[int],
        actions: int,
        discount: float,
        seed: int,
        plan: tuple[Any, ...],
    ) -> Self:
        log.append_to(restored := _core.Log(arities or [1], actions))
        return cls(restored, network, arities, actions, discount, seed, plan)


def _row(state: list[int]) -> Codes:
    return np.array([state], np.uint16)
