"""Numbers the actions of a Gymnasium space from 0, and converts between action and number."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from fsee._encode.levels import action_at, nearest_codes, schema_with_levels
from fsee._encode.schema import Schema
from fsee._encode.spaces import Part
from fsee._saved import saved_as

MAX_ACTIONS = 4_096


@saved_as("Actions")
@dataclass(frozen=True)
class Actions:
    """Numbers the joint values of an action's parts, with the last part varying fastest."""

    parts: Schema

    @classmethod
    def of(cls, space: Any, any_size: bool = False, on_reals: bool = False) -> Self:
        """From a space, its schema or an `Actions`. Real-valued parts are discretised.

        `any_size` lifts MAX_ACTIONS for multi-part actions. `on_reals` says that observations are
        real-valued, which may lower the number of levels.
        """
        found = space if isinstance(space, cls) else cls(schema_with_levels(space, on_reals))
        if found.n > MAX_ACTIONS and not (any_size and len(found.parts.arities) > 1):
            raise ValueError(
                f"The action space has more than the limit of {MAX_ACTIONS:,} actions."
            )
        return found

    @cached_property
    def n(self) -> int:
        return math.prod(self.parts.arities)

    @cached_property
    def levels(self) -> int:
        """The number of values that each real-valued part is discretised to; 0 if there is none."""
        return max((c.arity for c in self.parts.columns if c.kind == "ordered"), default=0)

    def encode(self, action: Any) -> int:
        if type(action) is int and action in self.discrete:
            return int(self.discrete.index(action))
        number = 0  # a Python integer, since the number may pass 64 bits
        for code, arity in zip(self.codes(action), self.parts.arities, strict=True):
            number = number * arity + code
        return number

    def codes(self, action: Any) -> list[int]:
        if self.levels:
            return nearest_codes(self.parts, action)
        return list(self.parts.encode_member(action, "The action").tolist())

    def with_codes(self, codes: Any) -> Any:
        return action_at(self.parts, codes) if self.levels else self.parts.decode_member(codes)

    def decode(self, number: int) -> Any:
        if not 0 <= number < self.n:
            raise ValueError(f"Action number {number} is outside the range of 0 to {self.n - 1}.")
        if self.discrete:
            return self.discrete[number]
        return self.with_codes(np.unravel_index(number, self.parts.arities))

    @cached_property
    def discrete(self) -> Any:
        """The action values if the space is a single Discrete (a fast path); otherwise empty."""
        layout = self.parts.layout
        is_discrete = isinstance(layout, Part) and not layout.is_array
        return self.parts.columns[0].values if is_discrete else ()
