"""Lists an RDDL problem's actions: each action fluent's values, and their legal combinations."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from fsee._encode.actions import MAX_ACTIONS
from fsee.envs._rddl_preconditions import Choice, Preconditions

Changes = Mapping[str, Sequence[Any]]
"""For each grounded action fluent, its values other than the default."""


def changes_of(simulator: Any) -> Changes:
    model, changes = simulator.rddl, {}
    for key, default in simulator.grounded_noop_actions.items():
        kind = model.action_ranges[model.parse_grounded(key)[0]]
        values = [False, True] if kind == "bool" else model.type_to_objects[kind]
        number = model.object_to_index.get(default, default)
        changes[key] = [value for place, value in enumerate(values) if place != number]
    return changes


def combinations(simulator: Any, rules: Sequence[Any]) -> list[Choice] | None:
    """The joint actions that the preconditions `rules` allow, smallest first; None if too many.

    If the combinations of fluents are too many to try, only allowed ones are extended by a further
    fluent, since nearly every precondition is an upper limit.
    """
    changes = changes_of(simulator)
    singles = [(key, value) for key, values in changes.items() for value in values]
    most = min(len(changes), simulator.rddl.max_allowed_actions)
    totals = itertools.accumulate(math.comb(len(singles), size) for size in range(1, most + 1))
    try_all = all(total < MAX_ACTIONS for total in totals)
    found: list[Choice] = []
    level: list[tuple[int, ...]] = [()]  # the combinations of one size, as indices into `singles`
    for size in range(1, most + 1):
        if len(level) > MAX_ACTIONS:
            return None
        longer = {tuple(sorted((*subset, i))) for subset in level for i in range(len(singles))}
        level = sorted(subset for subset in longer if len({singles[i][0] for i in subset}) == size)
        allowed: list[tuple[int, ...]] = []
        for first in range(0, len(level), MAX_ACTIONS):
            batch = level[first : first + MAX_ACTIONS]
            choices = [dict(singles[i] for i in subset) for subset in batch]
            holds = Preconditions(simulator, choices).hold(rules)
            allowed += itertools.compress(batch, holds)
            found += itertools.compress(choices, holds)
            if len(found) >= MAX_ACTIONS:
                return None
        if found and not try_all:
            level = allowed
    return found
