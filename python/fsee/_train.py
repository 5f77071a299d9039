"""The loop that runs an agent in an environment, and its record."""

import copy
import inspect
import warnings
from collections.abc import Callable, Mapping, MutableSequence, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from fsee._encode.masks import MaskError
from fsee._progress import track
from fsee._report import plots
from fsee._saved import saved_as
from fsee._settings import whole

_NUMBERS = frozenset({bool, int, float, *np.sctypeDict.values()} - {np.void})


class Learner(Protocol):
    """What `train` needs of an agent."""

    @property
    def selected_features(self) -> Sequence[str]: ...

    def act(self, observation: Any, /) -> Any: ...

    def observe(
        self,
        observation: Any,
        action: Any,
        reward: Any,
        next_observation: Any,
        terminated: bool,
        truncated: bool,
        /,
    ) -> None: ...


@saved_as("History")
@dataclass(frozen=True, eq=False, repr=False)
class History:
    """The record of a run.

    `episode_ends` counts the steps taken when each finished episode ended. `selections` holds
    (steps taken, selected features) at the start and at each change.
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


def train(
    agent: Learner,
    env: gym.Env[Any, Any],
    steps: int,
    seed: int | None = 0,
    *,
    factored_rewards: bool = False,
    verbose: bool = False,
) -> History:
    """Lets `agent` act and learn for `steps` steps, resetting `env` whenever an episode ends.

    With `factored_rewards` the agent sees the vector `info["reward_factors"]` instead of the sum.
    An agent whose `act` has the argument `mask` is given `info["action_mask"]`, where there is one.
    `env` may change its observations in place, since the agent is given copies.
    """
    return take_steps(agent, env, steps, seed, factored_rewards=factored_rewards, verbose=verbose)


def take_steps(
    agent: Learner,
    env: gym.Env[Any, Any],
    steps: int,
    seed: int | None,
    factored_rewards: bool,
    verbose: bool,
    after_step: Callable[[], None] = lambda: None,
) -> History:
    """As `train`, and calls `after_step` between steps, when the agent is safe to save."""
    whole("steps", steps)
    rewards, episode_ends = np.zeros(steps), []
    selections = [(0, tuple(agent.selected_features))]
    takes_masks = "mask" in inspect.signature(agent.act).parameters
    observation, info = env.reset(seed=seed)
    observation = _snapshot(observation)
    for step in track(range(steps), steps, "Learning", verbose):
        mask = info.get("action_mask") if takes_masks and info else None
        action = agent.act(observation) if mask is None else _act_masked(agent, observation, mask)
        following, reward, terminated, truncated, info = env.step(_snapshot(action))
        if factored_rewards and "reward_factors" not in info:
            raise ValueError(
                "Factored rewards need an environment that gives info['reward_factors']."
            )
        following = _snapshot(following)
        seen = _snapshot(info["reward_factors"] if factored_rewards else reward)
        agent.observe(observation, action, seen, following, terminated, truncated)
        rewards[step], observation = np.asarray(reward).sum(), following
        if (selected := tuple(agent.selected_features)) != selections[-1][1]:
            selections.append((step + 1, selected))
        if terminated or truncated:
            episode_ends.append(step + 1)
            observation, info = env.reset()
            observation = _snapshot(observation)
        after_step()
    return History(rewards, np.array(episode_ends, np.int64), tuple(selections))


def _act_masked(agent: Any, observation: Any, mask: Any) -> Any:
    try:
        return agent.act(observation, mask=mask)
    except MaskError as error:  # the environment may mean something else by "action_mask"
        warnings.warn(f"info['action_mask'] is ignored. {error}", stacklevel=4)
        return agent.act(observation)


def _snapshot(value: Any) -> Any:
    """A copy that later changes in place cannot reach, several times quicker than `deepcopy`."""
    if type(value) in _NUMBERS:
        return value
    if isinstance(value, np.ndarray):
        return copy.deepcopy(value) if value.dtype.hasobject else value.copy()
    if type(value) in (tuple, list):
        return type(value)([_snapshot(part) for part in value])
    if isinstance(value, Mapping) and (type(value) is dict or not isinstance(value, dict)):
        return {
            key: part if type(part) in _NUMBERS else _snapshot(part) for key, part in value.items()
        }
    if isinstance(value, dict | tuple | MutableSequence) or hasattr(value, "__array__"):
        return copy.deepcopy(value)
    return value
