"""The base class of agents: it checks and logs each step, breaks ties, and saves the agent."""

import inspect
import math
import threading
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

import numpy as np
from gymnasium import Space
from numpy.typing import ArrayLike

from fsee import _core
from fsee._encode.actions import Actions
from fsee._encode.codes import Codes
from fsee._encode.masks import NO_MASK, Mask, MaskError, mask_in, read_mask
from fsee._encode.schema import Schema
from fsee._encode.steps import Steps
from fsee._report.evidence import Explanation
from fsee._report.graph import NamedGraph
from fsee._selection import Selection
from fsee._settings import whole
from fsee.agents._pending import Act, PendingActs

_SALT = 0xF5EE


class Agent(Selection):
    """Chooses actions with `act`, and learns from their results with `observe`.

    Input is checked before anything changes, so an error leaves the agent as it was.
    """

    _expected_factors: int | None = None
    _by_parts = False  # whether action components are modelled separately, not as joint actions
    _learner: _core.AutoFsee | _core.RMaxLearner | None = None
    _takes_any_space = False  # whether real-valued spaces and over MAX_ACTIONS actions are allowed

    def __init__(
        self, observation_space: Space[Any], action_space: Space[Any], *, seed: int = 0
    ) -> None:
        self._observations = Schema.of_space(observation_space, reals=self._takes_any_space)
        on_reals = len(self._observations.reals) > 0
        self._actions = Actions.of(action_space, self._takes_any_space, on_reals)
        self._pending = PendingActs(self._observations)
        self._seed = whole("seed", seed, 0, 2**63 - 1)
        # Without _SALT, the agent would draw the same numbers as an environment with the same seed.
        self._rng = np.random.default_rng([self._seed, _SALT])
        self._lock = threading.RLock()
        self._log = self._new_log()
        names = self._observations.names
        self._everything = NamedGraph.without_links(names, range(len(names)))

    def act(self, observation: Any, explore: bool = True, *, mask: Any = None) -> Any:
        """The action to take. With `explore=False`, the best one by what is known so far.

        `mask` says which actions are allowed, in the form that the action space's `sample` takes.
        By default it is the observation's "action_mask", if that is a valid mask.
        """
        state = self._observations.encode_member(observation)
        allowed = self._allowed(observation, mask)
        with self._lock:
            self._pending.add(act := Act(observation, state, allowed), explore)
            return self._act(act, explore)

    def observe(
        self,
        observation: Any,
        action: Any,
        reward: ArrayLike,
        next_observation: Any,
        terminated: bool = False,
        truncated: bool = False,
    ) -> None:
        """Learns from one step. `reward` is a number, or a vector of additive reward factors.

        A terminated step has no future. A truncated one is an ordinary step.
        """
        with self._lock:
            act = self._pending.find(observation)
            next_state = self._observations.encode_member(next_observation)
            codes, factors = self._action_codes(action), _reward_factors(reward)
            for name, flag in (("terminated", terminated), ("truncated", truncated)):
                if type(flag) is not bool and (np.ndim(flag) or flag not in (False, True)):
                    raise TypeError(f"{name} must be True or False, not {flag!r}.")
            expected = self._expected_factors or self._log.reward_factors or len(factors)
            if len(factors) != expected:
                raise ValueError(f"The reward must have {expected} factors, not {len(factors)}.")
            self._pending.remove(act)
            self._log.append_step(act.state, codes, factors, next_state, int(terminated))
            self._logged(act, codes, None if terminated or truncated else next_state)
            self._learn()

    def explain(self) -> Explanation:
        """For each feature, whether it is kept or dropped, and the evidence."""
        with self._lock:
            told = self._explain()
            notes, warnings = self._on_constant_reward()
        if levels := self._actions.levels:
            notes.append(f"It takes each real number of the action at {levels} levels.")
        return replace(told, notes=(*notes, *told.notes), warnings=(*warnings, *told.warnings))

    def _explain(self) -> Explanation:
        return self._graph.explain(kept_anyway="this agent does not select features")

    def _on_constant_reward(self) -> tuple[list[str], list[str]]:
        """Returns (notes, warnings) for `explain`, both empty unless no reward has varied yet."""
        if not self._log.steps:
            return ["The agent has seen no steps yet, so it knows nothing of any feature."], []
        if self._log.steps < 2 or self._graph.reward:  # a reward with parents varied; skip the copy
            return [], []
        log = Steps(*self._log.arrays())
        if np.ptp(rewards := log.rewards.sum(axis=1)):
            return [], []
        fact = f"The reward never varied: it was {rewards[0]:g} on all {len(rewards):,} steps"
        if rewards[0] and log.terminated.any():
            return [f"{fact}, so only the length of an episode counts."], []
        advice = "Take more steps, or check the environment's reward."
        return [], [f"{fact}, so nothing shows which features or actions are better. {advice}"]

    @property
    def _graph(self) -> NamedGraph:
        return self._everything

    def _allowed(self, observation: Any, mask: Any) -> Mask:
        if mask is not None:
            return read_mask(self._actions, mask, self._by_parts)
        if (mask := mask_in(observation)) is not None:
            with suppress(MaskError):  # an "action_mask" that is no valid mask is just a feature
                return read_mask(self._actions, mask, self._by_parts)
        return NO_MASK

    def _act(self, act: Act, explore: bool) -> Any:
        return self._actions.decode(self._choose(act.state, explore, act.mask))

    def _action_codes(self, action: Any) -> list[int]:
        """The action as the log stores it: one joint number, or a code for each part."""
        return [self._actions.encode(action)]

    def _logged(self, act: Act, action: list[int], following: Codes | None) -> None:
        """A hook, called after a step is logged. `following` is the next state, None at an end."""

    @property
    def _steps_taken(self) -> int:
        return int(self._log.steps)

    def _choose(self, state: Codes, explore: bool, mask: Mask) -> int:
        raise NotImplementedError

    def _learn(self) -> None:
        """Updates the agent from the steps newly appended to its log."""

    def _settings(self) -> dict[str, Any]:
        """The constructor's keyword arguments, each read from the attribute `_<its name>`."""
        names = list(inspect.signature(type(self)).parameters)[2:]
        return {name: getattr(self, f"_{name}") for name in names}

    def _resume(self, log: Steps, findings: dict[str, Any], checkpoint: Any) -> None:
        """Restores a saved agent. `checkpoint`, its cached plans, is None if in an old layout."""
        self._log.append(*log)
        self._learn()

    def _findings(self) -> dict[str, Any]:
        return dict(self._learner.findings()) if self._learner else {}

    def _saved_log(self) -> Steps:
        log = Steps(*self._log.arrays())
        if len(self._observations.reals):
            return log
        states, following = (part.astype(np.uint16) for part in (log.states, log.next_states))
        return log._replace(states=states, next_states=following)

    def _record(self) -> dict[str, Any]:
        with self._lock:
            learner = self._learner
            return {
                "observations": self._observations,
                "actions": self._actions,
                "settings": self._settings(),
                "log": self._saved_log(),
                "random": self._rng.bit_generator.state,
                "findings": self._findings(),
                "checkpoint": {_core.CHECKPOINT_VERSION: learner.checkpoint() if learner else {}},
            }

    @classmethod
    def _from_record(
        cls,
        observations: Schema,
        actions: Actions,
        settings: dict[str, Any],
        log: Steps,
        random: dict[str, Any],
        findings: dict[str, Any],
        checkpoint: dict[int, Any],
    ) -> Self:
        agent = cls(observations, actions, **settings)  # type: ignore[arg-type]
        if len(log.actions) and agent._expected_factors not in (None, log.rewards.shape[1]):
            raise ValueError("The log's rewards have the wrong number of factors.")
        agent._resume(log, findings, checkpoint.get(_core.CHECKPOINT_VERSION))
        agent._rng.bit_generator.state = random
        return agent

    def _new_log(self) -> Any:
        return _core.Log(self._observations.arities, self._actions.n)

    def _any_action(self, mask: Mask) -> int:
        allowed = np.flatnonzero(mask) if len(mask) else range(self._actions.n)
        return int(allowed[self._rng.integers(len(allowed))])

    def _best_action(self, values: list[float], explore: bool, mask: Mask = NO_MASK) -> int:
        """The allowed argmax of `values`. While exploring, ties are broken at random."""
        values = values or [0.0] * self._actions.n  # with no plan, all actions tie
        if len(mask):
            values = np.where(mask, values, -math.inf).tolist()
        best = max(values)
        # Ties are within a relative 1e-9, capped near 1e-6: large values may be mostly an offset.
        slack = min(1e-9 * abs(best), 1e-6 + 1e-14 * abs(best))
        tied = [a for a, value in enumerate(values) if value >= best - slack]
        return tied[int(self._rng.integers(len(tied))) if explore and len(tied) > 1 else 0]


def _reward_factors(reward: ArrayLike) -> list[float]:
    if isinstance(reward, float | int) and abs(reward) < 1e18:  # the usual case, without NumPy
        return [float(reward)]
    factors = np.asarray(reward)
    if factors.dtype.kind not in "fiub" or factors.ndim > 1 or factors.size == 0:
        raise TypeError(f"The reward must be a number or a vector of numbers, not {reward!r}.")
    listed: list[float] = factors.astype(float).ravel().tolist()
    if not all(abs(factor) < 1e100 for factor in listed):
        raise ValueError(f"The reward must be finite and below 1e100 in size, not {factors}.")
    return listed
