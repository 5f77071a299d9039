"""Notes on a tabular model fitted to a log: reward terms, missing parents and untried actions."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from fsee import _core
from fsee._encode.codes import as_codes
from fsee._logs.encoded import EncodedLog
from fsee._logs.policy import Policy
from fsee._phrases import listed
from fsee._report.graph import NamedGraph

_SAMPLED_STATES = 1000
_MAX_LISTED = 12
_THIN = 0.5  # an action counts as untried above this uncertainty (0: ample data, 1: no data)


def reward_note(data: EncodedLog, found: _core.Network) -> str:
    labels = data.action_labels
    # Names for the columns that reward terms index: features, the action, and its indicators.
    names = [*data.schema.names, "the action", *(f"action = {label}" for label in labels)]

    def term(columns: Iterable[int]) -> str:
        return f"f({', '.join(names[column] for column in columns)})"

    if isinstance(reward := found.reward, _core.RewardSum):
        terms = " + ".join(map(term, reward.terms)) or "a constant"
        return f"The reward is {terms}{'' if reward.exact else ', plus noise'}."
    cases = [
        f"{term(p.feature for p in group.parents) if group.parents else 'no feature'} "
        f"after action {_listed([str(labels[action]) for action in group.actions], 'or')}"
        for group in reward.groups
    ]
    return f"The reward follows {'; '.join(cases)}."


def unmodelled(graph: NamedGraph, found: _core.Network) -> Iterator[str]:
    dynamics = {graph.names[feature]: each for feature, each in found.dynamics.items()}
    others = {"termination": found.termination}
    if isinstance(found.reward, _core.Conditional):
        others["the reward"] = found.reward
    for name, each in [*others.items(), *dynamics.items()]:
        searched = f" (every set of up to {each.order} was searched)" if each.order else ""
        if each.untabled:
            lacking = _listed(graph.parents(each.untabled))
            yield (
                f"The parents of {name} are too many for one table, so the plan leaves out its "
                f"dependence on {lacking}."
            )
        elif each.too_large:
            yield (
                f"Could not model {name} in full: its table ran out of rows or room, so parents "
                f"may be missing{searched}."
            )
    orphans = {
        name: each.order
        for name, each in dynamics.items()
        if not each.untabled and not any(g.parents for g in each.groups) and each.explained < 0.01
    }
    if orphans:
        order = min(orphans.values())
        reach = f" among sets of up to {order} features" if order else ""
        yield (
            f"No parents were found for {_listed(list(orphans))}{reach}, so the plan takes next "
            "values there to be random. A larger interaction would look the same."
        )


def thin(data: EncodedLog, kept: list[int], policy: Policy) -> Iterator[str]:
    count, rng = len(data.rows), np.random.default_rng(policy.seed)
    steps = data.steps(rng.choice(count, min(count, _SAMPLED_STATES), replace=False))
    states = as_codes(steps.states[:, kept])
    untried = policy.planner.uncertainty(states) > _THIN
    rows = np.flatnonzero(untried.any(axis=1))
    if not len(rows):
        return
    _, firsts, counts = np.unique(states[rows], axis=0, return_index=True, return_counts=True)
    examples = []
    for row in rows[firsts[np.argsort(-counts, kind="stable")[:3]]]:
        actions = [str(data.action_labels[action]) for action in np.flatnonzero(untried[row])]
        columns = (data.schema.columns[feature] for feature in kept)
        values = [f"{c.name} = {c.labels[v]}" for c, v in zip(columns, states[row], strict=True)]
        where = f" where {_listed(values)}" if values else ""
        examples.append(f"action {_listed(actions, 'or')}{where}")
    yield (
        f"Data is thin in {len(rows) / len(states):.1%} of {len(states):,} sampled states, and the "
        f"policy avoids what was seldom or never tried, such as {'; '.join(examples)}."
    )


def _listed(items: Sequence[str], last: str = "and") -> str:
    return listed(items, _MAX_LISTED, last=last)
