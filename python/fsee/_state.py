"""`select_state` and its result."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.dataset import class_array
from fsee._encode.schema import Schema
from fsee._logs.encoded import EncodedLog
from fsee._logs.history import read_inputs, steps_in
from fsee._logs.inputs import MAX_LAG, Inputs
from fsee._logs.planning import plan
from fsee._logs.policy import Policy, choose, inputs_of
from fsee._logs.search import find_state, with_unflagged_endings
from fsee._logs.transitions import Transitions
from fsee._phrases import listed
from fsee._report.evidence import Explanation
from fsee._report.graph import NamedGraph
from fsee._report.logs import Account, named_graph
from fsee._report.verdict import Gain, Judgement, Verdict
from fsee._saved import saved_as
from fsee._selection import Selection
from fsee._settings import between, threads, whole


class _NoHistory(tuple[()]):
    """Tells a call that gives no history from one at the start of an episode."""


_NO_HISTORY = _NoHistory()


@saved_as("SelectedState")
@dataclass(frozen=True, eq=False, repr=False)
class SelectedState(Selection):
    """The features that a log shows to be necessary, a policy, and a verdict on using it."""

    _schema: Schema
    _action_parts: Schema
    _actions: tuple[Any, ...]
    _network: _core.Graph | _core.Network
    _policy: Policy | _core.FittedPolicy
    _plain_policy: _core.FittedPolicy | None
    _judgement: Judgement
    _explanation: Explanation

    def __post_init__(self) -> None:
        state = sorted(self._graph.dynamics)
        for policy in filter(None, (self._policy, self._plain_policy)):
            read = inputs_of(policy, state)
            fits = policy.actions == len(self._actions) and self._inputs.are_valid(read)
            if isinstance(policy, Policy):
                fits = fits and policy.arities == [self._inputs.column(n).arity for n in read]
            if not fits:
                raise ValueError("The policy is for other features or actions.")

    @cached_property
    def _inputs(self) -> Inputs:
        return Inputs(self._schema, self._action_parts)

    @cached_property
    def _graph(self) -> NamedGraph:
        found = self._network
        return named_graph(self._inputs, found if isinstance(found, _core.Graph) else found.graph())

    @property
    def remembered(self) -> dict[str, int]:
        """For each column or action whose earlier values are in the state, the steps back."""
        inputs = self._inputs
        return {inputs.column(n).name: inputs.lag(n) for n in sorted(self._graph.lagged)}

    @property
    def policy_features(self) -> list[str]:
        """What the policy reads: the selected features, and perhaps the logging policy's."""
        return self._graph.named(
            self._inputs.present(inputs_of(self._policy, self._graph.selected))
        )

    @property
    def verdict(self) -> Verdict:
        """How the policy compares with the one that made the log. Use it only if it is "better"."""
        return self._judgement.verdict

    @property
    def gain(self) -> Gain | None:
        """Its `estimate`, `low` and `high`, in return an episode; None if the log cannot tell."""
        return self._judgement.gain

    @property
    def logged_return(self) -> float | None:
        """The mean return of the log's episodes; None if the log does not show them."""
        return self._judgement.logged_return

    def act(self, observation: Any, *, history: Sequence[Any] = _NO_HISTORY) -> Any:
        """The policy's action, in the log's own labels: a tuple, if it has several parts.

        `observation` is like one row of the log: an array, a dict, or a row of a frame. A number
        beyond those in the log counts as the nearest it has. An unseen category is an error.

        Args:
            history: The episode's earlier steps, oldest first. Each is a row that also holds its
                action, or a tuple (observation, action). Its length is the step of the episode.
        """
        return self._actions[self._choose(observation, history, many=False)[0]]

    def act_many(self, table: Any, *, history: Sequence[Any] = _NO_HISTORY) -> NDArray[Any]:
        """As `act`, for a table with one row an episode. Each step of `history` is such a table."""
        return self._labels[self._choose(table, history, many=True)]

    def explain(self) -> Explanation:
        """Each feature's evidence, the verdict, and the policy as a few rules."""
        return self._explanation

    def to_dot(self) -> str:
        """The network of the necessary features, in Graphviz's DOT language."""
        return self._graph.to_dot()

    def __repr__(self) -> str:
        return f"<SelectedState: {self.selected_features} of {len(self.feature_names):,} features>"

    @cached_property
    def _labels(self) -> NDArray[Any]:
        if all(map(np.isscalar, self._actions)):
            return class_array(list(self._actions))
        return np.fromiter(self._actions, object, len(self._actions))

    def _choose(self, given: Any, history: Sequence[Any], many: bool) -> Codes:
        time, selected = steps_in(history), self._graph.selected

        def by(policy: Policy | _core.FittedPolicy) -> Codes:
            wanted = inputs_of(policy, selected)
            rows, values = read_inputs(self._inputs, wanted, given, history, many)
            return choose(policy, self._inputs, values, np.full(rows, time, np.uint32))

        try:
            chosen = by(self._policy)
        except ValueError as error:
            if time or self._plain_policy is None:
                raise
            chosen = by(self._plain_policy)
            self._warn_once(
                f"{error} So a policy on selected_features alone is used, which the verdict is not "
                "about. Give policy_features for the one that was judged."
            )
            return chosen
        if history is _NO_HISTORY and (self.remembered or self._judgement.reads_step):
            what = listed(list(self.remembered), 5, repr) or "the step of the episode"
            self._warn_once(
                f"The policy remembers {what}. Without `history` it takes every step for an "
                "episode's first, which is not how it was judged. Give history=[] at the first "
                "step, and the earlier steps after that."
            )
        return chosen

    def _warn_once(self, text: str) -> None:
        if not vars(self).get("_warned"):
            vars(self)["_warned"] = True
            warnings.warn(text, stacklevel=4)


