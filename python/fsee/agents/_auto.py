"""AutoFSEE: FS-EE's ideas, with no constants to set. cpp/fsee/auto_fsee/ holds the algorithm."""

from typing import Any, Self

from gymnasium import Space

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.steps import Steps
from fsee._logs.transitions import Transitions
from fsee._report.evidence import Explanation
from fsee._report.graph import NamedGraph
from fsee._saved import saved_as
from fsee._settings import between
from fsee.agents._agent import Agent


@saved_as("AutoFSEE")
class AutoFSEE(Agent):
    """Learns which features matter from a scalar reward, and plans on those alone.

    From time to time it searches all its experience for the reward's terms and for the parents of
    each feature that they lead back to. It explores by being optimistic about every part of that
    model that it has seldom seen.

    Args:
        select: Whether to drop features at all.
        discount: Of the planner.
    """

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
        arity, name = max(zip(self._observations.arities, self._observations.names, strict=True))
        if arity * self._actions.n > _core.MAX_ACTION_VALUE_PAIRS:
            raise ValueError(
                f"{self._actions.n:,} actions times the {arity:,} values of {name!r} is past the "
                f"limit of {_core.MAX_ACTION_VALUE_PAIRS:,}."
            )
        self._select = bool(select)
        self._discount = between("discount", discount, 0, 1)
        self._learner = _core.AutoFsee(self._log, self._select, self._discount, self._seed)
        self._selection = NamedGraph(self._observations.names)

    def warm_start(self, transitions: Transitions) -> Self:
        """Learns from logged steps as if it had taken them, and returns the agent.

        Features are matched by name, or by place if the log has no names.
        """
        if not isinstance(transitions, Transitions):
            raise TypeError(f"Give an fsee.Transitions, not a {type(transitions).__name__}.")
        chunks = transitions._encoded.chunks_in(self._observations, self._actions)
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

    def _choose(self, state: Codes, explore: bool) -> int:
        return self._best_action(self._learner.action_values(state, explore), explore)

    def _resume(self, log: Steps, findings: dict[str, Any], checkpoint: Any) -> None:
        # The noise of the model is judged at each search, so the core must see the log as it was.
        self._log.append(*log.take(slice(findings["searched_at"])))
        self._learner.restore(**findings, checkpoint=checkpoint)
        self._log.append(*log.take(slice(self._log.steps, None)))
        self._learner.catch_up()
        self._read_graph()

    @property
    def _graph(self) -> NamedGraph:
        return self._selection

    @property
    def planner(self) -> str:
        """ "exact", or "sampling" while the features' joint space is too large to solve."""
        with self._lock:
            return "exact" if self._learner.exact else "sampling"

    def explain(self) -> Explanation:
        """For each feature, whether it is kept or dropped, and the evidence."""
        with self._lock:
            graph = self._selection
            notes = [f"The structure was last searched at step {self._learner.searched_at:,}."]
            if extra := sorted(set(self._learner.features) - set(graph.selected)):
                names = ", ".join(graph.named(extra))
                notes.append(f"While rewards are rare it also explores: {names}.")
            if self.planner == "sampling":
                notes.append(
                    "It uses the sampling planner: the kept features have too many joint values "
                    "to solve exactly."
                )
            return graph.explain(None, "selection is off", notes)
