"""Generates the steps that an agent takes in a single (not vector) environment."""

import copy
from collections.abc import Iterator, Mapping, MutableSequence
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np

from fsee._encode.masks import MASK_KEY
from fsee._train.masking import Actor, mask_method

FACTORS_KEY = "reward_factors"

_NUMBERS = frozenset({bool, int, float, *np.sctypeDict.values()} - {np.void})


class Step(NamedTuple):
    """A transition, with the reward's factors if known, and its sub-environment's index, `copy`."""

    observation: Any
    action: Any
    reward: Any
    following: Any
    terminated: bool
    truncated: bool
    factors: Any
    copy: int = 0

    @property
    def total_reward(self) -> Any:
        return self.reward if type(self.reward) in _NUMBERS else np.asarray(self.reward).sum()


def single_steps(env: gym.Env[Any, Any], actor: Actor, seed: int | None) -> Iterator[Step]:
    """Yields steps without end, resetting `env` after each episode."""
    method = mask_method(env)
    while True:
        observation, info = env.reset() if seed is None else env.reset(seed=seed)
        observation, seed, ended = snapshot(observation), None, False
        while not ended:
            action = actor(observation, info.get(MASK_KEY) if info else None, method)
            following, reward, terminated, truncated, info = env.step(snapshot(action))
            following, factors = snapshot(following), info.get(FACTORS_KEY) if info else None
            yield Step(
                observation, action, snapshot(reward), following, terminated, truncated, factors
            )
            observation, ended = following, terminated or truncated


def snapshot(value: Any) -> Any:
    """A deep copy of an observation, action or reward, several times quicker than `deepcopy`."""
    if type(value) in _NUMBERS:
        return value
    if isinstance(value, np.ndarray):
        return copy.deepcopy(value) if value.dtype.hasobject else value.copy()
    if type(value) in (tuple, list):
        return type(value)([snapshot(part) for part in value])
    if type(value) is dict or (isinstance(value, Mapping) and not isinstance(value, dict)):
        return {
            key: part if type(part) in _NUMBERS else snapshot(part) for key, part in value.items()
        }
    if isinstance(value, dict | tuple | MutableSequence) or hasattr(value, "__array__"):
        return copy.deepcopy(value)
    return value
