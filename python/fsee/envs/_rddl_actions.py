"""The actions of an RDDL problem: numbered combinations of action fluents, or the fluents."""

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
    """The ways to change some fluents that `rules` allow, fewest first, or None if too many.

    If there are too many to try them all, only allowed ones are extended by a further fluent,
    since nearly every rule is an upper limit.
    """
    changes = changes_of(simulator)
    keys, most = list(changes), min(len(changes), simulator.rddl.max_allowed_actions)
    totals = itertools.accumulate(math.comb(len(keys), size) for size in range(1, most + 1))
    try_all = all(total < MAX_ACTIONS for total in totals)
    found: list[Choice] = []
    level: list[Choice] = [{}]
    for _ in range(most):
        longer = (
            {**choice, key: value}
            for choice in level
            for key in keys[keys.index([*choice][-1]) + 1 if choice else 0 :]
            for value in changes[key]
        )
        before, level = len(found), []
        while batch := list(itertools.islice(longer, MAX_ACTIONS)):
            found += itertools.compress(batch, Preconditions(simulator, batch).hold(rules))
            level += batch if try_all or not found else []
            if len(found) >= MAX_ACTIONS or len(level) > MAX_ACTIONS * len(keys):
                return None
        if found and not try_all:
            level = found[before:]
    return found
