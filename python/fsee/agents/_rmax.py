"""R-max over meteorologists: the machinery under FS-EE and the model-based baselines."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray

from fsee import _core
from fsee._data.codes import Codes
from fsee._data.steps import Steps
from fsee._network import Network
from fsee._settings import between, whole
from fsee.agents._agent import Agent

TABLE_BUDGET = 2**28
"""The bytes allowed to the tables of one K, to its targets, and to one plan."""


@dataclass(frozen=True)
class Plan:
    """Action values by the joint value of `features`; none if planning was refused."""

    goal: tuple[int, ...]
    step: int
    features: tuple[int, ...]
    q: NDArray[np.float64]


@dataclass(frozen=True)
class Progress:
    """What replaying the log does not bring back, since it depends on when the agent acted."""

    plans: dict[bool, Plan]
    refusal: str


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
        self._forecasts: list[_core.DbnLearner] = []  # the current one first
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
        if sum(forecast.catch_up() for forecast in self._forecasts):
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

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {
            "m": self._m,
            "epsilon": self._epsilon,
            "r_max": self._r_max,
            "discount": self._discount,
        }

    def _progress(self) -> Progress:
        return Progress(dict(self._plans), self._refusal)

    def _resume(self, log: Steps, progress: Progress) -> None:
        arities = dict(enumerate(self._observations.arities))
        for plan in progress.plans.values():
            shape = self._actions.n, math.prod(arities.get(f, 0) for f in plan.features)
            if plan.q.shape not in (shape, (0, 0)) or not np.isfinite(plan.q).all():
                raise ValueError("A plan does not fit the agent.")
        log.append_to(self._log)
        self._replay()
        self._plans, self._refusal = progress.plans, progress.refusal

    def _forecast(self, candidates: int | list[list[int]]) -> _core.DbnLearner:
        """Tables for all parent sets of one size, or for the sets given, filled from the log."""
        settings = _core.DbnSettings(self._m, self._epsilon, self._r_max, TABLE_BUDGET)
        self._changed_at = self._log.steps
        return _core.DbnLearner(self._log, candidates, settings)

    def _forecast_for(self, features: list[int]) -> _core.DbnLearner:
        """The newest forecast with candidates among `features`, which may be fewer than K."""
        return self._forecasts[-min(len(self._forecasts), max(len(features), 1))]

    def _choose(self, state: Codes, explore: bool) -> int:
        if self._steps is None:
            self._replay()
        plan = self._current_plan(explore) if self._forecasts else None
        if plan is None or plan.q.size == 0:
            return self._any_action() if explore else 0
        cell = 0
        for feature in plan.features:
            cell = cell * self._observations.arities[feature] + int(state[feature])
        return self._best_action(plan.q[:, cell].tolist(), explore)

    def _current_plan(self, explore: bool) -> Plan:
        target = self._target if explore else None
        goal = (len(self._forecasts), target.number if target else -1, *self._features)
        plan, now = self._plans.get(explore), self._log.steps
        if plan is not None and plan.goal == goal:
            # A large plan waits a little after a change. Known cells go on being refined.
            wait = plan.q.shape[1] // 32 if plan.q.size else now // 20
            due = plan.step + (wait if self._changed_at > plan.step else wait + now // 20)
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
            solved = _core.plan_optimistically(
                self._forecasts, self._features, target, settings, warm
            )
            plan, self._refusal = Plan(goal, now, tuple(solved.features), solved.q), ""
        except _core.OverBudgetError as refusal:
            plan, self._refusal = Plan(goal, now, (), np.empty((0, 0))), str(refusal)
        self._plans[explore] = plan
        return plan

    def _warnings(self) -> list[str]:
        return [f"Acting at random, since {self._refusal}."] if self._refusal else []

    def _learned_network(self, within: list[int], also: list[int]) -> Network:
        """The parents that the current forecast's data show, followed back from the reward."""
        if not self._forecasts:
            return self._everything
        graph = self._forecast_for(within).graph(within, also, self._alpha)
        return Network.of_graph(self._observations.names, graph)


def for_steps(count: float = math.inf) -> Iterator[None]:
    """Lets the current plan run."""
    while (count := count - 1) >= 0:
        yield
