"""The loops that train an agent and that evaluate it."""

import copy
import warnings
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, Protocol

import gymnasium as gym
import numpy as np
from gymnasium.vector import VectorEnv

from fsee._progress import track
from fsee._saved.records import NAMES
from fsee._settings import whole
from fsee._train.history import History, by_episode
from fsee._train.masking import Actor
from fsee._train.steps import single_steps, snapshot
from fsee._train.vector import vector_steps

EPISODES = 20
_MAX_STEPS = 10_000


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


def train(
    agent: Learner,
    env: gym.Env[Any, Any] | VectorEnv[Any, Any, Any],
    steps: int,
    seed: int | None = 0,
    *,
    factored_rewards: bool = False,
    verbose: bool = False,
) -> History:
    """Lets `agent` act and learn for `steps` steps, resetting `env` whenever an episode ends.

    For a vector environment, build the agent on its single spaces; `steps` counts all sub-envs.
    With `factored_rewards` the agent sees the vector `info["reward_factors"]` instead of the sum.
    An agent whose `act` has the argument `mask` is given `info["action_mask"]`, or else the
    environment's `action_masks()`, or else the observation's "action_mask", where there is one.
    `env` may change its observations in place, since the agent is given copies.
    """
    return take_steps(agent, env, steps, seed, factored_rewards=factored_rewards, verbose=verbose)


def take_steps(
    agent: Learner,
    env: gym.Env[Any, Any] | VectorEnv[Any, Any, Any],
    steps: int,
    seed: int | None,
    factored_rewards: bool,
    verbose: bool,
    after_step: Callable[[], None] = lambda: None,
) -> History:
    """As `train`, and calls `after_step` between steps, when the agent is safe to save."""
    _check_match(agent, env)
    whole("steps", steps)
    rewards, copies, episode_ends = np.zeros(steps), np.zeros(steps, np.int64), []
    selections = [(0, tuple(agent.selected_features))]
    actor = Actor(agent, explore=True)
    actor.follow(0, afresh=True)
    is_vector = isinstance(env, VectorEnv)
    source: Any = vector_steps if is_vector else single_steps
    stream = source(env, actor, seed)
    for index in track(range(steps), steps, "Learning", verbose):
        step = next(stream)
        observation, action, reward, following, terminated, truncated, factors, copies[index] = step
        if factored_rewards and factors is None:
            raise ValueError(
                "Factored rewards need an environment that gives info['reward_factors']."
            )
        seen = snapshot(factors) if factored_rewards else reward
        if is_vector:
            actor.follow(step.copy)
        agent.observe(observation, action, seen, following, terminated, truncated)
        rewards[index] = step.total_reward
        if (selected := tuple(agent.selected_features)) != selections[-1][1]:
            selections.append((index + 1, selected))
        if terminated or truncated:
            episode_ends.append(index + 1)
        after_step()
    history = History(rewards, np.array(episode_ends, np.int64), tuple(selections))
    return by_episode(history, copies) if is_vector else history


def evaluate(
    agent: Learner,
    env: gym.Env[Any, Any],
    episodes: int = EPISODES,
    seed: int | None = 0,
    *,
    max_steps: int | None = None,
) -> History:
    """Plays `episodes` episodes with no exploring or learning, and leaves `agent` as it was.

    Episode i starts from `env.reset(seed=seed + i)`, and masks are passed on as in `train`. An
    agent of your own is called as `act(observation, explore=False)` if it takes `explore`.

    Args:
        max_steps: An episode is cut off after this many steps, and counts as finished. By default
            it is the environment's `spec.max_episode_steps`, or else 10,000.
    """
    _check_match(agent, env)
    if isinstance(env, VectorEnv):
        raise TypeError("evaluate takes one environment, not a vector environment.")
    whole("episodes", episodes)
    cap = (time_limit(env) or _MAX_STEPS) if max_steps is None else whole("max_steps", max_steps)
    # Use a copy, since even `act` changes fsee's agents: they cache plans and draw random numbers.
    player = copy.deepcopy(agent) if type(agent) in NAMES else agent
    return play(player, env, episodes, seed, cap, verbose=False)[0]


def play(
    agent: Learner,
    env: gym.Env[Any, Any],
    episodes: int,
    seed: int | None,
    max_steps: int,
    verbose: bool,
) -> tuple[History, int]:
    """As `evaluate`, but without copying the agent. Also counts episodes cut off at `max_steps`."""
    actor, rewards, episode_ends, cut = Actor(agent, explore=False), [], [], 0
    for episode in track(range(episodes), episodes, "Evaluating", verbose):
        actor.follow(0, afresh=True)
        stream = single_steps(env, actor, None if seed is None else seed + episode)
        for step in islice(stream, max_steps):
            rewards.append(step.total_reward)
            if step.terminated or step.truncated:
                break
        else:
            cut += 1
        episode_ends.append(len(rewards))
    selections = ((0, tuple(agent.selected_features)),)
    return History(np.array(rewards, float), np.array(episode_ends, np.int64), selections), cut


def _check_match(agent: Learner, env: Any) -> None:
    """Refuses swapped arguments, and warns of a discrete action that the environment lacks."""
    if isinstance(agent, gym.Env | VectorEnv):
        raise TypeError("Give the agent first, and then the environment.")
    space = getattr(env, "single_action_space" if isinstance(env, VectorEnv) else "action_space", 0)
    actions = getattr(getattr(agent, "_actions", None), "discrete", ())
    if actions and isinstance(space, gym.spaces.Discrete) and (last := actions[-1]) not in space:
        warnings.warn(
            f"The agent has the action {last}, which is not in the environment's {space}. Build it "
            "from this environment's observation_space and action_space, in that order.",
            stacklevel=3,
        )


def time_limit(env: gym.Env[Any, Any]) -> int | None:
    """The environment's `spec.max_episode_steps`, or None if it declares no time limit."""
    return getattr(getattr(env, "spec", None), "max_episode_steps", None)
