"""AutoFSEE: FS-EE's ideas, with none of its constants."""

from dataclasses import dataclass
from typing import Any, Self

from gymnasium import Space

from fsee import _core
from fsee._data.codes import Codes
from fsee._data.steps import Steps
from fsee._evidence import Explanation
from fsee._network import Network
from fsee._offline.replay import replay
from fsee._offline.transitions import Transitions
from fsee._settings import between
from fsee.agents._agent import Agent

MAX_PAIRS = _core.MAX_ACTION_VALUE_PAIRS


@dataclass(frozen=True)
class Progress:
    """The last search and the plans, with the steps at which they were made."""

    network: _core.Network
    features: list[int]
    searched_at: int
    checkpoint: dict[str, Any]


class AutoFSEE(Agent):
    """Learns which features matter from a scalar reward, and plans on those alone.

    From time to time it searches all its experience for the reward's terms and for the parents of
    each feature that they lead back to. It explores by being optimistic about every part of that
    model that it has seldom seen.

    Args:
        select: Whether to drop features at all.
        discount: Of the planner.
    """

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
        if arity * self._actions.n > MAX_PAIRS:
            raise ValueError(
                f"{self._actions.n:,} actions times the {arity:,} values of {name!r} is past the "
                f"limit of {MAX_PAIRS:,}."
            )
        self._selects = bool(select)
        self._discount = between("discount", discount, 0, 1)
        self._selection = Network(self._observations.names)
        self._core = _core.AutoFsee(self._log, self._selects, self._discount, self._seed)

    def warm_start(self, transitions: Transitions) -> Self:
        """Learns from logged steps as if it had taken them, and returns the agent.

        Features are matched by name, or by place if the log has no names.
        """
        chunks = replay(transitions, self._observations, self._actions)
        with self._lock:
            for chunk in chunks:
                self._log.append(*vars(chunk).values())
            self._core.search_deeply()
            self._adopt()
        return self

    def _learn(
        self, state: Codes, action: int, rewards: list[float], next_state: Codes, terminated: bool
    ) -> None:
        if self._core.learn():
            self._adopt()

    def _adopt(self) -> None:
        self._selection = Network.of_graph(self._observations.names, self._core.graph)

    def _choose(self, state: Codes, explore: bool) -> int:
        if values := self._core.action_values(state, explore):
            return self._best_action(values, explore)
        return self._any_action() if explore else 0

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"select": self._selects, "discount": self._discount}

    def _progress(self) -> Progress:
        core = self._core
        return Progress(core.network, core.features, core.searched_at, core.checkpoint())

    def _resume(self, log: Steps, progress: Progress) -> None:
        log.append_to(self._log, progress.searched_at)
        self._core.restore(*vars(progress).values())
        log.append_to(self._log)
        self._core.catch_up()
        self._adopt()

    @property
    def _network(self) -> Network:
        return self._selection

    @property
    def planner(self) -> str:
        """ "exact", or "sampling" while the features' joint space is too large to solve."""
        return "exact" if self._core.exact else "sampling"

    def explain(self) -> Explanation:
        """For each feature, whether it is kept or dropped, and the evidence."""
        with self._lock:
            network = self._selection
            notes = [f"The structure was last searched at step {self._core.searched_at:,}."]
            if extra := sorted(set(self._core.features) - set(network.selected)):
                names = ", ".join(network.named(extra))
                notes.append(f"While rewards are rare it also explores: {names}.")
            if self.planner == "sampling":
                notes.append(
                    "It uses the sampling planner: the kept features have too many joint values "
                    "to solve exactly."
                )
            return network.explain(None, "selection is off", notes)
