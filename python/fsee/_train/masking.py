"""Finds an environment's action masks, wherever it keeps them, and hands them to an agent."""

import inspect
import warnings
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

import gymnasium as gym
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv, VectorWrapper

from fsee._encode.masks import MASK_KEY, MaskError, mask_in

_METHOD = "action_masks"  # sb3-contrib's convention

MaskMethod = Callable[[], Any]


class Actor:
    """Calls an agent's `act`, passing `mask` and `explore=False` only if it accepts them."""

    def __init__(self, agent: Any, explore: bool) -> None:
        takes = inspect.signature(agent.act).parameters
        self.takes_masks = "mask" in takes
        greedy = not explore and "explore" in takes
        self._act = partial(agent.act, explore=False) if greedy else agent.act
        self.follow = getattr(agent, "_follow", lambda copy, afresh=False: None)
        """Tells an agent that tracks past actions which sub-environment the next call is for."""

    def __call__(self, observation: Any, from_info: Any, method: MaskMethod | None) -> Any:
        if not self.takes_masks:
            return self._act(observation)
        source, mask = f"info[{MASK_KEY!r}]", from_info
        if mask is None and method:
            source, mask = f"{_METHOD}()", method()
        if mask is None:
            source, mask = f"observation[{MASK_KEY!r}]", mask_in(observation)
        if mask is not None:
            try:
                return self._act(observation, mask=mask)
            except MaskError as error:  # not a valid mask, so the name may mean something else
                warnings.warn(f"{source} is ignored. {error}", stacklevel=5)
        return self._act(observation)


def mask_method(env: Any) -> MaskMethod | None:
    """The environment's `action_masks` method; None if absent or a wrapper changed the actions."""
    found: MaskMethod | None = getattr(layer := _mask_layer(env), _METHOD, None)
    return found if layer is not None and callable(found) else None


def masks_of_copies(env: Any) -> Callable[[list[int]], list[Any]] | None:
    """For a vector environment, a function from sub-environment indices to their action masks."""
    if whole := mask_method(env):
        return partial(_picked, whole)
    inner = _mask_layer(env)
    if isinstance(inner, SyncVectorEnv):
        methods = list(map(mask_method, inner.envs))
        return lambda copies: [(method := methods[copy]) and method() for copy in copies]
    if isinstance(inner, AsyncVectorEnv) and all(inner.call("has_wrapper_attr", _METHOD)):
        # Wrappers in worker processes cannot be inspected, so build one local copy to check.
        with closing(inner.env_fns[0]()) as sample:
            if mask_method(sample):
                return partial(_picked, partial(inner.call, _METHOD))
    return None


def _picked(all_masks: MaskMethod, copies: list[int]) -> list[Any]:
    masks = all_masks()
    return [masks[copy] for copy in copies]


def _mask_layer(env: Any) -> Any:
    """Unwraps `env` to the first layer with `action_masks`, if any. None if the actions change."""
    while isinstance(env, gym.Wrapper | VectorWrapper) and not hasattr(env, _METHOD):
        if getattr(env, "action_space", None) != getattr(env.env, "action_space", None):
            return None
        env = env.env
    return env
