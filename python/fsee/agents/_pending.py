"""Remembers the state and mask of each `act` call until `observe` reports its step."""

from collections import deque
from dataclasses import dataclass
from typing import Any

from fsee._encode.codes import Codes
from fsee._encode.masks import NO_MASK, Mask
from fsee._encode.schema import Schema

_MOST_ACTS = 4096  # bounds the memory of a caller that never observes


@dataclass(eq=False, slots=True)
class Act:
    observation: Any
    state: Codes
    mask: Mask


class PendingActs:
    """The `act` calls that await `observe`; a vector environment has one for each sub-env."""

    def __init__(self, observations: Schema) -> None:
        self._observations = observations
        self._acts: deque[Act] = deque(maxlen=_MOST_ACTS)
        self._is_over = False

    def add(self, act: Act, explore: bool) -> None:
        if self._is_over:
            self._acts.clear()
        self._acts.append(act)
        self._is_over = not explore  # greedy acts are seldom observed, so the next call drops them

    def find(self, observation: Any) -> Act:
        """The latest `Act` on this very object, else on an equal state, else a new unmasked one.

        The state is as `act` saw it, even if the environment has since changed the object.
        """
        for act in reversed(self._acts):
            if act.observation is observation:
                return act
        state = self._observations.encode_member(observation)
        alike = (act for act in reversed(self._acts) if act.state.tobytes() == state.tobytes())
        return next(alike, Act(observation, state, NO_MASK))

    def saved(self) -> tuple[list[tuple[Codes, Mask]], bool]:
        """The arguments of `restore`. Unmasked acts are left out, since `find` can remake them."""
        return [(act.state, act.mask) for act in self._acts if len(act.mask)], self._is_over

    def restore(self, acts: list[tuple[Codes, Mask]], is_over: bool) -> None:
        self._acts.extend(Act(None, state, mask) for state, mask in acts)
        self._is_over = is_over

    def remove(self, observed: Act) -> None:
        self._is_over = True
        if observed in self._acts:
            self._acts.remove(observed)
