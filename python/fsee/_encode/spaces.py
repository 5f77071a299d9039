"""Flattens a nested Gymnasium space into its leaf spaces, with a column for each scalar."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.column import Column
from fsee._read.nested import feature_names, leaves, rebuilt
from fsee._saved import saved_as

UNBOUNDED = 1e38  # some environments write "no bound" as the largest float32


@saved_as("Part")
@dataclass(frozen=True)
class Part:
    """A leaf of a Gymnasium space: a Discrete or a numeric array. `label` names it in errors."""

    label: str
    shape: tuple[int, ...]
    dtype: str
    is_array: bool

    @property
    def is_real(self) -> bool:
        return self.dtype.startswith("float")

    def read(self, given: Any) -> Any:
        if not self.shape and type(given) in (int, np.int64) and -(2**63) <= given < 2**63:
            return given
        array = np.asarray(given)
        if array.shape != self.shape:
            raise ValueError(f"{self.label} must have shape {self.shape}, not {array.shape}.")
        if array.dtype.kind not in "iub" and not (array.dtype.kind == "f" and self.is_real):
            found = f"{array.dtype} values" if array.ndim else repr(given)
            raise TypeError(
                f"{self.label} must hold {'numbers' if self.is_real else 'integers'}, not {found}."
            )
        return array.ravel()

    def build(self, values: NDArray[np.int64]) -> Any:
        return values.reshape(self.shape).astype(self.dtype) if self.is_array else int(values[0])


def lay_out(
    space: spaces.Space[Any], is_action: bool, reals: bool
) -> tuple[tuple[Column, ...], Any]:
    """Returns a space's columns, and its nesting with a `Part` at each leaf (None for text).

    A real or unbounded feature raises, unless `reals`, when it becomes a column with no `values`.
    """
    whole = "The action" if is_action else "The observation"
    columns: dict[str, Column] = {}
    parts: list[Part | None] = []
    for name, leaf in leaves(space, "action" if is_action else ""):
        # Skips any space of strings, such as Gymnasium's Text or MiniGrid's mission.
        if getattr(leaf, "dtype", None) == np.dtype(str) and not is_action:
            warnings.warn(f"{name or 'A field'} is text, so it is left out.", stacklevel=4)
            parts.append(None)
            continue
        label = f"Feature {name!r}" if name and name != "action" else whole
        shape = tuple(map(int, leaf.shape or ()))
        names = feature_names(name, shape, len(columns))
        limits = (-np.inf, np.inf) if reals and is_real(leaf) else _bounds(leaf, label, whole)
        bounds = (np.broadcast_to(limit, shape).ravel().tolist() for limit in limits)
        for feature, low, high in zip(names, *bounds, strict=True):
            if feature in columns:
                raise ValueError(f"Two features are named {feature!r}; give them different keys.")
            if high - low < _core.MAX_ARITY:
                columns[feature] = Column(feature, "category", "number", range(low, high + 1))
            elif reals:
                columns[feature] = Column(feature, "ordered", "number")
            else:
                raise ValueError(
                    f"Feature {feature!r} has {high - low + 1:,} values, "
                    f"more than the limit of {_core.MAX_ARITY:,}."
                )
        if names and not name:
            label = f"Feature {names[0]!r}" + (f" to {names[-1]!r}" if len(names) > 1 else "")
        parts.append(Part(label, shape, str(leaf.dtype), not isinstance(leaf, spaces.Discrete)))
    if not columns:
        raise ValueError(f"{whole} space has no discrete features.")
    return tuple(columns.values()), rebuilt(space, iter(parts))


def is_real(space: spaces.Space[Any]) -> bool:
    return isinstance(space, spaces.Box) and space.low.dtype.kind == "f"


def _bounds(space: spaces.Space[Any], label: str, whole: str) -> tuple[Any, Any]:
    if isinstance(space, spaces.Discrete):
        return int(space.start), int(space.start) + int(space.n) - 1
    if isinstance(space, spaces.MultiDiscrete):
        return space.start, space.start.astype(np.int64) + space.nvec.astype(np.int64) - 1
    if isinstance(space, spaces.MultiBinary):
        return 0, 1
    if is_real(space):
        for_actions, for_states = "gymnasium.wrappers.DiscretizeAction", "fsee.envs.BinObservation"
        wrapper = for_actions if whole == "The action" else for_states
        raise TypeError(f"{label} is real-valued; wrap the environment in {wrapper}.")
    if isinstance(space, spaces.Box):
        return space.low, space.high
    raise TypeError(f"{label} is a {type(space).__name__}, which is not a supported space.")
