"""The core's machine together with the plain data that rebuilds it."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._io import Saveable
from fsee._locks import lock_of
from fsee._settings import MEMORY_BUDGET
from fsee._tsetlin.defaults import Settings


class Model(Saveable):
    _snapshot: dict[str, Any] | None = None

    def __init__(self, bits: int, classes: int, settings: Settings, seed: int) -> None:
        self.bits, self.classes, self.settings, self.seed = bits, classes, settings, seed
        self.machine = _core.Machine(
            bits,
            classes,
            settings.n_clauses,
            settings.threshold,
            settings.specificity,
            settings.max_literals or 0,
            settings.prune_margin if settings.prune else 0.0,
            settings.prune_states,
            seed,
            MEMORY_BUDGET,
        )

    def frozen(self) -> Self:
        """A stand-in for saving, which keeps today's state however the machine learns on."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _snapshot=self._state())
        return twin

    def _state(self) -> dict[str, Any]:
        if self._snapshot is not None:
            return self._snapshot
        shape = {"bits": self.bits, "classes": self.classes}
        with lock_of(self):
            state = self.machine.state()
        learned = zip(("automata", "judges", "weights", "epochs"), state, strict=True)
        return {**shape, "settings": self.settings, "seed": self.seed, **dict(learned)}

    @classmethod
    def _restore(
        cls,
        bits: int,
        classes: int,
        settings: Settings,
        seed: int,
        automata: NDArray[np.uint8],
        judges: NDArray[np.uint16],
        weights: NDArray[np.int32],
        epochs: int,
    ) -> Self:
        if automata.size != 2 * bits * classes * settings.n_clauses:  # before any is allocated
            raise ValueError("The automata do not fit the machine.")
        model = cls(bits, classes, settings, seed)
        model.machine.restore(automata, judges, weights, epochs)
        return model
