"""A task with action masks, which it gives in any of the usual places."""

import gymnasium as gym
import numpy as np
from gymnasium import spaces

SOURCES = "info", "method", "observation"


class Doors(gym.Env):
    """Door a pays a if it is open, and costs 100 if not. Doors 1 to 3 are open half the time."""

    action_space = spaces.Discrete(4)

    def __init__(self, source):
        self.source, self.forbidden, self.taken = source, 0, set()
        self.keys = ["open", "action_mask"][: 1 + (source == "observation")]
        self.observation_space = spaces.Dict(dict.fromkeys(self.keys, spaces.MultiBinary(4)))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.draw()

    def step(self, action):
        reward = float(action) if self.open[action] else -100.0
        self.forbidden += reward < 0
        self.taken.add(int(action))
        observation, info = self.draw()
        return observation, reward, bool(self.np_random.random() < 0.2), False, info

    def draw(self):
        self.open = np.array([1, *self.np_random.integers(2, size=3)], np.int8)
        info = {"action_mask": self.open.copy()} if self.source == "info" else {}
        return {key: self.open.copy() for key in self.keys}, info


class DoorsWithAMethod(Doors):
    def action_masks(self):
        return self.open.astype(bool).tolist()


def doors(source):
    return (DoorsWithAMethod if source == "method" else Doors)(source)
