"""Finds the environment resets in a log with next states, under Gymnasium's autoreset modes."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Literal, cast, get_args

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.codes import Codes, as_codes, table_of
from fsee._encode.schema import TableCodes
from fsee._logs.read.signals import Flags
from fsee._logs.reals import Rows

Mode = Literal["next_step", "same_step", "disabled"]
Autoreset = Mode | Enum | bool | None

MAY_BE_RESETS = (
    "The rows after episodes' ends have reward 0, and were read as first steps, as under "
    'autoreset="same_step". If a vector environment only reset there, give autoreset="next_step" '
    "or autoreset=True (--autoreset)."
)
NOT_RESETS = (
    'These are not the rows of autoreset="next_step", in which the row after an ending starts '
    'from its final observation and has reward 0. Keep the logged order, or try "same_step" or '
    '"disabled".'
)
_UNORDERED = (
    "The rows are not in their logged order, so they cannot show how episodes were reset, and all "
    'were read as steps. If an ending holds its final observation, give autoreset="disabled"; if '
    'it holds the next episode\'s first, "same_step". Rows that only reset must be taken out first.'
)
MOST = 0.9
"""The share of rows that must fit a reset or ordering pattern; concatenated logs break a few."""

_MOST_ENVIRONMENTS = 4096
_SAMPLED_ROWS = 256
_MOST_TIES = 16
_SWAY_ALPHA = 1e-4
_SLACK = 0.05
"""The margin allowed for sampling error in a proportion estimated from _SAMPLED_ROWS rows."""


def mode_of(given: object) -> Mode | None:
    if given is None:
        return None
    if isinstance(given, int | np.bool_) and given in (0, 1):
        return "next_step" if given else "disabled"
    name = given.name.lower() if isinstance(given, Enum) else given
    if not isinstance(name, str) or name not in get_args(Mode):
        raise ValueError(
            'autoreset must be "next_step", "same_step", "disabled", True, False or None, '
            f"not {given!r}."
        )
    return cast(Mode, name)


def offset_warning(rewards: NDArray[np.float64]) -> list[str]:
    """Checks the rewards of reset rows: raises if they differ, and warns if they are not 0."""
    if len(rewards) and np.ptp(rewards):
        raise ValueError(NOT_RESETS)
    if not rewards.any():
        return []
    return [
        f"The rows that were left out as resets have reward {rewards[0]:g}, not 0. If they are "
        'real steps, give autoreset="same_step".'
    ]


@dataclass(frozen=True)
class Resets:
    rows: Rows
    """The rows in which the environment only reset, and took no step."""
    hide_final_states: bool
    """Whether an episode's last next state was overwritten by the next episode's first state."""
    warnings: list[str]


@dataclass(frozen=True)
class Chain:
    """Logged transitions, analysed by matching each next state to the state of a later row."""

    states: TableCodes
    next_states: TableCodes
    actions: Codes
    rewards: NDArray[np.float64]
    terminated: Flags
    truncated: Flags
    last: Flags
    """The rows that the log itself marks as the last of an episode or environment."""
    environments: int | None = None

    @cached_property
    def ended(self) -> Flags:
        return self.terminated | self.truncated

    def resets(self, mode: Mode | None, guess: bool) -> Resets:
        """Finds reset rows. With no `mode`, likely ones are dropped if `guess`, else warned of."""
        none = np.empty(0, np.intp)
        if mode == "same_step" or not (self.ended | self.last).any():
            return Resets(none, mode == "same_step", [])
        if mode == "next_step":
            return self._next_step_resets()
        warnings = []
        for width in self._widths if mode is None else ():
            ends = self._followed(self.ended & ~self.last, width)
            idle = self._only_resets(ends, width) & (self.rewards[ends + width] == 0)
            if idle.any() and self._actions_sway(ends[idle] + width):
                return Resets(none, True, [])
            if guess and len(ends) and idle.all():
                warning = (
                    f"Left out {len(ends):,} rows in which a vector environment seems only to have "
                    'reset, as under autoreset="next_step". If they are real steps, give '
                    'Transitions autoreset="same_step", or autoreset=False.'
                )
                return Resets(ends + width, False, [warning])
            if len(ends) and idle.mean() >= MOST:
                warnings = [MAY_BE_RESETS]
        cut, width = (self.truncated | self.last) & ~self.terminated, self._widths[0]
        must_infer = mode is None and self.truncated.any() and len(self._going_on)
        if must_infer and self._leads_on(self._going_on, width).mean() < 0.5:
            warnings.append(_UNORDERED)
        ends = self._followed(cut, width)
        shifted = len(ends) and self._leads_on(ends, width).mean() >= MOST
        return Resets(none, bool(shifted) or self._start_episodes(cut), warnings)

    def following(self, steps: Rows) -> NDArray[np.int64]:
        """Each step's successor, as an index in `steps`, or -1. Empty if rows are out of order."""
        width, going_on = self._widths[0], self._going_on
        if len(going_on):
            now, then = self._fingerprints
            anywhere = np.random.default_rng(0).integers(len(now), size=len(going_on))
            by_chance = np.mean(then[going_on] == now[anywhere])
            if self._leads_on(going_on, width).mean() < (1 + by_chance) / 2 - _SLACK:
                return np.empty(0, np.int64)
        places = np.full(len(self.ended) + width, -1, np.int64)
        places[steps] = np.arange(len(steps))
        goes_on = ~(self.ended | self.last)[steps] & self._leads_on(steps, width)
        return np.where(goes_on, places[steps + width], -1)

    def _actions_sway(self, rows: Rows) -> bool:
        """Whether the next states of `rows` depend on the actions, which a reset would ignore."""
        table = table_of(self.next_states[rows])
        log_p = _core.least_log_p(table, as_codes(self.actions[rows]))
        return bool(log_p + np.log(self.next_states.shape[1]) < np.log(_SWAY_ALPHA))

    def _start_episodes(self, rows: Flags) -> bool:
        """Whether the next states of `rows`, unlike those mid-episode, are episodes' starts."""
        if not (rows.any() and self.last.any() and len(self._going_on)):
            return False
        now, then = self._fingerprints
        starts = np.isin(then, now[1:][self.last[:-1]])
        return bool(starts[rows].mean() >= MOST > starts[self._going_on].mean())

    def _next_step_resets(self) -> Resets:
        for width in self._widths:
            ends = self._followed(self.ended & ~self.last, width)
            found = self._only_resets(ends, width)
            if found.sum() >= MOST * len(ends):
                rows = ends[found] + width
                return Resets(rows, False, offset_warning(self.rewards[rows]))
        raise ValueError(NOT_RESETS)

    def _followed(self, rows: Flags, width: int) -> Rows:
        return np.flatnonzero(rows[:-width])

    def _leads_on(self, rows: Rows, width: int | Rows) -> Flags:
        """Whether each row's next state is the state `width` rows later."""
        now, then = self._fingerprints
        same: Flags = then[rows] == now[(rows + width) % len(now)]
        return same

    def _only_resets(self, ends: Rows, width: int) -> Flags:
        return self._leads_on(ends, width) & ~self.ended[ends + width]

    @cached_property
    def _going_on(self) -> Rows:
        """A sample of the rows that do not end an episode."""
        rows = np.flatnonzero(~(self.ended | self.last))
        return rows[:: len(rows) // _SAMPLED_ROWS + 1]

    @cached_property
    def _widths(self) -> list[int]:
        """The numbers of interleaved environments that fit the order of the rows best."""
        widths = np.arange(1, max(min(_MOST_ENVIRONMENTS, len(self.ended) // 2), 1) + 1)
        if self.environments:  # also try 1, in case the axes are really (environments, steps)
            widths = np.array([self.environments, 1])
        fits = self._leads_on(self._going_on[:, None], widths).sum(axis=0)
        return cast(list[int], widths[fits == fits.max()][:_MOST_TIES].tolist())

    @cached_property
    def _fingerprints(self) -> list[NDArray[np.uint64]]:
        """A hash of each state, and a hash of each next state."""
        weights = np.random.default_rng(0).integers(2**64, size=self.states.shape[1], dtype="u8")
        return [np.einsum("ij,j->i", table, weights) for table in (self.states, self.next_states)]
