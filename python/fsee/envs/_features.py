"""Gives wrappers and commands the feature schema of an environment's observations."""

import warnings
from typing import Any

import gymnasium as gym

from fsee._encode.schema import Schema


def features_of(env: gym.Env[Any, Any]) -> Schema:
    """The observation's schema. Text is left out without a warning, since the agent gives one."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is text, so it is left out")
        return Schema.of_space(env.observation_space, reals=True)
