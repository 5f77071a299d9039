"""Validates a Tsetlin machine's settings, and fills in defaults from the size of the table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fsee import _core
from fsee._saved import saved_as
from fsee._settings import MEMORY_BUDGET, between, whole


@saved_as("TsetlinSettings")
@dataclass(frozen=True)
class Settings:
    n_clauses: int
    threshold: int
    specificity: float
    n_epochs: int
    prune_margin: float
    prune_states: int
    max_literals: int | None = None
    prune: bool | Literal["sampled"] = True

    def machine(self, bits: int, classes: int, seed: int) -> _core.Machine:
        options = {name: value for name, value in vars(self).items() if name != "n_epochs"}
        options |= {"prune": bool(self.prune), "sampled": self.prune == "sampled"}
        return _core.Machine(bits, classes, seed, MEMORY_BUDGET, **options)


def chosen(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Checks a classifier's parameters, and returns the settings that are not "auto"."""
    prune = parameters["prune"]
    sampled = isinstance(prune, str) and prune == "sampled"
    if not (sampled or isinstance(prune, bool | np.bool_)):
        raise TypeError(f"prune must be True, False or 'sampled', not {prune!r}.")
    given: dict[str, Any] = {"prune": prune if sampled else bool(prune)}
    if parameters["max_literals"] is not None:
        given["max_literals"] = whole("max_literals", parameters["max_literals"])
    for name, most in (("n_clauses", 1_000_000), ("prune_states", 32_766)):
        if (value := parameters[name]) != "auto":
            given[name] = whole(name, value, 2, most)
            if value % 2:
                raise ValueError(f"{name} must be even, not {value}.")
    for name in ("threshold", "n_epochs"):
        if (value := parameters[name]) != "auto":
            given[name] = whole(name, value)
    if (value := parameters["specificity"]) != "auto":
        given["specificity"] = between("specificity", value, 1, 1e9, closed=True)
    if (value := parameters["prune_margin"]) != "auto":
        given["prune_margin"] = between("prune_margin", value, 0, 1)
    return given


def resolve(rows: int, bits: int, classes: int, seeded: bool, given: Mapping[str, Any]) -> Settings:
    """Fills in the settings not `given`, with the defaults of cpp/fsee/tsetlin/defaults.cpp."""
    choices = map(given.get, ("n_clauses", "n_epochs", "prune_margin"))
    return Settings(**_core.default_settings(rows, bits, classes, seeded, *choices) | dict(given))
