"""The core's machine together with the plain data that rebuilds it."""

from typing import Any

from fsee import _core
from fsee._settings import MEMORY_BUDGET
from fsee._tsetlin.defaults import Settings


class Model:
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

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.bits, self.classes, self.settings, self.seed), self.machine.state()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.machine.restore(*state)
