"""`select_state`, which finds the necessary features and a policy in a log, and its result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.dataset import class_array
from fsee._encode.schema import Schema
from fsee._logs.actions import places_of_actions
from fsee._logs.checks import checked
from fsee._logs.encoded import EncodedLog
from fsee._logs.history import read_inputs, steps_in
from fsee._logs.inputs import Inputs, Numbers
from fsee._logs.planning import Findings, plan, sample_policy
from fsee._logs.policy import Decider, Policy, Times
from fsee._logs.search import Search, searched
from fsee._logs.transitions import Transitions
from fsee._phrases import listed
from fsee._report.evidence import Explanation
from fsee._report.graph import NamedGraph
from fsee._report.log_policy import PolicyAccount
from fsee._report.logs import LogAccount, named_graph
from fsee._report.overlap import Overlap
from fsee._report.verdict import Judged, Judgement
from fsee._saved import saved_as
from fsee._selection import Selection
from fsee._settings import between


@saved_as("SelectedState")
@dataclass(frozen=True, eq=False, repr=False)
class SelectedState(Selection, Judged):
    """The state features selected from a log, a policy planned on them, and its evaluation."""

    _schema: Schema
    _action_parts: Schema
    _actions: tuple[Any, ...]
    _network: _core.Graph
    _policy: Policy | _core.FittedPolicy | None
    _logger: _core.Logger
    _judgement: Judgement
    _explanation: Explanation

    def __post_init__(self) -> None:
        policy, logger = self._decider
        fits = logger.actions == len(self._actions) and self._inputs.are_valid(self._read)
        fits = fits and (policy is None or policy.actions == logger.choices)
        if fits and isinstance(policy, Policy):
            fits = policy.arities == [self._inputs.column(n).arity for n in self._graph.selected]
        if not fits:
            raise ValueError("The policy is for other features or actions.")

    @cached_property
    def _inputs(self) -> Inputs:
        return Inputs(self._schema, self._action_parts)

    @cached_property
    def _graph(self) -> NamedGraph:
        return named_graph(self._inputs, self._network)

    @cached_property
    def _decider(self) -> Decider:
        return Decider(self._policy, self._logger)

    @cached_property
    def _read(self) -> list[int]:
        return self._decider.inputs(self._graph.selected)

    @property
    def remembered(self) -> dict[str, int]:
        """The largest lag of each column or action whose past is in the state or read by `act`."""
        return self._lags_among([*self._graph.derived, *self._read])

    @property
    def policy_features(self) -> list[str]:
        """The features `act` reads: the selected ones, and perhaps the logging policy's inputs."""
        return self._graph.named(self._inputs.present(self._read))

    @property
    def follows_logger(self) -> bool:
        """Whether `act` imitates the logging policy. If so, `verdict` is on the rejected policy."""
        return self._policy is None

    def act(
        self,
        observation: Any,
        *,
        history: Sequence[Any] | None = None,
        allowed: Iterable[Any] | None = None,
    ) -> Any:
        """The policy's action, in the log's own labels: a tuple, if it has several parts.

        `observation` is like one row of the log: an array, a dict, or a row of a frame. A number
        outside the log's range counts as the nearest logged value. An unseen category is an error.

        Args:
            history: The episode's earlier steps, oldest first. Each is a row that also holds its
                action, or a tuple (observation, action). Its length is the step of the episode.
                A policy that reads past steps or the step number refuses a call without it.
            allowed: The actions to choose among. Those logged in similar states are preferred.
        """
        offered = self._offered(allowed)
        chosen = int(self._choose(observation, history, list(offered), many=False)[0])
        return offered.get(chosen, self._actions[chosen])

    def act_many(
        self,
        table: Any,
        *,
        history: Sequence[Any] | None = None,
        allowed: Iterable[Any] | None = None,
    ) -> NDArray[Any]:
        """As `act`, for parallel episodes: `table` and each `history` step have a row for each."""
        offered = self._offered(allowed)
        actions = [offered.get(place, label) for place, label in enumerate(self._actions)]
        labels = _as_array(actions) if offered else self._labels
        return labels[self._choose(table, history, list(offered), many=True)]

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
        return _as_array(self._actions)

    @cached_property
    def _history_needed(self) -> str:
        """Why `act` needs `history`, or "" if it does not."""
        if lags := self._lags_among(self._read):
            return f"remembers {listed(list(lags), 5, repr)}"
        return "acts by the step of the episode" if self._judgement.reads_step else ""

    def _lags_among(self, numbers: Iterable[int]) -> dict[str, int]:
        inputs = self._inputs
        return {inputs.column(n).name: inputs.lag(n) for n in sorted(numbers) if inputs.lag(n)}

    def _offered(self, allowed: Iterable[Any] | None) -> dict[int, Any]:
        """Maps action indices to the `allowed` actions; continuous ones keep the user's values."""
        if allowed is None:
            return {}
        if isinstance(allowed, str | bytes) or not np.iterable(allowed):
            raise TypeError(f"allowed must be a list of actions, not {allowed!r}.")
        if not (given := list(allowed)):
            raise ValueError("allowed must hold at least one action.")
        amounts = bool(self._logger.amounts.edges)
        places = places_of_actions(given, self._actions, self._action_parts.names, amounts)
        if (places < 0).all():
            raise ValueError(f"The log has no action like {listed(given, 5, repr, 'or')}.")
        pairs = zip(places.tolist(), given, strict=True)
        return {at: action if amounts else self._actions[at] for at, action in pairs if at >= 0}

    def _choose(
        self, given: Any, history: Sequence[Any] | None, allowed: list[int], *, many: bool
    ) -> Codes:
        if history is None and self._history_needed:
            raise ValueError(
                f"The policy {self._history_needed}, so it needs `history`. Give history=[] at an "
                "episode's first step, and the earlier steps after that."
            )
        history = () if history is None else history
        time = steps_in(history)
        rows, values = read_inputs(self._inputs, self._read, given, history, many)
        return self._decide(values, np.full(rows, time, np.uint32), allowed)

    def _decide(
        self, values: dict[int, Numbers], times: Times, allowed: Sequence[int] = ()
    ) -> Codes:
        return self._decider.choose(self._inputs, self._graph.selected, values, times, allowed)


