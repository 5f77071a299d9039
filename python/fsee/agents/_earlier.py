"""Follows each episode through calls of `act` and `observe`, to know its last few actions."""

from collections import deque
from typing import Any

from fsee import _core
from fsee._encode.codes import Codes

Earlier = tuple[int, ...]
"""The last actions, latest first. Each is its number plus 1, or 0 before the episode began."""

_NONE: Earlier = (0,) * _core.ACTION_LAGS
_MOST_EPISODES = 4096


class EarlierActions:
    """A step continues the episode whose last observed step led to its observation.

    Several episodes may be open, as in a vector environment. A run of acts without exploration
    that are never observed is one episode.
    """

    def __init__(self) -> None:
        self._open: deque[tuple[Any, bytes, Earlier]] = deque(maxlen=_MOST_EPISODES)
        self._unobserved: Earlier | None = None

    def before(self, observation: Any, state: Codes, explore: bool) -> Earlier:
        if self._unobserved is not None and not explore:
            return self._unobserved
        return _NONE if (place := self._find(observation, state)) is None else self._open[place][2]

    def acted(self, earlier: Earlier, action: int, explore: bool) -> None:
        self._unobserved = None if explore else (action + 1, *earlier[:-1])

    def restart(self) -> None:
        """Makes the next acts without exploration a new episode."""
        self._unobserved = _NONE

    def observed(
        self, observation: Any, state: Codes, action: int, following: tuple[Any, Codes] | None
    ) -> Earlier:
        """Returns the actions before this step. `following` is None if the episode ended."""
        earlier, self._unobserved = _NONE, None
        if (place := self._find(observation, state)) is not None:
            for _ in range(place + 1):  # episodes take turns, so any that was passed over is gone
                earlier = self._open.popleft()[2]
        if following:
            self._open.append((following[0], following[1].tobytes(), (action + 1, *earlier[:-1])))
        return earlier

    def _find(self, observation: Any, state: Codes) -> int | None:
        key, equal = state.tobytes(), None
        for place, (last, last_key, _) in enumerate(self._open):
            if last_key == key:
                if last is observation:
                    return place
                equal = place if equal is None else equal
        return equal
