"""Builds the environment that a command line names."""

import importlib
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

import gymnasium as gym

from fsee._encode.spaces import is_real
from fsee._read.nested import leaves
from fsee.envs import BinObservation, FactoredView, make_rddl
from fsee.envs._views import known_features


def open_env(
    name: str,
    settings: Mapping[str, Any],
    bins: int,
    edges: Mapping[str, Any],
    stays_real: Callable[[gym.Env[Any, Any]], bool],
) -> gym.Env[Any, Any]:
    """Opens a Gymnasium id, `module:factory` or `rddl:DOMAIN:INSTANCE`, with named features.

    Real values are binned if there are `edges`, or if `stays_real(env)` is false.
    """
    try:
        env = _make(name, settings)
    except (gym.error.Error, ImportError, KeyError) as error:
        raise ValueError(f"Cannot make {name!r}: {error}") from error
    has_reals = any(is_real(leaf) for _, leaf in leaves(env.observation_space))
    if edges or (has_reals and not stays_real(env)):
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
        sys.path.append(os.getcwd())  # an installed script does not search there by itself
        if factory := getattr(importlib.import_module(module), attribute, None):
            env = factory(**settings)
            if not isinstance(env, gym.Env):
                raise TypeError(f"{name} gave a {type(env).__name__}, not a Gymnasium environment.")
            return env
    return gym.make(name, **settings)
