"""pyRDDLGym's boolean domains, with named features and numbered actions."""

import itertools
import math
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces

from fsee._encode.actions import MAX_ACTIONS, Actions
from fsee._saved.pickles import OpensOldPickles

StrPath = str | os.PathLike[str]


def make_rddl(domain: StrPath, instance: int | StrPath) -> gym.Env[Any, Any]:
    """A fully observed RDDL problem whose state and action fluents are all boolean.

    Give a domain and an instance of rddlrepository, or the paths of two files. An observation is a
    dict with keys such as `running(c1)`. Action 0 is the no-op and the others are the allowed
    combinations of action fluents, which the attribute `action_names` lists. An action whose
    precondition fails in the current state acts as the no-op. Where the no-op is itself illegal,
    `info["action_mask"]` allows only the legal actions. Needs the extra `rddl`.
    """
    try:
        model = _parse(*_locate(os.fspath(domain), str(instance)))
        _require_boolean(model)
        return RDDLEnv(model)
    except ModuleNotFoundError as error:
        raise ImportError("RDDL needs the extra `rddl`: pip install 'fsee[rddl]'.") from error
    except (SyntaxError, NotImplementedError) as error:
        raise ValueError(f"pyRDDLGym cannot read {domain}: {error}") from error


class RDDLEnv(OpensOldPickles, gym.Env[Any, Any]):
    """Runs a compiled RDDL model. An episode is truncated at the instance's horizon."""

    _may_idle = True
    """False if the no-op is illegal in every state."""

    def __init__(self, model: Any) -> None:
        import pyRDDLGym

        with warnings.catch_warnings():
            # pyRDDLGym ignores such a precondition only in the bounds of its own spaces.
            warnings.filterwarnings("ignore", ".*does not have a structure of")
            self._env = pyRDDLGym.RDDLEnv(model, None)
        self._names = {key: _readable(model, key) for key in self._env.observation_space}
        self.observation_space = spaces.Dict(
            [(name, spaces.Discrete(2)) for name in self._names.values()]
        )
        # A precondition that reads no state rules an action out for good.
        rules, fixed = model.preconditions, {*model.action_fluents, *model.non_fluents}
        model.preconditions = [rule for rule in rules if _fluents(rule) <= fixed]
        combinations = _combinations(self._env.sampler.grounded_noop_actions, model)
        self._choices = [{}, *filter(self._is_allowed, combinations)]
        self._may_idle = self._is_allowed({})
        model.preconditions = [rule for rule in rules if not _fluents(rule) <= fixed]
        self.action_names = tuple(
            " & ".join(("" if on else "not ") + _readable(model, key) for key, on in choice.items())
            or "no-op"
            for choice in self._choices
        )
        self.action_space = spaces.Discrete(len(self._choices))
        self._actions = Actions.of(self.action_space)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, int], dict[str, Any]]:
        super().reset(seed=seed)
        self._env.sampler.rng = self.np_random
        return self._observation(self._env.reset()[0]), self._info()

    def step(self, action: Any) -> tuple[dict[str, int], float, bool, bool, dict[str, Any]]:
        choice = self._choices[self._actions.encode(action)]
        state, reward, ended, cut, _ = self._env.step(choice if self._is_allowed(choice) else {})
        return self._observation(state), reward, bool(ended), bool(cut), self._info()

    def _info(self) -> dict[str, Any]:
        """While the no-op is legal, so is every action, since a failed one acts as the no-op."""
        mask = np.ones(len(self._choices), np.int8)
        if not (self._may_idle and self._is_allowed({})):
            if self._env.model.preconditions:
                mask[1:] = list(map(self._is_allowed, self._choices[1:]))
            mask[0] = not mask[1:].any()  # an agent must be left something to do
        return {"action_mask": mask}

    def _is_allowed(self, choice: Mapping[str, bool]) -> bool:
        sampler = self._env.sampler
        fluents = sampler.prepare_actions_for_sim(choice)
        return bool(sampler.check_action_preconditions(fluents, silent=True))

    def _observation(self, state: Mapping[str, Any]) -> dict[str, int]:
        return {name: int(state[key]) for key, name in self._names.items()}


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
    # Older domains limit their actions in a block that pyRDDLGym ignores.
    actions = {fluent.name for fluent in tree.domain.pvariables if fluent.is_action_fluent()}
    limits = [rule for rule in tree.domain.constraints if _fluents(rule) & actions]
    tree.domain.preconds, tree.domain.constraints = [*tree.domain.preconds, *limits], []
    return RDDLLiftedModel(tree)


def _require_boolean(model: Any) -> None:
    if model.observ_fluents:
        raise ValueError(f"{model.domain_name} is partially observed, and fsee needs the state.")
    for name, kind in (model.state_ranges | model.action_ranges).items():
        if kind != "bool":
            raise ValueError(
                f"{model.domain_name} is not a boolean domain: {name} has the type {kind}."
            )


def _combinations(defaults: Mapping[str, bool], model: Any) -> Iterable[dict[str, bool]]:
    """Every way to change as many action fluents as the instance allows, but at least one."""
    sizes = range(1, min(len(defaults), model.max_allowed_actions) + 1)
    totals = itertools.accumulate(math.comb(len(defaults), size) for size in sizes)
    if any(total >= MAX_ACTIONS for total in totals):
        raise ValueError(
            f"{model.instance_name} sets up to {sizes[-1]} of {len(defaults)} action fluents at "
            f"once, which passes the limit of {MAX_ACTIONS:,} combinations."
        )
    return (
        {key: not defaults[key] for key in keys}
        for size in sizes
        for keys in itertools.combinations(defaults, size)
    )


def _fluents(rule: Any) -> set[str]:
    return {name_and_arity.partition("/")[0] for name_and_arity in rule.scope}


def _readable(model: Any, key: str) -> str:
    name, objects = model.parse_grounded(key)
    return f"{name}({', '.join(objects)})" if objects else str(name)
