"""Logs whose state is the number of a cell."""

import gymnasium as gym
import numpy as np
import pandas as pd

from reference.logs import covers, learned


def walk(env, choose):
    cell, done = env.reset()[0], False
    while not done:
        action = choose(cell)
        later, reward, terminated, truncated, _ = env.step(action)
        yield cell, action, reward, terminated
        cell, done = later, terminated or truncated


def test_a_mazes_cells_are_labels_though_their_numbers_mostly_run_smoothly():
    env, rng = gym.make("CliffWalking-v1", max_episode_steps=100), np.random.default_rng(1)

    def staff(cell):
        best = 0 if cell == 36 else 2 if cell % 12 == 11 or cell < 24 else 1
        return int(rng.integers(4)) if rng.random() < 0.2 else best

    rows = [(episode, *step) for episode in range(100) for step in walk(env, staff)]
    table = pd.DataFrame(rows, columns=["episode", "cell", "action", "reward", "end"])
    state = learned(table, terminated="end")
    assert sum(step[2] for step in walk(env, lambda cell: state.act({"cell": cell}))) == -13
    assert state.verdict == "better"
    assert covers(state.gain, -13 - state.logged_return)
