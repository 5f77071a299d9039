"""Builds the environment that a command line names, and reports errors in its code."""

import importlib
import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import gymnasium as gym

from fsee._cli.output import NOT_BAD_INPUT
from fsee._encode.spaces import is_real
from fsee._read.nested import leaves
from fsee.envs import BinObservation, FactoredView, make_rddl
from fsee.envs._views import known_features

# An error whose traceback lies wholly in these packages is reported as bad input, not as a bug.
_LIBRARIES = {"fsee", "gymnasium", "numpy", "rich", *sys.stdlib_module_names}


@contextmanager
def faults_keep_tracebacks(name: str) -> Iterator[None]:
    """Marks an error in the environment's own code, so that it is not taken for bad input."""
    try:
        yield
    except Exception as error:
        # An RDDL problem has no Python code of the user's, so its errors are all bad input.
        if name.startswith("rddl:") or not (fault := _fault_behind(error)):
            raise
        fault.add_note(NOT_BAD_INPUT)
        if fault is error:
            raise
        raise fault from None


def _fault_behind(error: BaseException | None) -> BaseException | None:
    """The first exception in `error`'s chain of causes that passed through the user's code."""
    while error:
        frames = traceback.walk_tb(error.__traceback__)
        modules = (str(frame.f_globals.get("__name__")) for frame, _ in frames)
        if any(module.partition(".")[0] not in _LIBRARIES for module in modules):
            return error
        error = error.__cause__ or error.__context__
    return None


def open_env(
    name: str,
    settings: Mapping[str, Any],
    bins: int,
    edges: Mapping[str, Any],
    stays_real: bool,
) -> gym.Env[Any, Any]:
    """Opens a Gymnasium id, `module:factory` or `rddl:DOMAIN:INSTANCE`, with named features.

    Real-valued features are binned, unless `stays_real` is true and `edges` is empty.
    """
    try:
        env = _make(name, settings)
    except (gym.error.Error, ImportError, KeyError) as error:
        raise ValueError(f"Cannot make {name!r}: {error}") from error
    has_reals = any(is_real(leaf) for _, leaf in leaves(env.observation_space))
    if edges or (has_reals and not stays_real):
        return BinObservation(env, bins, edges)
    return FactoredView(env) if known_features(env) else env


def _make(name: str, settings: Mapping[str, Any]) -> gym.Env[Any, Any]:
    module, colon, attribute = name.partition(":")
    if colon and module == "rddl":
        domain, _, instance = attribute.partition(":")
        if not domain or not instance or settings:
            raise ValueError("An RDDL problem is named rddl:DOMAIN:INSTANCE, and has no settings.")
        return make_rddl(domain, instance)
    if colon:
        sys.path.append(os.getcwd())  # an installed script lacks the working directory in sys.path
        if callable(factory := getattr(importlib.import_module(module), attribute, None)):
            env = factory(**settings)
            if not isinstance(env, gym.Env):
                raise TypeError(f"{name} gave a {type(env).__name__}, not a Gymnasium environment.")
            return env
        if attribute.isidentifier() and not any(attribute == s.name for s in gym.registry.values()):
            raise ImportError(f"{module} has no function or class named {attribute!r}.")
    return gym.make(name, **settings)
