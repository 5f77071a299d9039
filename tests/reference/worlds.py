"""An environment made from one function, and shorthands to train and score AutoFSEE on it."""

import gymnasium as gym
import numpy as np
from gymnasium import spaces

import fsee


class Task(gym.Env):
    """`move(state, action)` gives the next state, the reward and whether the episode ends."""

    def __init__(self, start, move, actions, space, show=np.array, length=50):
        self.start, self.move, self.show, self.length = start, move, show, length
        self.observation_space, self.action_space = space, spaces.Discrete(actions)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state, self.time = self.start(self.np_random), 0
        return self.show(self.state), {}

    def step(self, action):
        self.state, reward, ended = self.move(self.state, action, self.np_random)
        self.time += 1
        return self.show(self.state), reward, ended, self.time == self.length, {}


def trained(env, steps):
    agent = fsee.AutoFSEE(env.observation_space, env.action_space)
    return agent, fsee.train(agent, env, steps)


def greedy(agent, env):
    return fsee.evaluate(agent, env).episode_returns.mean()
