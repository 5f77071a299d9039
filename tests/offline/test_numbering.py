"""Logs whose state is the number of a cell."""

import gymnasium as gym
import numpy as np
import pandas as pd

from reference.logs import covers, learned, says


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


def test_a_state_of_many_labels_keeps_its_table_though_the_actions_are_amounts():
    rng = np.random.default_rng(0)
    best, cell, action = rng.integers(15, size=300), *rng.integers([[300], [15]], size=(2, 60_000))
    reward = 0.1 * action - abs(action - best[cell]) + 0.1 * rng.normal(size=60_000)
    names = np.array([f"cell {number}" for number in range(300)])
    state = learned({"cell": names[cell], "action": action, "reward": reward})
    assert np.mean(state.act_many({"cell": names}) == best) > 0.95


def test_a_log_that_lacks_many_states_says_so_and_its_plan_serves_those_that_it_has():
    env, rng = gym.make("Taxi-v4"), np.random.default_rng(0)
    moves = env.unwrapped.P
    outcomes = np.array([[moves[cell][a][0][1:] for a in range(6)] for cell in range(500)])
    later, rewards, ends = outcomes.transpose(2, 0, 1)
    q = np.zeros((500, 6))
    for _ in range(50):
        q = rewards + 0.97 * q.max(axis=1)[later] * (1 - ends)

    def staff(cell):
        return int(rng.integers(6) if rng.random() < 0.1 else q[cell].argmax())

    env.reset(seed=0)
    rows = [(episode, *step) for episode in range(100) for step in walk(env, staff)]
    table = pd.DataFrame(rows, columns=["episode", "cell", "action", "reward", "end"])
    state = learned(table, terminated="end")
    assert says(state, "will meet one that the log lacks")
    for cell in table.groupby("episode")["cell"].first():
        for _ in range(40):
            _, cell, _, done = moves[cell][state.act({"cell": cell})][0]
            if done:
                break
        assert done
