"""Checks the preconditions of many RDDL actions at once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyRDDLGym.core.simulator import RDDLSimulator

Choice = Mapping[str, Any]
"""The grounded action fluents that differ from their defaults, with their values."""


class Preconditions(RDDLSimulator):  # type: ignore[misc]
    """pyRDDLGym's expression evaluator, vectorised over candidate actions along a new last axis.

    Its operators are elementwise and count axes from the front, so only the leaves of an
    expression, constants and fluents, are overridden.
    """

    def __init__(self, simulator: RDDLSimulator, choices: Sequence[Choice]) -> None:
        self.__dict__.update(vars(simulator))
        self._simulator, self._count = simulator, len(choices)
        self._places, self._values = {}, {}
        for name, default in simulator.noop_actions.items():
            self._places[name] = np.arange(np.size(default)).reshape(np.shape(default))
            self._values[name] = np.repeat(np.reshape(default, (-1, 1)), len(choices), axis=1)
        rows = {
            key: self._values[name][place]
            for name, places in self._places.items()
            for key, place in self.rddl.ground_var_with_values(name, places)
        }
        for number, choice in enumerate(choices):
            for key, value in choice.items():
                rows[key][number] = self.rddl.object_to_index.get(value, value)

    def hold(self, rules: Iterable[Any]) -> NDArray[np.bool_]:
        """For each candidate action, whether all `rules` hold in the simulator's current state."""
        allowed, fluents = np.ones(self._count, bool), self._simulator.subs | self._places
        for rule in rules:
            allowed &= self._sample(rule, fluents)
        return allowed

    def _sample_constant(self, expr: Any, subs: Any) -> Any:
        return self._repeated(self._simulator._sample_constant(expr, subs))

    def _sample_pvar(self, expr: Any, subs: Any) -> Any:
        value, name = self._simulator._sample_pvar(expr, subs), expr.args[0]
        return self._values[name][value] if name in self._values else self._repeated(value)

    def _repeated(self, value: Any) -> Any:
        return np.broadcast_to(np.asarray(value)[..., None], (*np.shape(value), self._count))
