"""A Tsetlin machine's settings, and those that suit a table of a given size."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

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
    prune: bool = True

    def machine(self, bits: int, classes: int, seed: int) -> _core.Machine:
        return _core.Machine(
            bits,
            classes,
            self.n_clauses,
            self.threshold,
            self.specificity,
            self.max_literals or 0,
            self.prune_margin if self.prune else 0.0,
            self.prune_states,
            seed,
            MEMORY_BUDGET,
        )


def chosen(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Of a classifier's parameters, the checked settings that are not "auto"."""
    if not isinstance(prune := parameters["prune"], bool | np.bool_):
        raise TypeError(f"prune must be True or False, not {prune!r}.")
    given: dict[str, Any] = {"prune": bool(prune)}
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


def resolve(rows: int, bits: int, classes: int, given: Mapping[str, Any]) -> Settings:
    """Fills in what is not `given`. Each default trades accuracy against the time of a fit."""
    settings = dict(given)
    default = settings.setdefault
    # More rows support more clauses, until a wide table's automata would fill the memory budget.
    clauses = min(8 * math.sqrt(rows), 10**8 // (bits * classes))
    default("threshold", 2 * default("n_clauses", 2 * (_clip(clauses, 10, 200) // 2)))
    default(
        "specificity", 5.0 if bits < 500 else 10.0
    )  # many bits, as of images, need long clauses
    epochs = default("n_epochs", _clip(100_000 / rows, 10, 100))  # about 100,000 updates in all
    # CS-IA prunes after about N / margin firings of a clause, which fires on about a tenth of its
    # class's rows. N puts that a quarter of the way through the fit.
    firings = rows * epochs / (10 * classes)
    default("prune_states", 2 * _clip(0.25 * firings * default("prune_margin", 0.02), 10, 100))
    return Settings(**settings)


def _clip(value: float, low: int, high: int) -> int:
    return max(low, min(high, round(value)))
