"""Wraps pyRDDLGym's discrete domains as environments with named features and action masks."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fsee._encode.actions import Actions
from fsee._saved.pickles import OpensOldPickles

StrPath = str | os.PathLike[str]


def make_rddl(domain: StrPath, instance: int | StrPath) -> gym.Env[Any, Any]:
    """A fully observed RDDL problem whose state and action fluents are boolean or enumerated.

    Give a domain and an instance of rddlrepository, or the paths of two files. An observation is a
    dict with keys such as `running(c1)`. Action 0 is the no-op and the others are the allowed
    combinations of action fluents, which the attribute `action_names` lists. If those are 4,096 or
    more, an action has a part for each fluent instead, and `action_names` names the parts.
    `info["action_mask"]` tells what the preconditions allow. Needs the extra `rddl`.
    """
    try:
        model = _parse(*_locate(os.fspath(domain), str(instance)))
        _require_discrete(model)
        return RDDLEnv(model)
    except ModuleNotFoundError as error:
        raise ImportError("RDDL needs the extra `rddl`: pip install 'fsee[rddl]'.") from error
    except (SyntaxError, NotImplementedError) as error:
        raise ValueError(f"pyRDDLGym cannot read {domain}: {error}") from error


class RDDLEnv(OpensOldPickles, gym.Env[Any, Any]):
    """Runs a compiled RDDL model. An episode is truncated at the instance's horizon.

    An action whose precondition fails acts as the no-op. If an action has a part for each fluent,
    each part, in order, is kept if it is legal together with the parts kept so far.
    """

    _may_idle = True
    """False if the no-op is illegal in every state."""
    _changes: Mapping[str, Sequence[Any]] | None = None
    """If actions have a part for each fluent, each fluent's non-default values; otherwise None."""

    def __init__(self, model: Any) -> None:
        import pyRDDLGym

        from fsee.envs._rddl_actions import changes_of, combinations
        from fsee.envs._rddl_preconditions import Preconditions

        with warnings.catch_warnings():
            # The warning is only about deriving space bounds; the precondition is still checked.
            warnings.filterwarnings("ignore", ".*does not have a structure of")
            self._env = pyRDDLGym.RDDLEnv(model, None)
        self._names = {key: _readable(model, key) for key in self._env.observation_space}
        inner = self._env.observation_space
        self.observation_space = spaces.Dict(
            [(name, spaces.Discrete(inner[key].n)) for key, name in self._names.items()]
        )
        # A precondition that reads no state fluent is checked once, to prune the action list.
        rules, fixed = model.preconditions, {*model.action_fluents, *model.non_fluents}
        lasting = [rule for rule in rules if _fluents(rule) <= fixed]
        if (found := combinations(self._env.sampler, lasting)) is None:
            self._changes = changes = changes_of(self._env.sampler)
            self._choices = [{}, *({key: value} for key in changes for value in changes[key])]
            self.action_names = tuple(_readable(model, key) for key in changes)
            sizes = [len(values) + 1 for values in changes.values()]
            self.action_space = (
                spaces.MultiDiscrete(sizes) if max(sizes) > 2 else spaces.MultiBinary(len(sizes))
            )
        else:
            self._choices = [{}, *map(dict, found)]
            self.action_names = tuple(_name_of(model, choice) for choice in self._choices)
            self.action_space = spaces.Discrete(len(self._choices))
            self._may_idle = bool(Preconditions(self._env.sampler, [{}]).hold(lasting)[0])
            model.preconditions = [rule for rule in rules if not _fluents(rule) <= fixed]
        self._actions = Actions.of(self.action_space, any_size=True)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_check_choices"}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, int], dict[str, Any]]:
        super().reset(seed=seed)
        self._env.sampler.rng = self.np_random
        return self._observation(self._env.reset()[0]), self._info()

    def step(self, action: Any) -> tuple[dict[str, int], float, bool, bool, dict[str, Any]]:
        if self._changes is None:
            choice = self._choices[self._actions.encode(action)]
            choice = choice if self._is_allowed(choice) else {}
        else:
            choice = self._allowed_part(self._changes, self._actions.codes(action))
        state, reward, ended, cut, _ = self._env.step(choice)
        return self._observation(state), reward, bool(ended), bool(cut), self._info()

    def _allowed_part(
        self, changes: Mapping[str, Sequence[Any]], codes: list[int]
    ) -> dict[str, Any]:
        parts = zip(changes.items(), codes, strict=True)
        whole = {key: values[code - 1] for (key, values), code in parts if code}
        if self._is_allowed(whole):
            return whole
        kept: dict[str, Any] = {}
        for key, value in whole.items():
            if self._is_allowed(kept | {key: value}):
                kept[key] = value
        return kept

    def _info(self) -> dict[str, Any]:
        model = self._env.model
        if self._changes is None:
            allowed = self._check_choices(model.preconditions).astype(np.int8)
            # The no-op is allowed if nothing else is, so that the mask is never empty.
            allowed[0] = (allowed[0] and self._may_idle) or not allowed[1:].any()
            return {"action_mask": allowed}
        # Each action part is tested alone, so only preconditions on one action fluent can mask it.
        allowed = np.ones(len(self._choices), np.int8)
        for rule in model.preconditions:
            if len(_fluents(rule) & {*model.action_fluents}) == 1:
                holds = self._check_choices([rule])
                allowed &= holds | ~holds[0]
        if isinstance(self.action_space, spaces.MultiBinary):
            return {"action_mask": 2 * allowed[1:]}  # in a MultiBinary mask, 2 allows either value
        ends = np.cumsum([len(values) for values in self._changes.values()])
        by_part = np.split(allowed[1:], ends[:-1])
        return {"action_mask": tuple(np.insert(mask, 0, 1) for mask in by_part)}

    @cached_property
    def _check_choices(self) -> Callable[[Sequence[Any]], NDArray[np.bool_]]:
        from fsee.envs._rddl_preconditions import Preconditions

        return Preconditions(self._env.sampler, self._choices).hold

    def _is_allowed(self, choice: Mapping[str, Any]) -> bool:
        sampler = self._env.sampler
        if len(choice) > self._env.model.max_allowed_actions:
            return False
        fluents = sampler.prepare_actions_for_sim(choice)
        return bool(sampler.check_action_preconditions(fluents, silent=True))

    def _observation(self, state: Mapping[str, Any]) -> dict[str, int]:
        numbers = self._env.model.object_to_index
        return {name: int(numbers.get(state[key], state[key])) for key, name in self._names.items()}


