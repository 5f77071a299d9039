"""Gymnasium observations and actions as integer codes."""

import math
import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

MAX_VALUES = 65_535
MAX_ACTIONS = 4_096


@dataclass(frozen=True)
class Block:
    """A Discrete, or an array of integers, whose features begin at `first`."""

    label: str
    first: int
    shape: tuple[int, ...]
    dtype: str
    is_array: bool

    def read(self, given: Any, values: NDArray[np.int64]) -> None:
        if not self.shape and type(given) in (int, np.int64) and -(2**63) <= given < 2**63:
            values[self.first] = given
            return
        array = np.asarray(given)
        if array.shape != self.shape:
            raise ValueError(f"{self.label} must have shape {self.shape}, not {array.shape}.")
        if array.dtype.kind not in "iub":
            found = f"{array.dtype} values" if array.ndim else repr(given)
            raise TypeError(f"{self.label} must hold integers, not {found}.")
        values[self.first : self.first + array.size] = array.ravel()

    def build(self, values: NDArray[np.int64]) -> Any:
        own = values[self.first : self.first + math.prod(self.shape)]
        return own.reshape(self.shape).astype(self.dtype) if self.is_array else int(own[0])


@dataclass(frozen=True)
class Group:
    """A Dict, or a Tuple if `keys` is None. A part that is None was left out."""

    label: str
    keys: tuple[Any, ...] | None
    parts: tuple["Block | Group | None", ...]

    def read(self, given: Any, values: NDArray[np.int64]) -> None:
        for part, item in zip(self.parts, self._items(given), strict=True):
            if part is not None:
                part.read(item, values)

    def build(self, values: NDArray[np.int64]) -> Any:
        items = tuple(part and part.build(values) for part in self.parts)
        return items if self.keys is None else dict(zip(self.keys, items, strict=True))

    def _items(self, given: Any) -> Any:
        if self.keys is None:
            if not isinstance(given, tuple | list | np.ndarray):
                raise TypeError(f"{self.label} must be a tuple, not {type(given).__name__}.")
            if len(given) != len(self.parts):
                raise ValueError(
                    f"{self.label} must have {len(self.parts)} parts, not {len(given)}."
                )
            return given
        if not isinstance(given, Mapping):
            raise TypeError(f"{self.label} must be a dict, not {type(given).__name__}.")
        try:
            return [given[key] for key in self.keys]
        except KeyError as missing:
            raise ValueError(f"{self.label} lacks the key {missing}.") from None


@dataclass(frozen=True)
class SpaceSchema:
    """The features of a space. A feature's code is its value less its start."""

    names: tuple[str, ...]
    arities: tuple[int, ...]
    starts: tuple[int, ...]
    layout: Block | Group

    def __post_init__(self) -> None:
        if not len(self.names) == len(self.arities) == len(self.starts) == _end(self.layout, 0):
            raise ValueError("The names, ranges and layout of a space do not match.")

    @classmethod
    def of(cls, space: Any) -> Self:
        """The schema of an observation space, or a schema as it is."""
        if isinstance(space, cls):
            return space
        walk = _Walk(is_action=False)
        return cls(*walk.over(space))

    def encode(self, observation: Any) -> NDArray[np.uint16]:
        """A fresh array with one code for each feature."""
        starts, arities = self._bounds
        values = np.empty(len(starts), np.int64)
        self.layout.read(observation, values)
        codes = values - starts
        outside = codes.view(np.uint64) >= arities  # negative codes wrap to huge ones
        if np.count_nonzero(outside):
            i = int(outside.argmax())
            raise ValueError(
                f"Feature {self.names[i]!r} is {values[i]}, outside its range of "
                f"{self.starts[i]} to {self.starts[i] + self.arities[i] - 1}."
            )
        return codes.astype(np.uint16)

    def decode(self, codes: Any) -> Any:
        """The member of the space that has these codes."""
        return self.layout.build(self._bounds[0] + codes)

    @cached_property
    def _bounds(self) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
        return np.array(self.starts, np.int64), np.array(self.arities, np.uint64)


