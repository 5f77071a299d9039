"""`select_state` and its result."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fsee import _core
from fsee._encode.schema import Schema
from fsee._encode.steps import Steps
from fsee._logs.encoded import EncodedLog
from fsee._logs.held_out import held_out_fit
from fsee._logs.policy import Policy
from fsee._logs.transitions import Transitions
from fsee._logs.vectors import read_state
from fsee._report.evidence import Explanation
from fsee._report.graph import NamedGraph
from fsee._report.logs import explain
from fsee._saved import saved_as
from fsee._selection import Selection
from fsee._settings import between, threads, whole

_BASE_WORK, _WORK_A_CELL = 4e9, 20
"""The processor cycles, roughly, that a search may spend on sweeps."""
_TRAINING_SHARE = 0.8
_FEWEST_TO_SPLIT = 50


@saved_as("SelectedState")
@dataclass(frozen=True, eq=False, repr=False)
class SelectedState(Selection):
    """The features that a log shows to be necessary, and a policy planned on them."""

    _schema: Schema
    _actions: tuple[Any, ...]
    _network: _core.Network
    _policy: Policy
    _explanation: Explanation

    def __post_init__(self) -> None:
        arities = [self._schema.arities[feature] for feature in self._graph.selected]
        if (arities, len(self._actions)) != (self._policy.arities, self._policy.actions):
            raise ValueError("The policy is for other features or actions.")

    @cached_property
    def _graph(self) -> NamedGraph:
        return NamedGraph.of(self._schema.names, self._network.graph())

    def act(self, observation: Any) -> Any:
        """The best action by the model, in the log's own labels, avoiding what it seldom tried.

        `observation` is like one row of the log: an array, a dict, or a row of a frame. An ordered
        value that the log lacks counts as the nearest it has. An unseen category is an error.
        An action that was logged in several columns is a tuple of their values.
        """
        cells = read_state(observation, self._schema, self.selected_features)
        columns = (self._schema.columns[feature] for feature in self._graph.selected)
        state = [column.encode_nearest(cell) for column, cell in zip(columns, cells, strict=True)]
        return self._actions[self._policy.choose(state)]

    def explain(self) -> Explanation:
        """Each feature's evidence, the reward's terms, held-out fit, and where data is thin."""
        return self._explanation

    def to_dot(self) -> str:
        """The network of the necessary features, in Graphviz's DOT language."""
        return self._graph.to_dot()

    def __repr__(self) -> str:
        return f"<SelectedState: {self.selected_features} of {len(self.feature_names):,} features>"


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
) -> SelectedState:
    """Finds the features that the reward and termination lead back to, and plans on them.

    Takes the arguments of `Transitions`, or one `Transitions`.
    """
    seed, workers = whole("seed", seed, 0, 2**63 - 1), threads(n_jobs)
    discount = between("discount", discount, 0, 1)
    data = _encoded(observations, actions, rewards, next_observations, terminated, truncated)
    steps, arities, choices = len(data.rows), data.schema.arities, len(data.action_labels)
    work = _BASE_WORK + _WORK_A_CELL * steps * len(arities)
    log = _core.Log(arities, choices)
    log.reserve(steps)

    network, fit = _core.Network(), None
    if steps >= _FEWEST_TO_SPLIT:
        _extend(log, data, int(_TRAINING_SHARE * steps))
        network = _core.search_log(log, network, work / 4, seed, workers)
        fit = held_out_fit(data, log, network, seed, workers)
    _extend(log, data, steps)
    network = _core.search_log(log, network, work, seed, workers)

    log, narrow = _core.narrowed(log, network)  # frees the whole log before planning
    kept = [arities[feature] for feature in sorted(network.dynamics)]
    policy = Policy(Steps(*log.arrays()), narrow, kept, choices, discount, seed)
    explanation = explain(data, network, policy, fit, seed)
    return SelectedState(data.schema, data.action_labels, network, policy, explanation)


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


def _extend(log: _core.Log, data: EncodedLog, stop: int) -> None:
    for chunk in data.chunks(log.steps, stop):
        log.append(*chunk)
