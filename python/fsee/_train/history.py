"""`History`: the rewards, episode ends and selected features of a training or evaluation run."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fsee._report import plots
from fsee._saved import saved_as


@saved_as("History")
@dataclass(frozen=True, eq=False, repr=False)
class History:
    """The rewards, episode ends and selected features of a training or evaluation run.

    `episode_ends` counts the steps taken when each finished episode ended. `selections` holds
    (steps taken, selected features) at the start and at each change.

    From a vector environment, `rewards` holds whole episodes in the order that they ended, and
    then the steps of unfinished episodes in the order taken. `episode_ends` indexes it.
    """

    rewards: NDArray[np.float64]
    episode_ends: NDArray[np.int64]
    selections: tuple[tuple[int, tuple[str, ...]], ...]

    @property
    def total_reward(self) -> float:
        return float(self.rewards.sum())

    @property
    def episode_returns(self) -> NDArray[np.float64]:
        """The total reward of each finished episode."""
        if not len(self.episode_ends):
            return np.zeros(0)
        starts = np.r_[0, self.episode_ends[:-1]]
        return np.add.reduceat(self.rewards[: self.episode_ends[-1]], starts)

    def plot(self) -> "plots.Figure":
        """A matplotlib figure of the learning curve and of the selected features over time."""
        returns = self.episode_returns
        return plots.history.plot_history(self.rewards, self.episode_ends, returns, self.selections)

    def __repr__(self) -> str:
        return (
            f"<History of {len(self.rewards):,} steps and {len(self.episode_ends):,} finished "
            f"episodes, total reward {self.total_reward:,.6g}>"
        )


def by_episode(history: History, copies: NDArray[np.int64]) -> History:
    """Reorders a vector environment's steps by episode. `copies` gives each step's sub-env."""
    steps, ends = len(copies), history.episode_ends
    ended_at = np.full(steps, steps + 1)
    ended_at[ends - 1] = ends
    for copy in np.unique(copies):
        own = np.flatnonzero(copies == copy)[::-1]
        ended_at[own] = np.minimum.accumulate(ended_at[own])
    order = np.argsort(ended_at, kind="stable")
    gathered_ends = np.searchsorted(ended_at[order], ends, side="right").astype(np.int64)
    return History(history.rewards[order], gathered_ends, history.selections)