@dataclass(frozen=True)
class ActionSchema:
    """Numbers the actions of a space from 0 to `n` - 1, taking its parts jointly."""

    parts: SpaceSchema
    n: int

    def __post_init__(self) -> None:
        if not 0 < self.n == math.prod(self.parts.arities) <= MAX_ACTIONS:
            raise ValueError("The number of actions does not match their space.")

    @classmethod
    def of(cls, space: Any) -> Self:
        """The schema of an action space, or a schema as it is."""
        if isinstance(space, cls):
            return space
        parts = SpaceSchema(*_Walk(is_action=True).over(space))
        n = math.prod(parts.arities)
        if n > MAX_ACTIONS:
            raise ValueError(
                f"The action space has more than the limit of {MAX_ACTIONS:,} actions."
            )
        return cls(parts, n)

    def encode(self, action: Any) -> int:
        """The number of an action."""
        if type(action) is int and self._is_discrete:
            number = action - self.parts.starts[0]
            if 0 <= number < self.n:
                return number
        codes = self.parts.encode(action).tolist()
        return int(np.ravel_multi_index(codes, self.parts.arities))

    def decode(self, number: int) -> Any:
        """The action with that number."""
        if not 0 <= number < self.n:
            raise ValueError(f"Action number {number} is outside the range of 0 to {self.n - 1}.")
        if self._is_discrete:
            return int(number) + self.parts.starts[0]
        return self.parts.decode(np.unravel_index(number, self.parts.arities))

    @cached_property
    def _is_discrete(self) -> bool:
        return isinstance(self.parts.layout, Block) and not self.parts.layout.is_array


def _end(layout: Block | Group | None, first: int) -> int:
    """The feature after the last of a layout, whose blocks must follow on from `first`."""
    if isinstance(layout, Group):
        for part in layout.parts:
            first = _end(part, first)
        return first
    if layout is not None and (layout.first != first or np.dtype(layout.dtype).kind not in "iub"):
        raise ValueError("The layout of a space has a gap, or a part that is not integers.")
    return first if layout is None else first + math.prod(layout.shape)


class _Walk:
    """Collects the features of a space, depth first."""

    def __init__(self, is_action: bool) -> None:
        self.is_action = is_action
        self.whole = "The action" if is_action else "The observation"
        self.names: list[str] = []
        self.arities: list[int] = []
        self.starts: list[int] = []

    def over(
        self, space: spaces.Space[Any]
    ) -> tuple[tuple[str, ...], tuple[int, ...], tuple[int, ...], Block | Group]:
        layout = self._visit(space, "action" if self.is_action else "")
        if layout is None or not self.names:
            raise ValueError(f"{self.whole} space has no discrete features.")
        name, count = Counter(self.names).most_common(1)[0]
        if count > 1:
            raise ValueError(f"{count} features are named {name!r}; give them different keys.")
        return tuple(self.names), tuple(self.arities), tuple(self.starts), layout

    def _visit(self, space: spaces.Space[Any], name: str) -> Block | Group | None:
        label = f"Feature {name!r}" if name and name != "action" else self.whole
        if isinstance(space, spaces.Dict):
            prefix = f"{name}." if name else ""
            parts = [self._visit(part, f"{prefix}{key}") for key, part in space.spaces.items()]
            return Group(label, tuple(space.spaces), tuple(parts))
        if isinstance(space, spaces.Tuple):
            parts = [self._visit(part, name and f"{name}[{i}]") for i, part in enumerate(space)]
            return Group(label, None, tuple(parts))
        if isinstance(space, spaces.Text) and not self.is_action:
            warnings.warn(f"{name or 'A field'} is text, so it is left out.", stacklevel=2)
            return None
        return self._block(space, name, label)

    def _block(self, space: spaces.Space[Any], name: str, label: str) -> Block:
        first, shape = len(self.names), tuple(map(int, space.shape or ()))
        lows, highs = (
            np.broadcast_to(bound, shape).ravel().tolist() for bound in self._range(space, label)
        )
        for index, low, high in zip(np.ndindex(shape), lows, highs, strict=True):
            suffix = f"[{','.join(map(str, index))}]" if index else ""
            self.names.append(name + suffix if name else f"x{len(self.names)}")
            self.starts.append(int(low))
            self.arities.append(int(high) - int(low) + 1)
            if self.arities[-1] > MAX_VALUES:
                raise ValueError(
                    f"Feature {self.names[-1]!r} has {self.arities[-1]:,} values, "
                    f"more than the limit of {MAX_VALUES:,}."
                )
        if not name and lows:
            last = f" to {self.names[-1]!r}" if len(lows) > 1 else ""
            label = f"Feature {self.names[first]!r}{last}"
        return Block(label, first, shape, str(space.dtype), not isinstance(space, spaces.Discrete))

    def _range(self, space: spaces.Space[Any], label: str) -> tuple[Any, Any]:
        if isinstance(space, spaces.Discrete):
            return int(space.start), int(space.start) + int(space.n) - 1
        if isinstance(space, spaces.MultiDiscrete):
            return space.start, space.start.astype(np.int64) + space.nvec.astype(np.int64) - 1
        if isinstance(space, spaces.MultiBinary):
            return 0, 1
        if isinstance(space, spaces.Box):
            if space.low.dtype.kind != "f":
                return space.low, space.high
            wrapper = (
                "gymnasium.wrappers.DiscretizeAction"
                if self.is_action
                else "fsee.envs.BinObservation"
            )
            raise TypeError(f"{label} is real-valued; wrap the environment in {wrapper}.")
        raise TypeError(f"{label} is a {type(space).__name__}, which is not a supported space.")
