"""Converts action masks, in the forms that Gymnasium's `sample` takes, to flat 0/1 arrays."""

import functools
import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._encode.actions import Actions
from fsee._encode.spaces import Part
from fsee._read.nested import leaves, matching

Mask = NDArray[np.uint8]
NO_MASK: Mask = np.empty(0, np.uint8)
MASK_KEY = "action_mask"


class MaskError(ValueError):
    """A mask that does not fit the action space, or that allows no action."""


def mask_in(observation: Any) -> Any:
    """The "action_mask" of a dict observation, or of a dict that starts a tuple; else None."""
    while type(observation) is tuple and observation:
        observation = observation[0]
    return observation.get(MASK_KEY) if isinstance(observation, Mapping) else None


def read_mask(actions: Actions, given: Any, by_parts: bool) -> Mask:
    """A 0/1 flag for each joint action or, if `by_parts`, for each value of each action part."""
    schema = actions.parts
    if actions.discrete and _is_plain(given, actions.n):
        return np.array(given, np.uint8)
    arities, masks = iter(schema.arities), []
    try:
        items = matching(schema.layout, given, "The mask")
    except (TypeError, ValueError) as error:
        raise MaskError(str(error)) from None
    for (_, part), item in zip(leaves(schema.layout), items, strict=True):
        masks += _masks_of(part, list(itertools.islice(arities, int(np.prod(part.shape)))), item)
    if not all(mask.any() for mask in masks):
        raise MaskError("The mask allows no action.")
    if by_parts:
        return np.concatenate(masks)
    joint: Mask = functools.reduce(np.multiply.outer, masks)
    return joint.ravel()


def _is_plain(given: Any, actions: int) -> bool:
    """Whether `given` is a flat 0/1 array with one entry per action, and at least one 1."""
    fits = type(given) is np.ndarray and given.shape == (actions,) and given.dtype.kind in "iubf"
    return fits and set(given.tolist()) in ({1}, {0, 1})


def _masks_of(part: Part, arities: list[int], given: Any) -> list[Mask]:
    if given is None:
        return [np.ones(arity, np.uint8) for arity in arities]
    if part.is_real:
        raise MaskError("A real-valued action takes no mask; give None for it.")
    flat = np.concatenate([[], *_arrays_in(given)])
    if flat.dtype.kind != "f":
        raise MaskError(f"The mask must hold numbers, not {given!r}.")
    is_multi_binary = part.is_array and part.dtype == "int8" and set(arities) == {2}
    if is_multi_binary and len(flat) == len(arities) and np.isin(flat, (0, 1, 2)).all():
        if flat.max() == 1:
            raise MaskError(
                "In a MultiBinary's mask, 1 holds a part on, so this one would fix the whole "
                "action. Give 2 for a part that may be on, or two flags for each part."
            )
        return list(np.column_stack([flat != 1, flat != 0]).astype(np.uint8))
    if len(flat) != sum(arities) or ((flat != 0) & (flat != 1)).any():
        raise MaskError(f"The mask must hold a 0 or a 1 for each of {sum(arities):,} choices.")
    return np.split(flat.astype(np.uint8), np.cumsum(arities[:-1], dtype=int))


def _arrays_in(given: Any) -> list[Any]:
    if isinstance(given, tuple | list):
        return [array for item in given for array in _arrays_in(item)]
    return [np.ravel(given)]
