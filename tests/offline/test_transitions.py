import gymnasium as gym
import numpy as np
import pandas as pd
import polars as pl
import pytest

import fsee

GOES_ON, TERMINATED, UNKNOWN = range(3)


def listed(log):
    """Each step as (state, action, reward, next state or None, ending), for one feature."""
    data = log._encoded
    steps, values = data.steps(slice(None)), data.schema.columns[0].values
    return [
        (values[s[0]], data.action_labels[a], r[0], values[n[0]] if end == GOES_ON else None, end)
        for s, a, r, n, end in zip(*steps, strict=True)
    ]


def from_rows(rows, **settings):
    table = pd.DataFrame(rows, columns=["episode", "t", "s", "a", "r", "over", "cut"])
    roles = {"episode": "episode", "time": "t", "terminated": "over", "truncated": "cut"}
    if settings.pop("untimed", False):
        table, roles["time"] = table.drop(columns="t"), None
    return fsee.Transitions.from_steps(table, action="a", reward="r", **roles, **settings)


EPISODES = [
    ("a", 0, 10, "go", 1, 0, 0),
    ("a", 1, 11, "go", 2, 1, 0),
    ("b", 0, 20, "stay", 3, 0, 0),
    ("b", 1, 21, "go", 4, 0, 1),
    ("c", 0, 30, "go", 5, 1, 0),
    ("d", 0, 40, "stay", 6, 0, 0),
]


@pytest.mark.parametrize(
    ("order", "untimed"),
    [(range(6), True), ([0, 2, 4, 1, 5, 3], True), ([5, 3, 1, 4, 2, 0], False)],
)
def test_no_transition_crosses_a_reset_and_last_steps_keep_their_rewards(order, untimed):
    assert listed(from_rows([EPISODES[i] for i in order], untimed=untimed)) == [
        (10, "go", 1, 11, GOES_ON),
        (11, "go", 2, None, TERMINATED),
        (20, "stay", 3, 21, GOES_ON),
        (21, "go", 4, None, UNKNOWN),
        (30, "go", 5, None, TERMINATED),
        (40, "stay", 6, None, UNKNOWN),
    ]


def test_a_row_without_an_action_is_a_final_observation():
    rows = [(0, 0, 1, "go", 1, 0, 1), (0, 1, 2, None, None, None, None), (0, 2, 3, "go", 2, 0, 0)]
    rows.append((0, 3, 4, None, None, 1, 0))
    assert listed(from_rows(rows)) == [(1, "go", 1, 2, GOES_ON), (3, "go", 2, None, TERMINATED)]


def test_autoreset_rows_of_a_table():
    rows = [(0, 0, 1, "go", 1, 0, 1), (0, 1, 2, "go", 0, 0, 0), (0, 2, 3, "go", 2, 1, 0)]
    assert listed(from_rows(rows, autoreset=True)) == [
        (1, "go", 1, 2, GOES_ON),
        (3, "go", 2, None, TERMINATED),
    ]
    assert "autoreset=True" in from_rows(rows)._encoded.warnings[0]
    assert not from_rows(rows, autoreset=False)._encoded.warnings


@pytest.mark.parametrize("flat", [False, True])
def test_autoreset_rows_of_a_vector_environment_are_left_out(flat):
    envs = gym.make_vec("FrozenLake-v1", 3, max_episode_steps=6)
    envs.action_space.seed(0)
    state, _ = envs.reset(seed=0)
    rows = []
    for _ in range(100):
        action = envs.action_space.sample()
        following, reward, over, cut, _ = envs.step(action)
        rows.append((state, action, reward, following, over, cut))
        state = following
    parts = [np.array(part) for part in zip(*rows, strict=True)]
    resets = (parts[4] | parts[5])[:-1].sum()
    log = fsee.Transitions(*(part.ravel() if flat else part for part in parts))
    assert len(log) == 300 - resets < 270
    assert not {step[0] for step in listed(log)} & {5, 7, 11, 12, 15}


def test_ordinary_resets_lose_no_rows():
    log = fsee.Transitions([0, 1, 0, 1], [0] * 4, [0] * 4, [1, 2, 1, 2], [0, 1, 0, 1])
    assert len(log) == 4


def test_a_missing_next_observation_is_unknown():
    log = fsee.Transitions([2, 3, 4], [0] * 3, [1, 2, 3], [3, np.nan, np.nan], [0, 0, 1])
    assert listed(log) == [
        (2, 0, 1, 3, GOES_ON),
        (3, 0, 2, None, UNKNOWN),
        (4, 0, 3, None, TERMINATED),
    ]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, dict])
def test_states_and_next_states_are_encoded_alike(frame):
    level, word = np.linspace(0, 9, 101) ** 2, ["a", *"bc" * 49, "b", "d"]
    before = frame({"level": level[:-1], "word": word[:-1]})
    after = frame({"word": word[1:], "level": level[1:]})
    steps = fsee.Transitions(before, [0] * 100, level[1:], after)._encoded.steps(slice(None))
    assert np.array_equal(steps.states[1:], steps.next_states[:-1])
    assert steps.next_states.max(axis=0).tolist() == [7, 3]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rewards": [0, np.nan]}, "'rewards' has no value in row 1"),
        ({"rewards": ["1-", "2"]}, "must hold numbers, but it holds '1-'"),
        ({"actions": [0]}, "2 rows, but actions has 1"),
        ({"next_observations": None}, "next_observations is None"),
        ({"terminated": [0, 2]}, "true or false"),
        ({"next_observations": [[0, 1], [1, 1]]}, "1 features, but next_observations has 2"),
    ],
)
def test_bad_logs_are_refused(change, message):
    parts = dict.fromkeys(["observations", "actions", "rewards", "next_observations"], (0, 1))
    with pytest.raises(ValueError, match=message):
        fsee.Transitions(**parts | change)


def test_repeated_times_are_refused():
    with pytest.raises(ValueError, match="same time"):
        from_rows([EPISODES[0]] * 2)