def _locate(domain: str, instance: str) -> tuple[str, str]:
    if domain.endswith(".rddl"):
        return domain, instance
    from difflib import get_close_matches

    from rddlrepository import RDDLRepoManager

    repository = RDDLRepoManager()
    if domain not in (known := repository.list_problems()):
        nearest = ", ".join(get_close_matches(domain, known, cutoff=0))
        raise ValueError(f"rddlrepository has no domain {domain!r}; the nearest are {nearest}.")
    problem = repository.get_problem(domain)
    return problem.get_domain(), problem.get_instance(instance)


def _parse(domain: str, instance: str) -> Any:
    from ply.yacc import NullLogger
    from pyRDDLGym.core.compiler.model import RDDLLiftedModel
    from pyRDDLGym.core.parser.parser import RDDLParser
    from pyRDDLGym.core.parser.reader import RDDLReader

    parser = RDDLParser(lexer=None, verbose=False)
    parser.build(debug=False, write_tables=False, errorlog=NullLogger())
    tree = parser.parse(RDDLReader(domain, instance).rddltxt)
    # Older domains put action preconditions in state-action-constraints, which pyRDDLGym ignores.
    actions = {fluent.name for fluent in tree.domain.pvariables if fluent.is_action_fluent()}
    limits = [rule for rule in tree.domain.constraints if _fluents(rule) & actions]
    tree.domain.preconds, tree.domain.constraints = [*tree.domain.preconds, *limits], []
    return RDDLLiftedModel(tree)


def _require_discrete(model: Any) -> None:
    if model.observ_fluents:
        raise ValueError(f"{model.domain_name} is partially observed, and fsee needs the state.")
    for name, kind in (model.state_ranges | model.action_ranges).items():
        if kind != "bool" and kind not in model.type_to_objects:
            raise ValueError(
                f"{model.domain_name} is not a boolean or enumerated domain: "
                f"{name} has the type {kind}."
            )


def _name_of(model: Any, choice: Mapping[str, Any]) -> str:
    forms = {True: "{}", False: "not {}"}
    named = (
        forms.get(value, "{} = {}").format(_readable(model, key), value)
        for key, value in choice.items()
    )
    return " & ".join(named) or "no-op"


def _fluents(rule: Any) -> set[str]:
    return {name_and_arity.partition("/")[0] for name_and_arity in rule.scope}


def _readable(model: Any, key: str) -> str:
    name, objects = model.parse_grounded(key)
    return f"{name}({', '.join(objects)})" if objects else str(name)
