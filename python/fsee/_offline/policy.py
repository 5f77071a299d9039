"""A cautious policy on the necessary features alone."""

import threading
from typing import Any, Self

import numpy as np

from fsee import _core
from fsee._data.codes import Codes, as_codes
from fsee._data.steps import Steps

_ITERATIONS = 1000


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
        plan: _core.Plan | None = None,
    ) -> None:
        self._log, self._network, self._seed = log, network, seed
        self.arities, self.actions, self.discount = arities, actions, discount
        features = range(len(arities))
        self._controller = _core.Controller(log, network, features, log.steps, False, discount)
        self._plan = plan or self._controller.plan(_core.Stance.CAUTIOUS, _core.Plan(), _ITERATIONS)
        self._lock = threading.Lock()

    @property
    def exact(self) -> bool:
        return self._controller.exact

    def values(self, state: list[int]) -> list[float]:
        """Of each action, lowered by the doubt about it."""
        with self._lock:
            return self._controller.action_values(
                _padded(state), _core.Stance.CAUTIOUS, self._plan, self._seed
            )

    def choose(self, state: list[int]) -> int:
        return int(np.argmax(self.values(state)))

    def doubts(self, state: list[int]) -> list[float]:
        """For each action, from 0 if the log says enough about it to 1 if it says nothing."""
        with self._lock:
            return self._controller.doubts(_padded(state), _core.Stance.CAUTIOUS)

    def _state(self) -> dict[str, Any]:
        return {
            "log": Steps(*self._log.arrays()),
            "network": self._network,
            "arities": self.arities,
            "actions": self.actions,
            "discount": self.discount,
            "seed": self._seed,
            "plan": self._plan,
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
        plan: _core.Plan,
    ) -> Self:
        log.append_to(restored := _core.Log(arities or [1], actions))
        return cls(restored, network, arities, actions, discount, seed, plan)


def _padded(state: list[int]) -> Codes:
    """A log with no necessary features keeps one constant feature."""
    return as_codes(np.array(state or [0]))
