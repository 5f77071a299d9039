"""R-max over meteorologists: the machinery under FS-EE and the model-based baselines."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes
from fsee._encode.steps import Steps
from fsee._report.graph import NamedGraph
from fsee._settings import between, whole
from fsee.agents._agent import Agent

TABLE_BUDGET = 2**28
"""The bytes allowed to the tables of one K, to its targets, and to one plan."""
_STATES_A_STEP = 32
"""A plan is kept for one step for each this many states: more plans sooner, at more cost a step."""
_REFRESH = 20
"""With nothing newly known, a plan is kept until the log has grown by one part in this many."""


class Plan(NamedTuple):
    """Action values by the joint value of `features`; none if planning was refused."""

    goal: tuple[int, ...]
    step: int
    features: tuple[int, ...]
    q: NDArray[np.float64]


class RMaxAgent(Agent):
    """Acts on an optimistic plan, while `_algorithm` decides what is learned and planned for.

    `_algorithm` is a generator that yields once for each step, so it reads like the papers'
    pseudocode. Its state follows from the log alone, and is restored by replaying the log.
    """

    _trusts_refuted = True

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        *,
        m: int = 20,
        epsilon: float = 0.1,
        r_max: float = 1.0,
        discount: float = 0.95,
        seed: int = 0,
    ) -> None:
        super().__init__(observation_space, action_space, seed=seed)
        self._m = whole("m", m)
        self._epsilon = between("epsilon", epsilon, 0)
        self._r_max = between("r_max", r_max, 0)
        self._discount = between("discount", discount, 0, 1)
        self._alpha = 0.01
        self._plans: dict[bool, Plan] = {}
        self._refusal = ""
        self._begin()

    @abstractmethod
    def _algorithm(self) -> Iterator[None]:
        """Starts once the first step is in the log."""

    def _begin(self) -> None:
        self._dbns: list[_core.DbnLearner] = []  # the current one first
        self._features = self._everything.selected  # those to plan on
        self._target: _core.ExplorationTarget | None = None
        self._changed_at = 0
        self._lowest_reward = 0.0
        self._steps: Iterator[None] | None = self._algorithm()

    def _learn(
        self, state: Codes, action: int, rewards: list[float], next_state: Codes, terminated: bool
    ) -> None:
        if self._steps is None:
            self._replay()
            return
        steps, self._steps = self._steps, None  # an interrupted generator cannot go on
        self._lowest_reward = min(self._lowest_reward, *rewards)
        if sum(dbn.catch_up() for dbn in self._dbns):
            self._changed_at = self._log.steps
        next(steps, None)
        self._steps = steps

    def _replay(self) -> None:
        whole_log = self._log
        try:
            self._log = self._new_log()
            self._begin()
            for state, action, rewards, next_state, ended in zip(*whole_log.arrays(), strict=True):
                self._log.append_step(state, action, rewards, next_state, ended)
                self._learn(state, action, rewards.tolist(), next_state, ended)
        except BaseException:
            self._log, self._steps = whole_log, None
            raise

    def _findings(self) -> dict[str, Any]:
        return {"refusal": self._refusal}

    def _checkpoint(self) -> dict[str, Any]:
        return {"plans": {explore: tuple(plan) for explore, plan in self._plans.items()}}

    def _resume(self, log: Steps, findings: dict[str, Any], checkpoint: Any) -> None:
        arities = dict(enumerate(self._observations.arities))
        saved = checkpoint["plans"] if checkpoint else {}
        plans = {explore: Plan(*plan) for explore, plan in saved.items()}
        for plan in plans.values():
            shape = self._actions.n, math.prod(arities.get(f, 0) for f in plan.features)
            if plan.q.shape not in (shape, (0, 0)) or not np.isfinite(plan.q).all():
                raise ValueError("A plan does not fit the agent.")
        self._log.append(*log)
        self._replay()
        self._plans, self._refusal = plans, str(findings["refusal"])

    def _new_dbn(self, candidates: int | list[list[int]]) -> _core.DbnLearner:
        """Tables for all parent sets of one size, or for the sets given, filled from the log."""
        settings = _core.DbnSettings(self._m, self._epsilon, self._r_max, TABLE_BUDGET)
        self._changed_at = self._log.steps
        return _core.DbnLearner(self._log, candidates, settings)

    def _dbn_for(self, features: list[int]) -> _core.DbnLearner:
        """The newest DBN with candidates among `features`, which may be fewer than K."""
        return self._dbns[-min(len(self._dbns), max(len(features), 1))]

    def _choose(self, state: Codes, explore: bool) -> int:
        if self._steps is None:
            self._replay()
        plan = self._current_plan(explore) if self._dbns else None
        if plan is None or plan.q.size == 0:
            return self._any_action() if explore else 0
        cell = 0
        for feature in plan.features:
            cell = cell * self._observations.arities[feature] + int(state[feature])
        return self._best_action(plan.q[:, cell].tolist(), explore)

    def _current_plan(self, explore: bool) -> Plan:
        target = self._target if explore else None
        goal = (len(self._dbns), target.number if target else -1, *self._features)
        plan, now = self._plans.get(explore), self._log.steps
        if plan is not None and plan.goal == goal:
            # A large plan waits a little after a change. Known cells go on being refined.
            refresh = now // _REFRESH
            wait = plan.q.shape[1] // _STATES_A_STEP if plan.q.size else refresh
            due = plan.step + (wait if self._changed_at > plan.step else wait + refresh)
            if now <= due:
                return plan
        settings = _core.RMaxSettings(
            self._r_max,
            self._r_max if explore else self._lowest_reward,
            self._discount,
            self._trusts_refuted,
            not explore,
            TABLE_BUDGET,
        )
        warm = plan.q.max(axis=0) if plan and plan.q.size and plan.goal == goal else np.empty(0)
        try:
            solved = _core.plan_optimistically(self._dbns, self._features, target, settings, warm)
            plan, self._refusal = Plan(goal, now, tuple(solved.features), solved.q), ""
        except _core.OverBudgetError as refusal:
            plan, self._refusal = Plan(goal, now, (), np.empty((0, 0))), str(refusal)
        self._plans[explore] = plan
        return plan

    def _warnings(self) -> list[str]:
        return [f"Acting at random, since {self._refusal}."] if self._refusal else []

    def _learned_graph(self, within: list[int], also: list[int]) -> NamedGraph:
        """The parents that the current DBN's data show, followed back from the reward."""
        if not self._dbns:
            return self._everything
        graph = self._dbn_for(within).graph(within, also, self._alpha)
        return NamedGraph.of(self._observations.names, graph)


def for_steps(count: float = math.inf) -> Iterator[None]:
    """Lets the current plan run."""
    while (count := count - 1) >= 0:
        yield
