"""A factored MDP that a user specifies by rules, and the Gymnasium environment that samples it."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from fsee import _core
from fsee._encode.actions import MAX_ACTIONS, Actions
from fsee._encode.codes import as_codes
from fsee._encode.schema import Schema
from fsee._read.sources import places_of
from fsee._saved import saved_as
from fsee._saved.pickles import OpensOldPickles
from fsee._settings import whole

MAX_TABLE_CELLS = 2**24

Rule = ArrayLike | Callable[..., Any]
SomeActions = int | str | Sequence[int | str] | None
SavedRule = tuple[list[str], NDArray[np.float64], tuple[int, ...]]  # parents, table and actions
CoreRule = tuple[list[int], NDArray[np.float64], list[int]]  # parents' indices, table and actions


@saved_as("FactoredMDP")
class FactoredMDP(OpensOldPickles):
    """An MDP in which each feature's next value, and each reward term, depends on a few features.

    `features` gives each feature's number of values, `actions` is a count or a list of names, and
    features missing from `start` begin at 0. A rule is a table with one axis for each parent, or a
    function of the parents' values, which is tabulated at once. It holds under every action unless
    `actions` names some.

    >>> mdp = FactoredMDP({"worn": 2}, actions=["run", "repair"])
    >>> _ = mdp.set_dynamics("worn", ["worn"], [[0.9, 0.1], [0, 1]], actions="run")
    >>> _ = mdp.set_dynamics("worn", [], lambda: 0, actions="repair")
    >>> _ = mdp.add_reward(["worn"], lambda worn: 1 - worn, actions="run")
    """

    def __init__(
        self,
        features: Mapping[str, int],
        actions: int | Sequence[str],
        start: Mapping[str, int] | None = None,
    ) -> None:
        if not isinstance(features, Mapping) or not features:
            raise ValueError("features must map at least one name to its number of values.")
        for name, arity in features.items():
            whole(f"The number of values of {name!r}", arity, high=_core.MAX_ARITY)
        count = len(actions) if isinstance(actions, Sequence) else actions
        whole("The number of actions", count, high=MAX_ACTIONS)
        names = actions if isinstance(actions, Sequence) else map(str, range(actions))
        self.action_names = tuple(names)
        if len(set(self.action_names)) < count:
            raise ValueError("Each action must have a different name.")
        self.feature_names = tuple(features)
        self.arities = tuple(map(int, features.values()))
        self._scope(list(start or {}))  # refuses unknown names
        self.start = dict.fromkeys(features, 0) | dict(start or {})
        Schema.of_space(self.observation_space).encode_member(self.start)  # checks the ranges
        self._rules = _core.MdpRules(self.arities, self.n_actions)

    @property
    def n_actions(self) -> int:
        return len(self.action_names)

    @property
    def observation_space(self) -> spaces.Dict:
        """A Dict with one Discrete for each feature."""
        features = zip(self.feature_names, self.arities, strict=True)
        return spaces.Dict([(name, spaces.Discrete(arity)) for name, arity in features])

    def set_dynamics(
        self, feature: str, parents: Sequence[str], rule: Rule, actions: SomeActions = None
    ) -> Self:
        """Sets the distribution of a feature's next value, replacing any for those actions.

        A table's last axis holds the probabilities. A function returns them, or returns the next
        value itself where that is certain.
        """
        index, (scope, table, taken) = self._dynamics_rule(feature, parents, rule, actions)
        self._rules.set_dynamics(index, (scope, table / table.sum(axis=-1, keepdims=True), taken))
        return self

    def add_reward(self, parents: Sequence[str], rule: Rule, actions: SomeActions = None) -> Self:
        """Adds a term, a function of the current state, to the reward. Each is a reward factor."""
        self._rules.add_reward(self._rule("The reward", parents, rule, actions))
        return self

    def set_termination(
        self, parents: Sequence[str], rule: Rule, actions: SomeActions = None
    ) -> Self:
        """Sets the probability that a step from the current state ends the episode."""
        scope, table, taken = self._rule("The termination", parents, rule, actions)
        if ((table < 0) | (table > 1)).any():
            raise ValueError("The termination must be a probability, from 0 to 1.")
        self._rules.set_termination((scope, table, taken))
        return self

    def to_env(self) -> "FactoredEnv":
        """A Gymnasium environment, whose `info["reward_factors"]` holds the reward's terms."""
        return FactoredEnv(self)

    def __repr__(self) -> str:
        return f"<FactoredMDP of {len(self.arities)} features and {self.n_actions} actions>"

    def _record(self) -> dict[str, Any]:
        def saved(rules: list[CoreRule]) -> list[SavedRule]:
            return [([self.feature_names[i] for i in s], table, tuple(a)) for s, table, a in rules]

        dynamics, rewards, termination = self._rules.tables()
        return {
            "features": dict(zip(self.feature_names, self.arities, strict=True)),
            "actions": self.action_names,
            "start": self.start,
            "dynamics": list(map(saved, dynamics)),
            "rewards": saved(rewards),
            "termination": saved(termination),
        }

    @classmethod
    def _from_record(
        cls,
        features: dict[str, int],
        actions: tuple[Any, ...],
        start: dict[str, int],
        dynamics: list[list[SavedRule]],
        rewards: list[SavedRule],
        termination: list[SavedRule],
    ) -> Self:
        mdp = cls(features, actions, start)
        for name, rules in zip(features, dynamics, strict=True):
            for rule in rules:  # skips set_dynamics, whose renormalising could change low bits
                mdp._rules.set_dynamics(*mdp._dynamics_rule(name, *rule))
        for rule in rewards:
            mdp.add_reward(*rule)
        for rule in termination:
            mdp.set_termination(*rule)
        return mdp

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_rules": self._rules.tables()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._rules = _core.MdpRules(self.arities, self.n_actions, *vars(self)["_rules"])

    def _complete_model(self) -> _core.FactoredMdp:
        if missing := self._rules.first_missing():
            name, action = self.feature_names[missing[0]], self.action_names[missing[1]]
            raise ValueError(f"Feature {name!r} has no dynamics under action {action!r}.")
        return self._rules.model()

    def _scope(self, names: Sequence[str]) -> list[int]:
        names = [names] if isinstance(names, str) else names
        if len(set(names)) < len(names):
            raise ValueError(f"The parents {list(names)} name a feature twice.")
        return places_of(names, self.feature_names, "There is no feature named")

    def _actions(self, actions: SomeActions) -> list[int]:
        if actions is None:
            return list(range(self.n_actions))
        listed = [actions] if isinstance(actions, str | int | np.integer) else actions
        numbers = set()
        for action in listed:
            known = self.action_names if isinstance(action, str) else range(self.n_actions)
            if action not in known:
                raise ValueError(f"There is no action {action!r}.")
            numbers.add(self.action_names.index(action) if isinstance(action, str) else int(action))
        return sorted(numbers)

    def _dynamics_rule(
        self, feature: str, parents: Sequence[str], rule: Rule, actions: SomeActions
    ) -> tuple[int, CoreRule]:
        (index,) = self._scope([feature])
        what = f"The dynamics of {feature!r}"
        scope, table, taken = self._rule(what, parents, rule, actions, (self.arities[index],))
        if (table < 0).any() or not np.allclose(table.sum(axis=-1), 1, rtol=0, atol=1e-6):
            raise ValueError(f"{what} must be probabilities that sum to 1.")
        return index, (scope, table, taken)

    def _rule(
        self,
        what: str,
        parents: Sequence[str],
        rule: Rule,
        actions: SomeActions,
        outcomes: tuple[int, ...] = (),
    ) -> CoreRule:
        scope = self._scope(parents)
        grid = tuple(self.arities[i] for i in scope)
        if math.prod(grid + outcomes) > MAX_TABLE_CELLS:
            raise ValueError(f"{what} would pass the limit of {MAX_TABLE_CELLS:,} table cells.")
        if callable(rule):
            table = _tabulated(what, rule, grid, outcomes)
        else:
            table = np.array(rule, np.float64, order="C")
        if table.shape != grid + outcomes:
            raise ValueError(f"{what} must have shape {grid + outcomes}, not {table.shape}.")
        if not (np.abs(table) < 1e100).all():
            raise ValueError(f"{what} must hold only finite numbers, below 1e100 in size.")
        return scope, table, self._actions(actions)


