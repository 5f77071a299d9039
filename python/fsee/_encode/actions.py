"""The actions of a space, numbered from 0."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from fsee._encode.schema import Schema
from fsee._encode.spaces import Part
from fsee._saved import saved_as

MAX_ACTIONS = 4_096


@saved_as("Actions")
@dataclass(frozen=True)
class Actions:
    """An action with several parts is one of their joint values."""

    parts: Schema

    def __post_init__(self) -> None:
        if self.n > MAX_ACTIONS:
            raise ValueError(
                f"The action space has more than the limit of {MAX_ACTIONS:,} actions."
            )

    @classmethod
    def of(cls, space: Any) -> Self:
        """The actions of a space, or `Actions` as they are."""
        return space if isinstance(space, cls) else cls(Schema.of_space(space, is_action=True))

    @cached_property
    def n(self) -> int:
        return math.prod(self.parts.arities)

    def encode(self, action: Any) -> int:
        if type(action) is int and action in self._discrete:
            return int(self._discrete.index(action))
        codes = self.parts.encode_member(action, "The action").tolist()
        return int(np.ravel_multi_index(codes, self.parts.arities))

    def decode(self, number: int) -> Any:
        if not 0 <= number < self.n:
            raise ValueError(f"Action number {number} is outside the range of 0 to {self.n - 1}.")
        if self._discrete:
            return self._discrete[number]
        return self.parts.decode_member(np.unravel_index(number, self.parts.arities))

    @cached_property
    def _discrete(self) -> Any:
        """The values of a plain Discrete, which need no array; empty for other spaces."""
        layout = self.parts.layout
        is_discrete = isinstance(layout, Part) and not layout.is_array
        return self.parts.columns[0].values if is_discrete else ()
