"""Tiny decision problems whose structure and best policy can be seen at a glance."""

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class Task(gym.Env):
    """Starts at all zeros. `move` gives the next values and the reward factors."""

    def __init__(self, **arities):
        self.observation_space = spaces.Dict([(f, spaces.Discrete(n)) for f, n in arities.items()])
        self.action_space = spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = dict.fromkeys(self.observation_space, 0)
        return self.state, {}

    def step(self, action):
        ended = self.ends(**self.state)
        values, factors = self.move(int(action), **self.state)
        self.state = dict(zip(self.state, map(int, values), strict=True))
        return self.state, float(sum(factors)), ended, False, {"reward_factors": np.array(factors)}

    def ends(self, **state):
        return False

    def coin(self, chance=0.5):
        return self.np_random.random() < chance


class Corridor(Task):
    """Action 1 goes right and action 0 back to the start. Only the far end pays."""

    def __init__(self):
        super().__init__(place=3, noise=2)

    def move(self, action, place, noise):
        return (action * min(place + 1, 2), self.coin()), [float(place == 2)]


class TwoLamps(Task):
    """The action lights one lamp; `left` pays 1 and `right` 0.25, as separate factors."""

    def __init__(self):
        super().__init__(left=2, right=2, noise=2)

    def move(self, action, left, right, noise):
        lamps = action and self.coin(0.9), self.coin(0.8 - 0.6 * action)
        return (*lamps, self.coin()), [left, right / 4]


class Cliff(Task):
    """Every step pays alike, so all that matters is to avoid the edge, which ends the episode."""

    def __init__(self):
        super().__init__(edge=2, noise=2)

    def move(self, action, edge, noise):
        return (action == 0, self.coin()), [0.5]

    def ends(self, edge, noise):
        return bool(edge)


class Stuck(Task):
    """`frozen` never leaves zero, so no target with another value can be reached."""

    def __init__(self):
        super().__init__(lamp=2, frozen=2)

    def move(self, action, lamp, frozen):
        return (action, 0), [lamp]


class HiddenParent(Task):
    """The reward depends on `rare` only while `lever` is pulled, and pulling makes `rare` rare.

    Each feature's values are soon known alone, and they say to leave the lever be. So R-max
    gathers almost no steps with both on, and those alone show that `rare` matters.
    """

    def __init__(self):
        super().__init__(lever=2, rare=2)

    def move(self, action, lever, rare):
        following = action, self.coin(0.02 if action else 0.5)
        return following, [float(self.coin(0.5 * rare if lever else 0.5))]


# Gymnasium's releases number these differently.
TAXI, CLIFF = (
    max(key for key in gym.registry if key.startswith(f"{name}-v"))
    for name in ("Taxi", "CliffWalking")
)
