"""Generates an agent's steps in a vector environment, in any of Gymnasium's autoreset modes."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv
from gymnasium.vector.utils import concatenate, create_empty_array, iterate

from fsee._encode.masks import MASK_KEY
from fsee._train.masking import Actor, masks_of_copies
from fsee._train.steps import FACTORS_KEY, Step, snapshot


def vector_steps(env: VectorEnv[Any, Any, Any], actor: Actor, seed: int | None) -> Iterator[Step]:
    """Yields each sub-environment's step in turn, forever, skipping steps that only reset."""
    mode, space = _autoreset_mode(env), env.single_action_space
    copies = list(range(env.num_envs))
    ask_masks = masks_of_copies(env) if actor.takes_masks else None
    batch, infos = env.reset(seed=seed)
    observations, masks = _split(env, batch), [_entry(infos, MASK_KEY, copy) for copy in copies]
    actions: list[Any] = [None] * len(copies)
    playing = copies
    while True:
        asked = dict(zip(playing, ask_masks(playing), strict=True)) if ask_masks else {}
        for copy in playing:  # a sub-env that is resetting repeats its last action, to no effect
            actor.follow(copy)
            actions[copy] = actor(observations[copy], masks[copy], partial(asked.get, copy))
        blank: Any = create_empty_array(space, len(copies))
        batch, rewards, terminated, truncated, infos = env.step(concatenate(space, actions, blank))
        following, ended = _split(env, batch), np.logical_or(terminated, truncated)
        for copy in playing:
            after, factors = following[copy], _entry(infos, FACTORS_KEY, copy)
            if ended[copy] and mode == "SameStep":
                after = snapshot(_entry(infos, "final_obs", copy))
                factors = (_entry(infos, "final_info", copy) or {}).get(FACTORS_KEY)
            result = snapshot(rewards[copy]), after, bool(terminated[copy]), bool(truncated[copy])
            yield Step(observations[copy], actions[copy], *result, factors, copy)
        observations, masks = following, [_entry(infos, MASK_KEY, copy) for copy in copies]
        if mode == "NextStep":
            playing = np.flatnonzero(~ended).tolist()
        elif mode == "Disabled" and ended.any():
            batch, infos = env.reset(options={"reset_mask": ended})
            fresh = _split(env, batch)
            for copy in np.flatnonzero(ended).tolist():
                observations[copy], masks[copy] = fresh[copy], _entry(infos, MASK_KEY, copy)


def _autoreset_mode(env: VectorEnv[Any, Any, Any]) -> str:
    """The autoreset mode's name. Gymnasium 1.0 declares none, and behaves as "NextStep"."""
    mode = getattr(env.unwrapped, "autoreset_mode", None) or env.metadata.get("autoreset_mode")
    return str(getattr(mode, "value", mode or "NextStep"))


def _split(env: VectorEnv[Any, Any, Any], batch: Any) -> list[Any]:
    return list(iterate(env.observation_space, snapshot(batch)))


def _entry(infos: Any, key: str, copy: int) -> Any:
    """Sub-environment `copy`'s `info[key]`, or None. `infos["_" + key]` marks which have it."""
    if isinstance(infos, list):  # from the wrapper DictInfoToList
        return infos[copy].get(key)
    if key not in infos or (f"_{key}" in infos and not infos[f"_{key}"][copy]):
        return None
    if isinstance(batch := infos[key], Mapping):
        names = (name for name in batch if not (str(name)[:1] == "_" and name[1:] in batch))
        return {name: _entry(batch, name, copy) for name in names}
    return batch[copy]
