"""Follows an episode through calls of `act` and `observe`, to know its last few actions."""

from dataclasses import dataclass

from fsee import _core
from fsee._encode.codes import Codes

Earlier = tuple[int, ...]
"""The last actions, latest first. Each is its number plus 1, or 0 before the episode began."""

_NONE: Earlier = (0,) * _core.ACTION_LAGS


@dataclass(slots=True)
class Episode:
    """Tracks an episode's last few actions, which the agent may use as lagged features.

    A step continues the episode if the last observed step led to its state. Consecutive greedy
    `act` calls with no `observe` between them also count as one episode.
    """

    reached: bytes = b""
    """The state that the last observed step led to; empty if that ended the episode."""
    earlier: Earlier = _NONE
    unobserved: tuple[bytes, Earlier, int] | None = None
    """The state, preceding actions and action of the last greedy `act`, until it is observed."""

    def before(self, state: Codes, explore: bool) -> Earlier:
        """The episode's last few actions, as seen by a new step from `state`."""
        if self.unobserved and not explore:
            return _after(*self.unobserved[1:])
        return self.earlier if state.tobytes() == self.reached else _NONE

    def at(self, state: Codes) -> Earlier:
        """The actions preceding `state`, not counting a greedy `act` just taken in that state."""
        is_last = self.unobserved and self.unobserved[0] == state.tobytes()
        return self.unobserved[1] if self.unobserved and is_last else self.before(state, False)

    def acted(self, state: Codes, earlier: Earlier, action: int, explore: bool) -> None:
        self.unobserved = None if explore else (state.tobytes(), earlier, action)

    def observed(self, state: Codes, action: int, following: Codes | None) -> Earlier:
        """Records a step and returns the actions before it. `following` is None if it ended."""
        earlier = self.before(state, explore=True)
        self.reached = b"" if following is None else following.tobytes()
        self.earlier, self.unobserved = _after(earlier, action), None
        return earlier


def _after(earlier: Earlier, action: int) -> Earlier:
    return (action + 1, *earlier[:-1])
