"""Follows an episode through calls of `act` and `observe`, to know its last few actions."""

from dataclasses import dataclass

from fsee import _core
from fsee._encode.codes import Codes

Earlier = tuple[int, ...]
"""The last actions, latest first. Each is its number plus 1, or 0 before the episode began."""

_NONE: Earlier = (0,) * _core.ACTION_LAGS


@dataclass(slots=True)
class Episode:
    """A step continues the episode if the last observed step led to its state.

    So does each of a run of acts without exploration that are never observed.
    """

    reached: bytes = b""
    """The state that the last observed step led to; empty if that ended the episode."""
    earlier: Earlier = _NONE
    unobserved: tuple[bytes, Earlier, int] | None = None
    """The last such act's state, its earlier actions and its own action."""

    def before(self, state: Codes, explore: bool) -> Earlier:
        """The actions before a new step from `state`."""
        if self.unobserved and not explore:
            return _after(*self.unobserved[1:])
        return self.earlier if state.tobytes() == self.reached else _NONE

    def at(self, state: Codes) -> Earlier:
        """As `before`, but an unobserved act that was just taken in `state` is not past."""
        is_last = self.unobserved and self.unobserved[0] == state.tobytes()
        return self.unobserved[1] if self.unobserved and is_last else self.before(state, False)

    def acted(self, state: Codes, earlier: Earlier, action: int, explore: bool) -> None:
        self.unobserved = None if explore else (state.tobytes(), earlier, action)

    def observed(self, state: Codes, action: int, following: Codes | None) -> Earlier:
        """Returns the actions before this step. `following` is None if the episode ended."""
        earlier = self.before(state, explore=True)
        self.reached = b"" if following is None else following.tobytes()
        self.earlier, self.unobserved = _after(earlier, action), None
        return earlier


def _after(earlier: Earlier, action: int) -> Earlier:
    return (action + 1, *earlier[:-1])
