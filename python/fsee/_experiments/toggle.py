"""Figure 1 of Guo and Brunskill: what feature selection gains on Toggle."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from fsee._experiments.comparison import Rewards, compare
from fsee._experiments.outcome import Outcome
from fsee._train import Learner, train
from fsee.agents._fsee import FSEE, EliminationOnlyFSEE
from fsee.envs._domains import ToggleEnv

_PUBLISHED = {"exploration": "passive", "m": 100, "steps_per_k": 2000}


class _RecordedToggle(ToggleEnv):
    """Toggle that records each step's expected reward, far less noisy than the sampled reward."""

    def __init__(self, pairs: int) -> None:
        super().__init__(pairs)
        self.expected: list[float] = []

    def step(self, action: Any) -> tuple[dict[str, int], float, bool, bool, dict[str, Any]]:
        outcome = super().step(action)
        self.expected.append(outcome[-1]["expected_reward"])
        return outcome


def _trial(
    steps: int, agent_seed: int, env_seed: int, make: Callable[..., Learner] = FSEE, pairs: int = 1
) -> Rewards:
    env = _RecordedToggle(pairs)
    agent = make(env.observation_space, env.action_space, seed=agent_seed, **_PUBLISHED)
    train(agent, env, steps, env_seed)
    return np.array(env.expected)


def run(seed: int, runs: int = 50, steps: int = 4000, **where: Any) -> Outcome:
    trials = {
        "f1 alone": partial(_trial, pairs=0),
        "No selection": partial(_trial, make=partial(FSEE, select=False)),
        "Selection as published": partial(_trial, make=EliminationOnlyFSEE),
        "FS-EE": partial(_trial),
    }
    return compare("Toggle", "Expected reward", ToggleEnv().mdp, trials, runs, steps, seed, **where)
