"""R-max with k-Meteorologists structure learning: the base of FS-EE and the R-max baselines."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

from gymnasium import Space

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.masks import Mask
from fsee._encode.steps import Steps
from fsee._report.graph import NamedGraph
from fsee._settings import between, whole
from fsee.agents._agent import Agent


class RMaxAgent(Agent):
    """Acts on an optimistic plan, while `_algorithm` decides what is learned and planned for.

    `_algorithm` is a generator that yields once for each step, so it reads like published
    pseudocode. Its state depends only on the log of steps, and is restored by replaying the log.
    """

    _trusts_refuted = True

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        m: int,
        epsilon: float,
        r_max: float,
        discount: float,
        seed: int,
        alpha: float = 0.01,
    ) -> None:
        super().__init__(observation_space, action_space, seed=seed)
        self._m = whole("m", m)
        self._epsilon = between("epsilon", epsilon, 0)
        self._r_max = between("r_max", r_max, 0)
        self._discount = between("discount", discount, 0, 1)
        self._alpha = between("alpha", alpha, 0, 1)
        self._begin()

    @abstractmethod
    def _algorithm(self) -> Iterator[None]:
        """The agent's control flow. Yields once per step, and first runs after the first step."""

    def _begin(self) -> None:
        settings = self._m, self._epsilon, self._r_max, self._discount, self._alpha
        self._learner: _core.RMaxLearner = _core.RMaxLearner(self._log, *settings)
        self._features = self._everything.selected  # the features to plan on
        self._target: _core.ExplorationTarget | None = None
        self._steps: Iterator[None] | None = self._algorithm()

    def _learn(self) -> None:
        if self._steps is None:
            self._replay()
            return
        steps, self._steps = self._steps, None  # stays None if interrupted, to force a replay
        self._learner.catch_up()
        next(steps, None)
        self._learner.aim(self._features, self._target)
        self._steps = steps

    def _replay(self) -> None:
        whole_log, last = self._log, self._learner
        try:
            self._log = self._new_log()
            self._begin()
            for state, action, *results in zip(*whole_log.arrays(), strict=True):
                self._log.append_step(state, [action], *results)
                self._learn()
        except BaseException:
            self._log, self._steps = whole_log, None
            raise
        finally:  # a replay cannot rebuild the cached plans
            self._learner.restore(last.refusal, last.checkpoint())

    def _resume(self, log: Steps, findings: dict[str, Any], checkpoint: Any) -> None:
        self._learner.restore(**findings, checkpoint=checkpoint)
        self._log.append(*log)
        self._replay()

    def _choose(self, state: Codes, explore: bool, mask: Mask) -> int:
        if self._steps is None:
            self._replay()
        values = self._learner.action_values(state, explore, self._trusts_refuted)
        return self._best_action(values, explore, mask)

    def _warnings(self) -> list[str]:
        if refusal := self._learner.refusal:
            return [f"Acting at random, since {refusal}."]
        if (read := self._learner.partial_plan()) is None:
            return []
        names = ", ".join(self._everything.named(read))
        return [f"The reward depends on more features than a plan can hold. It reads {names}."]

    def _learned_graph(self, within: list[int], also: list[int]) -> NamedGraph:
        """The learned graph of the ancestors of reward, termination and `also`, among `within`."""
        if not self._learner.dbns:
            return self._everything
        graph = self._learner.graph(within, also)
        return NamedGraph.of(self._observations.names, graph)
