"""AutoFSEE: Feature Selection Explore and Exploit with no tuning. See cpp/fsee/auto_fsee/."""

from typing import Any, Self, cast

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.actions import MAX_ACTIONS, Actions
from fsee._encode.codes import Codes
from fsee._encode.masks import Mask
from fsee._encode.steps import Steps
from fsee._logs.transitions import Transitions
from fsee._phrases import listed
from fsee._report.evidence import Explanation
from fsee._report.graph import NamedGraph
from fsee._saved import saved_as
from fsee._settings import between
from fsee.agents._agent import Agent

MAX_FEATURES_WITH_REALS = 1024

# Action parts are modelled separately if joint actions outnumber this times their summed arities.
_JOINT_ACTIONS_A_VALUE = 8

_MOST_NAMES = 12
_PLANNERS = {
    "exact": "It plans exactly, on every joint value of its features.",
    "graph": "It plans on a graph of the states that it can reach.",
    "fitted": "It plans with fitted values: the states or actions are too many to list.",
    "grid": "It plans on a grid over the real-valued state.",
}


def refusal_of_reals(features: int, actions: Actions) -> str | None:
    """Why spaces of this size are too large for AutoFSEE on unbinned real values, or None."""
    if actions.n > _core.MAX_ACTIONS_ON_REALS:
        return f"more than {_core.MAX_ACTIONS_ON_REALS} actions"
    if features > MAX_FEATURES_WITH_REALS:
        return f"more than {MAX_FEATURES_WITH_REALS:,} features"
    return None


