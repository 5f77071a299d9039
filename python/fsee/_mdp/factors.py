"""The tables of a hand-written MDP."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._saved.pickles import formerly


@formerly("fsee._planning.mdp.Factor")
@dataclass(frozen=True, eq=False)
class Factor:
    """A table with one leading axis for each feature in `scope`, in force under `actions`."""

    actions: tuple[int, ...]
    scope: tuple[int, ...]
    table: NDArray[np.float64]


def tabulated(
    what: str, rule: Callable[..., Any], grid: tuple[int, ...], outcomes: tuple[int, ...]
) -> NDArray[np.float64]:
    table = np.zeros(grid + outcomes)
    for cell in np.ndindex(grid):
        result = rule(*cell)
        if np.shape(result) == outcomes:
            table[cell] = result
        elif outcomes and isinstance(result, int | np.integer) and 0 <= result < outcomes[0]:
            table[(*cell, int(result))] = 1
        else:
            wanted = f"{outcomes[0]} probabilities or a next value" if outcomes else "a number"
            raise ValueError(f"{what} at {cell} must be {wanted}, not {result!r}.")
    return table


def overridden(factors: list[Factor], new: Factor) -> list[Factor]:
    """Gives `new` its actions, and merges it with an equal table so the planner shares the work."""
    taken = set(new.actions)
    others = []
    for old in factors:
        if old.scope == new.scope and np.array_equal(old.table, new.table):
            new = replace(new, actions=tuple(sorted({*new.actions, *old.actions})))
        else:
            others.append(replace(old, actions=tuple(a for a in old.actions if a not in taken)))
    return [factor for factor in [*others, new] if factor.actions]
