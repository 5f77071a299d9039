"""A machine's settings, and those that suit a table of a given size."""

import math
from dataclasses import dataclass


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


def resolve(
    rows: int,
    bits: int,
    classes: int,
    *,
    n_clauses: int | None = None,
    threshold: int | None = None,
    specificity: float | None = None,
    n_epochs: int | None = None,
    prune_margin: float | None = None,
    prune_states: int | None = None,
    max_literals: int | None = None,
    prune: bool = True,
) -> Settings:
    """Fills in each size-dependent setting that is None, to suit the data and the others."""
    if n_clauses is None:
        affordable = 10**8 // (bits * classes)  # keeps wide tables inside the memory budget
        n_clauses = 2 * (_clip(min(8 * math.sqrt(rows), affordable), 10, 200) // 2)
    threshold = threshold or 2 * n_clauses
    specificity = specificity or (5.0 if bits < 500 else 10.0)
    n_epochs = n_epochs or _clip(100_000 / rows, 10, 100)
    prune_margin = prune_margin or 0.02
    # Pruning starts after about N / margin firings; let that be early in the fit.
    firings = rows * n_epochs / (10 * classes)
    prune_states = prune_states or 2 * _clip(0.25 * firings * prune_margin, 10, 100)
    return Settings(
        n_clauses, threshold, specificity, n_epochs, prune_margin, prune_states, max_literals, prune
    )


def _clip(value: float, low: int, high: int) -> int:
    return max(low, min(high, round(value)))