@saved_as("AutoFSEE")
class AutoFSEE(Agent):
    """Learns which features matter from a scalar reward, and plans on those alone.

    From time to time it searches all its experience for the reward's terms and for the parents of
    each ancestor of the reward. It explores by being optimistic about every part of that
    model that it has seldom seen. It learns to predict action masks, plans with that prediction,
    and obeys it where no mask is given.

    Args:
        select: Whether to drop features at all.
        discount: The planner's discount factor.
    """

    _takes_any_space = True
    _learner: _core.AutoFsee | _core.ContinuousAgent

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        *,
        select: bool = True,
        discount: float = 0.98,
        seed: int = 0,
    ) -> None:
        super().__init__(observation_space, action_space, seed=seed)
        self._select = bool(select)
        self._discount = between("discount", discount, 0, 1)
        self._start()

    def _new_log(self) -> Any:
        most = min(MAX_ACTIONS, _JOINT_ACTIONS_A_VALUE * sum(self._actions.parts.arities))
        return self._empty_log(by_parts=self._actions.n > most)

    def _empty_log(self, by_parts: bool) -> Any:
        observations, actions = self._observations, self._actions
        if len(observations.reals):
            if cause := refusal_of_reals(len(observations.names), actions):
                raise TypeError(
                    f"Feature {observations.names[observations.reals[0]]!r} is real-valued, and "
                    f"there are {cause}; wrap the environment in fsee.envs.BinObservation."
                )
            return _core.RealLog(len(observations.names), actions.n)
        if by_parts:
            return _core.Log.with_parts(observations.arities, actions.parts.arities)
        arity, name = max(zip(observations.arities, observations.names, strict=True))
        if arity * actions.n > _core.MAX_ACTION_VALUE_PAIRS:
            raise ValueError(
                f"{actions.n:,} actions times the {arity:,} values of {name!r} is past the "
                f"limit of {_core.MAX_ACTION_VALUE_PAIRS:,}."
            )
        return _core.Log(observations.arities, Actions.of(actions).n)

    def _start(self) -> None:
        self._on_reals = isinstance(self._log, _core.RealLog)
        self._by_parts = not self._on_reals and self._log.has_parts
        kind = _core.ContinuousAgent if self._on_reals else _core.AutoFsee
        self._learner = kind(self._log, self._select, self._discount, self._seed)
        self._selection = NamedGraph(self._observations.names)

    def action_values(self, observation: Any, *, mask: Any = None) -> NDArray[np.float64]:
        """Each action's value in the plan, with no exploration bonus.

        A difference estimates one in discounted return, but the values may share an offset. Joint
        actions are listed with the last part varying fastest. An action that `mask`, or else the
        predicted mask, forbids has the value -inf.
        """
        if self._by_parts:
            raise ValueError(
                f"The agent plans its {self._actions.n:,} joint actions part by part, so it has "
                "no list of their values. act(observation, explore=False) gives the best."
            )
        state = self._observations.encode_member(observation)
        allowed = self._allowed(observation, mask)
        with self._lock:
            return np.array(self._learner.action_values(state, False, allowed))

    def warm_start(self, transitions: Transitions) -> Self:
        """Learns from logged steps as if it had taken them, and returns the agent.

        Features are matched by name, or by position if the log has no names.
        """
        if not isinstance(transitions, Transitions):
            raise TypeError(f"Give an fsee.Transitions, not a {type(transitions).__name__}.")
        if self._on_reals:
            raise ValueError("An agent on real values cannot start from a log; bin them in both.")
        chunks = transitions._encoded.chunks_in(self._observations, self._actions, self._by_parts)
        with self._lock:
            for chunk in chunks:
                self._log.append(*chunk)
            self._learner.search_deeply()
            self._read_graph()
        return self

    def _learn(self) -> None:
        if self._learner.learn():
            self._read_graph()

    def _read_graph(self) -> None:
        self._selection = NamedGraph.of(self._observations.names, self._learner.graph)

    def _act(self, state: Codes, explore: bool, mask: Mask) -> Any:
        if not self._by_parts:
            return super()._act(state, explore, mask)
        codes = cast(_core.AutoFsee, self._learner).best_parts(state, explore, mask)
        return self._actions.with_codes(codes)

    def _choose(self, state: NDArray[Any], explore: bool, mask: Mask) -> int:
        return self._best_action(self._learner.action_values(state, explore, mask), explore)

    def _action_codes(self, action: Any) -> list[int]:
        return self._actions.codes(action) if self._by_parts else super()._action_codes(action)

    def _logged(self, mask: Mask) -> None:
        if len(mask):
            self._log.masks.set(self._log.steps - 1, mask)

    def _findings(self) -> dict[str, Any]:
        return super()._findings() | {"masks": self._log.masks.arrays()}

    def _resume(self, log: Steps, findings: dict[str, Any], checkpoint: Any) -> None:
        # The findings number the actions as the saved log does: jointly, or part by part.
        self._log = self._empty_log(by_parts=log.actions.ndim > 1)
        self._start()
        # Restore on the steps up to the last structure search, where model noise was estimated.
        self._log.append(*log.take(slice(findings["searched_at"])))
        findings = dict(findings)
        self._log.masks.restore(*findings.pop("masks"))
        if not self._on_reals:
            cast(_core.AutoFsee, self._learner).restore(**findings, checkpoint=checkpoint)
        elif self._log.steps:
            self._learner.search_deeply()
        self._log.append(*log.take(slice(self._log.steps, None)))
        if not self._on_reals:
            cast(_core.AutoFsee, self._learner).catch_up()
        self._read_graph()

    @property
    def _graph(self) -> NamedGraph:
        return self._selection

    @property
    def planner(self) -> str:
        """The planner in use: "exact", "graph", "fitted" or "grid". `explain` says more."""
        with self._lock:
            return self._learner.planner

    def _explain(self) -> Explanation:
        with self._lock:
            graph = self._selection
            notes = [f"The structure was last searched at step {self._learner.searched_at:,}."]
            planned = {f for f in self._learner.features if f < len(graph.names)}
            if extra := sorted(planned - set(graph.selected)):
                names = listed(graph.named(extra), _MOST_NAMES)
                notes.append(f"Without keeping them, it also explores: {names}.")
            if left := sorted(set(graph.selected) - planned):
                notes.append(f"The grid has no room for: {listed(graph.named(left), _MOST_NAMES)}.")
            notes.append(_PLANNERS[self._learner.planner])
            return graph.explain(None, "selection is off", notes, self._doubts())

    def _doubts(self) -> list[str]:
        if not self._on_reals or not self._learner.searched_at:
            return []
        reals = self._log.arrays()[0][:, self._observations.reals]
        if np.array_equal(reals, reals.round()):
            return [
                "The real-valued features have held only whole numbers. If they are discrete, the "
                "agent will do far better with an integer space, or with them binned."
            ]
        coarse = "The grid is coarse for this many features and actions, so the plan may be poor."
        return [coarse] if cast(_core.ContinuousAgent, self._learner).is_coarse else []
