"""`evaluate_policy`, which estimates the gain of a user's policy from a log, and its result."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fsee import _core
from fsee._logs.actions import MISSING, UNLOGGED, Places, is_one_action, places_of_actions
from fsee._logs.checks import CheckedLog, checked
from fsee._logs.planning import Findings, judge
from fsee._logs.search import Search, searched
from fsee._logs.transitions import Transitions
from fsee._report.evidence import Explanation
from fsee._report.logs import LogAccount
from fsee._report.overlap import Overlap
from fsee._report.verdict import Judged, Judgement
from fsee._saved import saved_as

_DISCOUNT = 0.98
"""The discount passed to the evaluator. Used only for logs in no known order, with no verdict."""


@saved_as("PolicyEvaluation")
@dataclass(frozen=True, eq=False, repr=False)
class PolicyEvaluation(Judged):
    """Whether a user's policy beats the logging policy, as `evaluate_policy` estimates it."""

    _judgement: Judgement
    _explanation: Explanation

    def explain(self) -> Explanation:
        """The verdict in words, its assumptions, and the features that the estimate adjusts for."""
        return self._explanation

    def __repr__(self) -> str:
        return f"<PolicyEvaluation: {self.verdict}, {self.gain}>"


def evaluate_policy(
    log: Transitions, actions: Any, *, seed: int = 0, n_jobs: int | None = None
) -> PolicyEvaluation:
    """Estimates a policy's gain over the logging policy, and over the best constant action.

    The policy must not have been fitted on this log's rewards, or its gain will be overstated.

    Args:
        actions: The policy's action for each row that the log was made from, in their order, or
            one action for all.
    """
    return evaluated(log, actions, Search.of(seed, n_jobs))[0]


def evaluated(
    log: Transitions, actions: Any, search: Search
) -> tuple[PolicyEvaluation, Callable[[], Overlap]]:
    if not isinstance(log, Transitions):
        raise TypeError(
            f"log must be a Transitions, not {type(log).__name__}; for a table, pass "
            "fsee.Transitions.from_steps(table, ...)."
        )
    read = checked(log._encoded, search.seed, search.threads)
    places = _at_steps(read, actions)
    searcher, found = searched(read, search)
    sample = searcher.seen.trajectories
    given = places[sample.source[: sample.steps]]
    sketch = _core.PolicySketch(searcher.seen, searcher.candidates(found), given)
    known = Findings.of(searcher, found)
    del searcher, sample  # frees the search's sample of every column before evaluation
    trial, chosen = judge(known, places, sketch, _DISCOUNT)
    account = LogAccount(known, trial)
    judgement = account.judgement(planned=False)
    warnings = []
    if unlogged := np.count_nonzero(places == UNLOGGED):
        warnings.append(f"In {unlogged:,} steps the policy takes an action unlike any in the log.")
    result = PolicyEvaluation(judgement, account.explanation(judgement, [], warnings))
    return result, partial(Overlap.of, known, trial.seen, sketch.inputs, chosen)


def _at_steps(log: CheckedLog, actions: Any) -> Places:
    """The policy's action at each logged step, as an index into the log's action labels."""
    data, names = log.data, log.inputs.action.names
    if callable(actions) or hasattr(actions, "act_many"):
        raise TypeError("actions must hold the policy's action for each row, as act_many gives.")
    is_one = is_one_action(actions, len(names))
    if isinstance(actions, np.ndarray) and actions.size == data.origins.rows * len(names):
        actions = actions.reshape(data.origins.rows, -1)  # flattens (step, environment) axes
    places = places_of_actions(
        [actions] if is_one else actions, data.action_labels, names, log.has_amounts
    )
    if not is_one and not data.origins.rows:
        raise ValueError(
            "This log was saved before fsee kept the order of its rows. Build it again from them."
        )
    if not is_one and len(places) != data.origins.rows:
        raise ValueError(
            f"The log was made from {data.origins.rows:,} rows, but actions has {len(places):,}."
        )
    rows = np.zeros_like(data.rows) if is_one else data.origins.places[data.rows]
    if (missing := places[rows] == MISSING).any():
        raise ValueError(f"actions has no value in row {rows[missing].min():,} (counting from 0).")
    if (places[rows] == UNLOGGED).all():
        first, last = data.action_labels[0], data.action_labels[-1]
        raise ValueError(
            f"None of the policy's actions is among the log's, from {first!r} to {last!r}."
        )
    return places[rows]
