"""AutoFSEE: Feature Selection Explore and Exploit with no tuning. See cpp/fsee/auto_fsee/."""

from collections import defaultdict
from dataclasses import astuple, replace
from typing import Any, Self

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.actions import MAX_ACTIONS
from fsee._encode.codes import Codes
from fsee._encode.steps import Steps
from fsee._logs.transitions import Transitions
from fsee._phrases import listed
from fsee._report.evidence import Explanation
from fsee._report.graph import NamedGraph
from fsee._saved import saved_as
from fsee._settings import between
from fsee.agents._agent import Agent
from fsee.agents._earlier import Episode
from fsee.agents._pending import Act

# Model an action's components separately if joint actions exceed this times their summed arities.
_JOINT_ACTIONS_A_VALUE = 8

_MOST_NAMES = 12
_PLANNERS = {
    "exact": "It plans exactly, on every joint value of its features.",
    "graph": "It plans on a graph of the states that it can reach.",
    "fitted": "It plans with fitted values: the states or actions are too many to list.",
    "grid": "It plans on a grid over the real-valued state.",
    "smooth": "It plans with smooth values: the real-valued features are too many for a grid.",
}


@saved_as("AutoFSEE")
class AutoFSEE(Agent):
    """Learns which features matter from a scalar reward, and plans on those alone.

    From time to time it searches all its experience for the reward's terms and for the parents of
    each ancestor of the reward. It explores by being optimistic about the parts of the learned
    model that it has seldom seen. It learns to predict action masks, plans with the predicted
    masks, and obeys them where no mask is given.

    Args:
        select: Whether to drop features at all.
        discount: The planner's discount factor.
    """

    _takes_any_space = True
    _learner: _core.AutoFsee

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
        self._by_parts = by_parts
        parts = self._actions.parts.arities if by_parts else [self._actions.n]
        return _core.AgentLog(len(self._observations.names), parts)

    def _start(self) -> None:
        self._learner = _core.AutoFsee(self._log, self._select, self._discount, self._seed)
        self._episodes: dict[int, Episode] = defaultdict(Episode)
        self._follow(0)
        self._selection: NamedGraph | None = NamedGraph(self._observations.names)

    def action_values(self, observation: Any, *, mask: Any = None) -> NDArray[np.float64]:
        """Each action's value in the plan, with no exploration bonus.

        Values may share an offset, but their differences estimate those in discounted return. Joint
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
            earlier = self._episode.at(state)
            return np.array(self._learner.action_values(state, False, allowed, earlier))

    def warm_start(self, transitions: Transitions) -> Self:
        """Learns from logged steps as if it had taken them, and returns the agent.

        Features are matched by name, or by position if the log has no names.
        """
        if not isinstance(transitions, Transitions):
            raise TypeError(f"Give an fsee.Transitions, not a {type(transitions).__name__}.")
        chunks = transitions._encoded.chunks_in(self._observations, self._actions, self._by_parts)
        with self._lock:
            for chunk in chunks:
                self._log.append(*chunk)
            self._selection = None
            self._learner.search_deeply()
        return self

    def _learn(self) -> None:
        # Clear the cached selection first, in case Ctrl-C follows a search; restore it if none ran.
        selection, self._selection = self._selection, None
        if not self._learner.learn():
            self._selection = selection

    def _read_graph(self) -> NamedGraph:
        names = self._observations.names
        graph = NamedGraph.of(names, self._learner.graph)
        derived = {
            feature: f"action[-{lag}]" if lag else f"{names[pair[1]]} - {names[pair[0]]}"
            for feature, (pair, lag) in enumerate(self._learner.derived, len(names))
            if feature in graph.dynamics
        }
        return replace(graph, derived=derived)

    def _act(self, act: Act, explore: bool) -> Any:
        if self._by_parts:
            return self._actions.with_codes(self._learner.best_parts(act.state, explore, act.mask))
        earlier = self._episode.before(act.state, explore)
        values = self._learner.action_values(act.state, explore, act.mask, earlier)
        self._episode.acted(
            act.state, earlier, action := self._best_action(values, explore), explore
        )
        return self._actions.decode(action)

    def _follow(self, copy: int, afresh: bool = False) -> None:
        """Assigns later calls to the episode of sub-environment `copy` of a vector environment.

        With `afresh`, every sub-environment starts a new episode.
        """
        if afresh:
            self._episodes.clear()
        self._episode = self._episodes[copy]

    @property
    def _steps_taken(self) -> int:
        return super()._steps_taken + self._learner.forgotten

    def _action_codes(self, action: Any) -> list[int]:
        return self._actions.codes(action) if self._by_parts else super()._action_codes(action)

    def _logged(self, act: Act, action: list[int], following: Codes | None) -> None:
        step = self._log.steps - 1
        if len(act.mask):
            self._log.masks.set(step, act.mask)
        number = 0 if self._by_parts else action[0]  # factored actions are not lagged; 0 is a dummy
        self._log.set_earlier(step, self._episode.observed(act.state, number, following))

    def _findings(self) -> dict[str, Any]:
        logged = {"masks": self._log.masks.arrays(), "earlier": self._log.earlier_actions()}
        under_way = {"episode": astuple(self._episode), "pending": self._pending.saved()}
        return super()._findings() | logged | under_way

    def _resume(self, log: Steps, findings: dict[str, Any], checkpoint: Any) -> None:
        # The findings number the actions as the saved log does: jointly, or part by part.
        self._log = self._empty_log(by_parts=log.actions.ndim > 1)
        self._start()
        # Restore with the log as of the last structure search, when model noise was estimated.
        self._log.append(*log.take(slice(findings["searched_at"])))
        findings = dict(findings)
        self._log.masks.restore(*findings.pop("masks"))
        self._log.restore_earlier(findings.pop("earlier"))
        self._episode = self._episodes[0] = Episode(*findings.pop("episode"))
        self._pending.restore(*findings.pop("pending"))
        self._learner.restore(**findings, checkpoint=checkpoint)
        self._log.append(*log.take(slice(self._log.steps, None)))
        self._learner.catch_up()
        self._selection = None

    @property
    def _graph(self) -> NamedGraph:
        with self._lock:
            if self._selection is None:
                self._selection = self._read_graph()
            return self._selection

    @property
    def planner(self) -> str:
        """The planner in use: "exact", "graph", "fitted", "grid" or "smooth". See `explain`."""
        with self._lock:
            return self._learner.planner

    def _explain(self) -> Explanation:
        with self._lock:
            graph = self._graph
            forgotten = self._learner.forgotten
            searched_at = forgotten + self._learner.searched_at
            notes = [f"The structure was last searched at step {searched_at:,}."]
            if forgotten:
                notes.append(
                    f"The rules changed near step {forgotten:,}, so it forgot those before."
                )
            on_reals = self.planner in ("grid", "smooth")
            if not on_reals and (stuck := self._learner.dead_ends):
                names = listed(graph.named(stuck), _MOST_NAMES)
                notes.append(
                    f"It takes a dead end as the episode's end, and tells one by: {names}."
                )
            planned = {f for f in self._learner.features if f < len(graph.names)}
            if extra := sorted(planned - set(graph.selected)):
                names = listed(graph.named(extra), _MOST_NAMES)
                notes.append(f"Without keeping them, it also explores: {names}.")
            if on_reals and (left := sorted(set(graph.selected) - planned)):
                notes.append(f"The plan has no room for: {listed(graph.named(left), _MOST_NAMES)}.")
            notes.append(_PLANNERS[self._learner.planner])
            doubts = []
            if binned := sorted(set(self._learner.binned) & set(graph.selected)):
                names = listed(graph.named(binned), _MOST_NAMES)
                doubts.append(f"It cuts {names} into bins, so the plan may miss finer effects.")
            return graph.explain(None, "selection is off", notes, doubts)