def select_state(
    observations: Any,
    actions: Any = None,
    rewards: Any = None,
    next_observations: Any = None,
    terminated: Any = None,
    truncated: Any = None,
    seed: int = 0,
    n_jobs: int | None = None,
    *,
    discount: float = 0.98,
    max_lag: int = 0,
    max_order: int | None = None,
) -> SelectedState:
    """Finds the features that the reward and termination lead back to, plans, and judges the plan.

    Takes the arguments of `Transitions`, or one `Transitions`.

    Args:
        discount: For planning, where the state is discrete or episodes have no common length.
        max_lag: The steps back from which features and actions may join the state.
        max_order: The size of the largest interaction to look for, whatever it costs. None leaves
            it to a budget.
    """
    order = 0 if max_order is None else whole("max_order", max_order, 1, _core.MAX_ORDER)
    seed, workers = whole("seed", seed, 0, 2**63 - 1), threads(n_jobs)
    discount, max_lag = between("discount", discount, 0, 1), whole("max_lag", max_lag, 0, MAX_LAG)
    data = _encoded(observations, actions, rewards, next_observations, terminated, truncated)
    inputs = Inputs.of(data)
    data = with_unflagged_endings(data, inputs, seed, workers)
    found = find_state(data, inputs, max_lag, order, seed, workers)
    planned = plan(data, inputs, found, discount, seed, workers)
    account = Account(data, inputs, found, planned, discount, max_lag)
    described = data.schema, inputs.action, data.action_labels, found.graph
    policies = planned.policy, planned.plain_policy
    return SelectedState(*described, *policies, account.judgement, account.explanation())


def _encoded(first: Any, *rest: Any) -> EncodedLog:
    if isinstance(first, Transitions):
        if any(part is not None for part in rest):
            raise TypeError("Give either one Transitions or arrays, not both.")
        return first._encoded
    if any(part is None for part in rest[:3]):
        raise TypeError(
            "select_state needs observations, actions, rewards and next_observations; for one "
            "row a step, pass fsee.Transitions.from_steps(table, ...)."
        )
    return Transitions(first, *rest)._encoded
