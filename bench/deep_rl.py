"""AutoFSEE beside stable-baselines3's PPO and DQN, at equal steps, on Gymnasium's environments.

Needs `pip install stable-baselines3 "gymnasium[box2d]"`. Every agent has its default settings and
one thread. A return is the mean of episodes without exploration. CPU times are those of training,
and include the environment's.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import DQN, PPO

import fsee

ENVIRONMENTS = (
    "FrozenLake-v1",
    "Taxi-v4",
    "CartPole-v1",
    "MountainCar-v0",
    "Acrobot-v1",
    "LunarLander-v3",
)
ROLLOUT = 2048  # PPO takes whole rollouts of this many steps

Policy = Callable[[Any], Any]


def auto_fsee(env: gym.Env, steps: int, seed: int) -> Policy:
    agent = fsee.AutoFSEE(env.observation_space, env.action_space, seed=seed)
    fsee.train(agent, env, steps, seed)
    return partial(agent.act, explore=False)


def peer(kind: type[PPO | DQN], env: gym.Env, steps: int, seed: int) -> Policy:
    model = kind("MlpPolicy", env, seed=seed, device="cpu").learn(steps)
    return lambda observation: int(model.predict(observation, deterministic=True)[0])


def at_random(env: gym.Env, steps: int, seed: int) -> Policy:
    env.action_space.seed(seed)
    return lambda _: env.action_space.sample()


class WithoutMask(gym.Wrapper):
    """Hides Taxi's action mask, which the peers cannot use."""

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        return self.env.reset(**options)[0], {}

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        return *self.env.step(action)[:4], {}


LEARNERS = {
    "AutoFSEE": auto_fsee,
    "PPO": partial(peer, PPO),
    "DQN": partial(peer, DQN),
    "Random": at_random,
}


def mean_return(policy: Policy, env: gym.Env, episodes: int) -> float:
    total = 0.0
    for episode in range(episodes):
        (observation, _), over = env.reset(seed=1000 + episode), False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(policy(observation))
            total, over = total + float(reward), terminated or truncated
    return total / episodes


def cell(learner: str, name: str, steps: int, seeds: int, episodes: int) -> str:
    returns, seconds = [], []
    for seed in range(seeds):
        env = WithoutMask(gym.make(name))
        start = time.process_time()
        policy = LEARNERS[learner](env, steps, seed)
        seconds.append(time.process_time() - start)
        returns.append(mean_return(policy, env, episodes))
    low, middle, high = np.quantile(returns, [0, 0.5, 1])
    if learner == "Random":
        return f"{middle:.3g}"
    return f"{middle:.3g} ({low:.3g} to {high:.3g}), {np.mean(seconds):.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environments", nargs="*", default=ENVIRONMENTS)
    parser.add_argument("--rollouts", type=int, default=10, help=f"of {ROLLOUT} steps each")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--episodes", type=int, default=30, help="to score each policy")
    parser.add_argument("--learners", nargs="+", choices=LEARNERS, default=list(LEARNERS))
    given = parser.parse_args()
    torch.set_num_threads(1)
    print("| Environment |", " | ".join(given.learners), "|")
    print("|---" * (1 + len(given.learners)) + "|")
    for name in given.environments:
        size = given.rollouts * ROLLOUT, given.seeds, given.episodes
        cells = [cell(learner, name, *size) for learner in given.learners]
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