def _tabulated(
    what: str, rule: Callable[..., Any], grid: tuple[int, ...], outcomes: tuple[int, ...]
) -> NDArray[np.float64]:
    table = np.zeros(grid + outcomes)
    for cell in np.ndindex(grid):
        result = rule(*cell)
        if np.shape(result) == outcomes:
            table[cell] = result
        elif outcomes and isinstance(result, int | np.integer) and 0 <= result < outcomes[0]:
            table[(*cell, int(result))] = 1
        else:
            wanted = f"{outcomes[0]} probabilities or a next value" if outcomes else "a number"
            raise ValueError(f"{what} at {cell} must be {wanted}, not {result!r}.")
    return table


class FactoredEnv(OpensOldPickles, gym.Env[Any, Any]):
    """Simulates a `FactoredMDP`. Observations are dicts; `info["reward_factors"]` has the terms."""

    def __init__(self, mdp: FactoredMDP) -> None:
        self.mdp = mdp
        self.observation_space = mdp.observation_space
        self.action_space = spaces.Discrete(mdp.n_actions)
        self._model, self._actions = mdp._complete_model(), Actions.of(self.action_space)
        self._state = self._start = as_codes([mdp.start[name] for name in mdp.feature_names])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, int], dict[str, Any]]:
        super().reset(seed=seed)
        self._state = self._start
        return self._observation(), {}

    def step(self, action: Any) -> tuple[dict[str, int], float, bool, bool, dict[str, Any]]:
        number, state = self._actions.encode(action), self._state
        end_draw = self.np_random.random() if self._model.ends else 1.0
        draws = self.np_random.random(len(state))
        self._state, factors, end_chance = self._model.step(state, number, draws)
        info = {"reward_factors": factors}
        return self._observation(), float(factors.sum()), end_draw < end_chance, False, info

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_model": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._model = self.mdp._complete_model()

    def _observation(self) -> dict[str, int]:
        return dict(zip(self.mdp.feature_names, self._state.tolist(), strict=True))
