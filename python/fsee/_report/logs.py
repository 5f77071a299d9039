"""The account of a search of a log."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from fsee import _core
from fsee._encode.codes import Codes, as_codes
from fsee._encode.column import Column
from fsee._logs.encoded import NEXT_UNKNOWN, EncodedLog
from fsee._logs.held_out import Fit
from fsee._logs.policy import Policy
from fsee._phrases import listed
from fsee._report.evidence import Evidence, Explanation
from fsee._report.graph import NamedGraph
from fsee._report.labels import lookalike_warnings

_SAMPLED_STATES = 1000
_MAX_LISTED = 12
_MAX_ADVISED = 5
_THIN = 0.5  # of the uncertainty, which runs from 0 for a well-tried action to 1
_CLEARLY_BETTER = 0.9  # a ratio of errors


def explain(
    data: EncodedLog, found: _core.Network, policy: Policy, fit: Fit | None, seed: int
) -> Explanation:
    graph = NamedGraph.of(data.schema.names, found.graph())
    count = len(data.rows)
    rows = np.random.default_rng(seed).choice(count, min(count, _SAMPLED_STATES), replace=False)
    states = as_codes(data.steps(rows).states[:, graph.selected])
    notes = [_steps(data), _reward(data, found), *_fit(fit), _planner(policy)]
    if isinstance(data.action_labels[0], str):  # a stray spelling is an action of its own
        notes.append(f"The actions are {listed(data.action_labels, _MAX_LISTED, repr)}.")
    notes += _advice(data, graph.selected, policy, states)
    action = Column("action", "category", "text", tuple(map(str, data.action_labels)))
    warnings = [*data.warnings, *lookalike_warnings([action, *data.schema.columns])]
    warnings += [*_unmodelled(graph, found), *_missed(fit)]
    if identifiers := [column.name for column in data.schema.columns if column.identifier]:
        warnings.append(f"Nearly every row has its own value of {_listed(identifiers)}.")
    if thin := _thin(data, graph.selected, policy, states):
        warnings.append(thin)
    else:
        notes.append(f"Every action is well tried in {len(states):,} sampled states of the log.")
    if policy.planner.exact:
        value = policy.planner.action_values(states).max(axis=1).mean()
        notes.append(f"From logged states, the model puts the policy's value at {value:.4g}.")
    warnings.append(
        "The policy's value is a model's estimate, not a measurement. The policy was never run, "
        "and whatever guided the logged actions without being logged can bias it."
    )
    constant = {
        feature: Evidence(column.name, False, "it is constant")
        for feature, column in enumerate(data.schema.columns)
        if column.constant
    }
    return graph.explain(constant, notes=notes, warnings=warnings)


def _steps(data: EncodedLog) -> str:
    text = f"Searched {len(data.rows):,} steps with {len(data.action_labels):,} actions."
    if cut := np.count_nonzero(data.endings[data.rows] == NEXT_UNKNOWN):
        text += f" The next state is unknown for {cut:,}, which still count for the reward."
    return text


def _reward(data: EncodedLog, found: _core.Network) -> str:
    labels = data.action_labels
    # The columns of the core's table.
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


def _fit(fit: Fit | None) -> Iterator[str]:
    if fit is None:
        yield "The log is too short to hold steps out."
        return
    errors = ["the reward's RMSE is {:.3g} (on all features, {:.3g})".format(*fit.reward_rmse)]
    if fit.brier:
        errors.append("the Brier score of next values is {:.4f} ({:.4f})".format(*fit.brier))
    yield (
        f"Learned from the first 80% of the log and tried on {fit.held_out:,} later steps, "
        f"{' and '.join(errors)}. The model on all features adds a ridge regression of the "
        f"residuals on every feature, one-hot, from {fit.ridge_rows:,} steps, with leave-one-out "
        "penalties."
    )


def _missed(fit: Fit | None) -> Iterator[str]:
    if fit is None:
        return
    pairs = {"the reward": fit.reward_rmse, "next values": fit.brier or (0, 0)}
    for what, (ours, theirs) in pairs.items():
        if theirs < _CLEARLY_BETTER * ours and ours > 1e-4:
            yield f"A model on all features predicts {what} better, so something may be missing."


def _planner(policy: Policy) -> str:
    sampled = "by sampling, since the joint states are too many to solve"
    how = "exactly" if policy.planner.exact else sampled
    return f"The policy is planned {how}, with a discount of {policy.discount:g}."


def _unmodelled(graph: NamedGraph, found: _core.Network) -> Iterator[str]:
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


def _advice(data: EncodedLog, kept: list[int], policy: Policy, states: Codes) -> Iterator[str]:
    """What the policy does in the commonest logged states."""
    for state, count in Counter(map(tuple, states.tolist())).most_common(_MAX_ADVISED):
        action = data.action_labels[policy.choose(state)]
        share = f" ({count / len(states):.1%} of steps)" if kept else ""
        yield f"It takes action {action}{_where(data, kept, state)}{share}."


def _where(data: EncodedLog, kept: list[int], state: Sequence[int]) -> str:
    columns = [data.schema.columns[feature] for feature in kept]
    values = [f"{c.name} = {c.labels[v]}" for c, v in zip(columns, state, strict=True)]
    return f" where {_listed(values)}" if values else ""


def _thin(data: EncodedLog, kept: list[int], policy: Policy, states: Codes) -> str:
    thin = policy.planner.uncertainty(states) > _THIN
    rows = np.flatnonzero(thin.any(axis=1))
    if not len(rows):
        return ""
    _, firsts, counts = np.unique(states[rows], axis=0, return_index=True, return_counts=True)
    examples = []
    for row in rows[firsts[np.argsort(-counts, kind="stable")[:3]]]:
        actions = [str(data.action_labels[action]) for action in np.flatnonzero(thin[row])]
        examples.append(f"action {_listed(actions, 'or')}{_where(data, kept, states[row])}")
    return (
        f"Data is thin in {len(rows) / len(states):.1%} of {len(states):,} sampled states, and the "
        f"policy avoids what was seldom or never tried, such as {'; '.join(examples)}."
    )


def _listed(items: Sequence[str], last: str = "and") -> str:
    return listed(items, _MAX_LISTED, last=last)
