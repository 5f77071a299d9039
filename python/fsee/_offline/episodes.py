"""Which rows of a log are steps, and which row follows each, so that none crosses a reset."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._offline.signals import Flags

Rows = NDArray[np.intp]

_MAX_VECTOR_WIDTH = 4096


@dataclass(frozen=True)
class Links:
    steps: Rows
    following: Rows
    """The row that holds each step's next state, or the step's own row if none does."""
    terminated: Flags
    warnings: tuple[str, ...]


def link_rows(
    episodes: NDArray[Any],
    times: NDArray[Any] | None,
    acted: Flags,
    rewards: NDArray[np.float64],
    terminated: Flags,
    truncated: Flags,
    autoreset: bool | None,
) -> Links:
    """For one row a step. A row without an action holds its episode's final observation."""
    order = np.lexsort((episodes,) if times is None else (times, episodes))
    acted, rewards, terminated = acted[order], rewards[order], terminated[order]
    ended = acted & (terminated | truncated[order])
    goes_on = np.append(episodes[order][1:] == episodes[order][:-1], False)
    if times is not None and (tied := goes_on[:-1] & (times[order][1:] == times[order][:-1])).any():
        first, second = order[tied.argmax() :][:2]
        raise ValueError(
            f"Rows {first:,} and {second:,} (counting from 0) have the same time and episode."
        )
    after_end = np.roll(ended & goes_on, 1) & acted
    idle = after_end.any() and not (after_end & (ended | (rewards != 0))).any()
    if autoreset and after_end.any() and not idle:
        raise ValueError(
            "These are not autoreset rows: some row after an episode's end has a reward or ends "
            "an episode itself."
        )
    warnings = []
    if autoreset is None and idle and (after_end & goes_on).any():
        warnings.append(
            "Every row after an episode's end has reward 0, and was read as the start of the next. "
            "If a vector environment reset there, give autoreset=True (--autoreset)."
        )
    elif autoreset is not False and idle:
        acted = acted & ~after_end
    final_follows = goes_on & ~np.roll(acted, -1)
    terminated = terminated | (final_follows & np.roll(terminated & ~after_end, -1))
    following = np.where(final_follows | (goes_on & ~ended), np.roll(order, -1), order)
    return Links(order[acted], following[acted], terminated[acted], tuple(warnings))


def autoreset_rows(
    ended: Flags, rewards: NDArray[np.float64], leads_to: Callable[[Rows, Rows], bool]
) -> Rows:
    """The rows in which a vector environment only reset, if every ending is followed by one.

    Such a row starts from the final observation, pays nothing and ends nothing. It comes as many
    rows after the ending as there are environments. `leads_to` compares next states with states.
    """
    ends = np.flatnonzero(ended)
    for width in range(1, min(_MAX_VECTOR_WIDTH, len(ended) // 2) + 1):
        followed = ends[: np.searchsorted(ends, len(ended) - width)]
        if len(followed) < max(1, len(ends) - width):
            continue
        if all(
            not (rewards[some + width].any() or ended[some + width].any())
            and leads_to(some, some + width)
            for some in (followed[:16], followed)
        ):
            return followed + width
    return ends[:0]