def _as_array(actions: Sequence[Any]) -> NDArray[Any]:
    if all(map(np.isscalar, actions)):
        return class_array(list(actions))
    return np.fromiter(actions, object, len(actions))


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
    max_lag: int | None = None,
    max_order: int | None = None,
) -> SelectedState:
    """Selects the ancestors of reward and termination in a log, plans a policy, and evaluates it.

    Takes the arguments of `Transitions`, or one `Transitions`.

    Args:
        discount: The planner's discount factor, used unless the episodes all have one length.
        max_lag: The largest lag at which past features and actions may join the state. None finds
            the lags that matter.
        max_order: The size of the largest interaction to look for, whatever it costs. None searches
            as far as a fixed work budget allows.
    """
    data = _encoded(observations, actions, rewards, next_observations, terminated, truncated)
    return selected(data, Search.of(seed, n_jobs, max_lag, max_order), discount)[0]


def selected(
    data: EncodedLog, search: Search, discount: float
) -> tuple[SelectedState, Callable[[], Overlap]]:
    """Runs `select_state`. Also returns a function giving the policy's and the logged actions."""
    discount = between("discount", discount, 0, 1)
    known = Findings.of(*searched(checked(data, search.seed, search.threads), search))
    decider, trial = plan(known, discount)
    sample = sample_policy(known, decider, trial.seen)
    account = PolicyAccount(LogAccount(known, trial), decider, discount)
    judgement, explanation, split_on = account.described(sample)
    overlap = partial(Overlap.of, known, trial.seen, split_on, sample.chosen, sample.steps)
    log = known.log
    described = log.data.schema, log.inputs.action, data.action_labels, known.found.graph
    return SelectedState(*described, *decider, judgement, explanation), overlap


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
