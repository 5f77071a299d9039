"""Logs of real vector environments, in each autoreset mode."""

from collections import deque

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest

import fsee

MODES = ["next_step", "same_step", "disabled"]
STEPS, ENVIRONMENTS = 300, 3


class Walk(gym.Env):
    """The place grows by 1 or 2, so any other change of it is a reset."""

    observation_space = gym.spaces.Dict(
        {"place": gym.spaces.Discrete(9), "wind": gym.spaces.Discrete(3)}
    )
    action_space = gym.spaces.Discrete(2)

    def __init__(self):
        self.taken = []

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place = 0
        return self.seen(), {}

    def step(self, action):
        before, self.place = self.place, self.place + 1 + int(action)
        reward, over = float(before == 2), self.place == 6 and before == 4
        self.taken.append((before, int(action), reward, over))
        return self.seen(), reward, over, self.place >= 5 and not over, {}

    def seen(self):
        return {"place": self.place, "wind": int(self.np_random.integers(3))}


def rollout(mode):
    """A list for each argument of `Transitions`, and the steps that were really taken."""
    settings = {}
    if mode != "next_step":
        if not hasattr(gym.vector, "AutoresetMode"):
            pytest.skip("Gymnasium 1.0 has only one mode")
        settings["autoreset_mode"] = gym.vector.AutoresetMode[mode.upper()]
    envs = gym.vector.SyncVectorEnv([Walk] * ENVIRONMENTS, **settings)
    envs.action_space.seed(0)
    state, rows = envs.reset(seed=0)[0], []
    for _ in range(STEPS):
        action = envs.action_space.sample()
        following, reward, over, cut, _ = envs.step(action)
        rows.append((state, action, reward, following, over, cut))
        state = following
        if mode == "disabled" and (over | cut).any():
            state = envs.reset(options={"reset_mask": over | cut})[0]
    taken = sorted(step for env in envs.envs for step in env.taken)
    return [list(part) for part in zip(*rows, strict=True)], taken


def as_arrays(parts):
    return [
        np.array([np.column_stack([*row.values()]) if isinstance(row, dict) else row for row in p])
        for p in parts
    ]


def as_table(parts):
    s, a, r, n, over, cut = (p.reshape(-1, *p.shape[2:]) for p in as_arrays(parts))
    columns = {"place": s[:, 0], "wind": s[:, 1], "a": a, "r": r, "over": over, "cut": cut}
    columns |= {"next_place": n[:, 0], "next_wind": n[:, 1]}
    return pd.DataFrame(columns).assign(env=np.arange(len(a)) % ENVIRONMENTS)


def from_table(table, **settings):
    roles = {"action": "a", "reward": "r", "terminated": "over", "truncated": "cut"}
    episode = "env" if "env" in table else None
    return fsee.Transitions.from_steps(table, **roles, episode=episode, **settings)


def assert_true_steps(log, taken):
    data = log._encoded
    steps, values = data.steps(slice(None)), np.array(data.schema.columns[0].values)
    place, reached = values[steps.states[:, 0]], values[steps.next_states[:, 0]]
    found = zip(place, steps.actions, steps.rewards[:, 0], steps.terminated == 1, strict=True)
    assert sorted(found) == taken
    going_on = steps.terminated == 0
    assert np.array_equal(reached[going_on], (place + 1 + steps.actions)[going_on])
    assert going_on.mean() > 0.65


def warned(log):
    return " ".join(log._encoded.warnings)


class Tensor:
    def __init__(self, array):
        self.array, self.ndim = array, array.ndim

    def __array__(self, dtype=None, copy=None):
        return self.array


def by_episode(table):
    """With a number that goes up after each ending, so that a reset starts an episode."""
    ends = table.over | table.cut
    return table.assign(env=(ends.groupby(table.env).cumsum() - ends) * ENVIRONMENTS + table.env)


LAYOUTS = {
    "deques": lambda p, **s: fsee.Transitions(*map(deque, p), **s),
    "tensors": lambda p, **s: fsee.Transitions(*map(Tensor, as_arrays(p)), **s),
    "environments first": lambda p, **s: fsee.Transitions(
        *(a.swapaxes(0, 1) for a in as_arrays(p)), **s
    ),
    "episodes": lambda p, **s: from_table(by_episode(as_table(p)).filter(regex="^(?!next)"), **s),
    "episodes with next states": lambda p, **s: from_table(by_episode(as_table(p)), **s),
    "lists of dicts": lambda p, **s: fsee.Transitions(*p, **s),
    "arrays": lambda p, **s: fsee.Transitions(*as_arrays(p), **s),
    "dicts of arrays": lambda p, **s: fsee.Transitions(
        *({"p": a[..., 0], "w": a[..., 1:]} if a.ndim == 3 else a for a in as_arrays(p)), **s
    ),
    "tuples of arrays": lambda p, **s: fsee.Transitions(
        *((a[..., 0], a[..., 1]) if a.ndim == 3 else a for a in as_arrays(p)), **s
    ),
    "by time": lambda p, **s: fsee.Transitions(
        *(a.reshape(-1, *a.shape[2:]) for a in as_arrays(p)), **s
    ),
    "by environment": lambda p, **s: fsee.Transitions(
        *(np.concatenate(a.swapaxes(0, 1)) for a in as_arrays(p)), **s
    ),
    "columns of one": lambda p, **s: fsee.Transitions(
        *(np.atleast_3d(a).astype("f4") for a in as_arrays(p)), **s
    ),
    "table": lambda p, **s: from_table(as_table(p).drop(columns=["next_place", "next_wind"]), **s),
    "table with next states": lambda p, **s: from_table(as_table(p), **s),
    "table with some": lambda p, **s: from_table(as_table(p).drop(columns="next_wind"), **s),
    "table with no episode": lambda p, **s: from_table(as_table(p).drop(columns="env"), **s),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("mode", MODES)
def test_a_named_mode_gives_the_steps_that_were_taken(mode, layout):
    parts, taken = rollout(mode)
    log = LAYOUTS[layout](parts, autoreset=mode)
    assert_true_steps(log, taken)
    assert "autoreset" not in warned(log)


@pytest.mark.parametrize("mode", MODES)
def test_gymnasiums_own_names_of_the_modes(mode):
    if not hasattr(gym.vector, "AutoresetMode"):
        pytest.skip("Gymnasium 1.0 has only one mode")
    parts, taken = rollout(mode)
    log = fsee.Transitions(*parts, autoreset=gym.vector.AutoresetMode[mode.upper()])
    assert_true_steps(log, taken)


@pytest.mark.parametrize("layout", ["arrays", "by time"])
@pytest.mark.parametrize("mode", MODES)
def test_the_mode_is_found_where_first_steps_pay(mode, layout):
    parts, taken = rollout(mode)
    if mode != "next_step":
        parts[2] = [reward + 1 for reward in parts[2]]
        taken = [(s, a, r + 1, over) for s, a, r, over in taken]
    assert_true_steps(LAYOUTS[layout](parts), taken)


@pytest.mark.parametrize("layout", ["arrays", "table", "table with next states"])
@pytest.mark.parametrize("mode", MODES[:2])
def test_a_guess_names_both_modes(mode, layout):
    log = LAYOUTS[layout](rollout(mode)[0])
    if (
        mode == "same_step" and layout != "table"
    ):  # the actions sway what follows, so it is no guess
        assert len(log) == STEPS * ENVIRONMENTS
        assert "same_step" not in warned(log)
        return
    assert "same_step" in warned(log)
    assert "next_step" in warned(log)
    assert (len(log) == STEPS * ENVIRONMENTS) == (layout != "arrays")


@pytest.mark.parametrize("layout", ["episodes", "episodes with next states"])
@pytest.mark.parametrize("mode", MODES)
def test_numbered_episodes_are_read_rightly_or_warned_of(mode, layout):
    parts, taken = rollout(mode)
    log = LAYOUTS[layout](parts)
    assert ("next_step" in warned(log)) == (mode == "next_step")
    if mode != "next_step":
        assert_true_steps(log, taken)


def test_episodes_that_start_with_a_reward_have_no_resets():
    table = by_episode(as_table(rollout("disabled")[0])).assign(r=1)
    log = from_table(table, autoreset=True)
    assert len(log) == len(table)
    assert "no row was left out" in warned(log)


def test_shuffled_rows_cannot_show_their_mode():
    parts, taken = rollout("disabled")
    table = as_table(parts).drop(columns="env").sample(frac=1, random_state=0)
    assert "not in their logged order" in warned(from_table(table))
    log = from_table(table, autoreset="disabled")
    assert_true_steps(log, taken)
    assert "order" not in warned(log)


@pytest.mark.parametrize("autoreset", ["same_step", "disabled", False])
def test_states_shifted_by_one_teach_no_resets(autoreset):
    parts, taken = rollout("same_step")
    states, actions, rewards, following, over, cut = as_arrays(parts)
    states = np.concatenate([states, following[-1:]])
    log = fsee.Transitions(
        states[:-1], actions, rewards, states[1:], over, cut, autoreset=autoreset
    )
    assert_true_steps(log, taken)


def test_a_column_shifted_across_episodes_teaches_no_resets():
    table = pd.DataFrame({"id": np.arange(60) // 4, "x": np.arange(60) % 4, "a": 0, "r": 0})
    table["next_x"] = table.x.shift(-1)
    log = fsee.Transitions.from_steps(table, action="a", reward="r", episode="id")
    assert log._encoded.endings.tolist() == [0, 0, 0, 2] * 15


def test_true_final_observations_are_learned_from():
    log = fsee.Transitions(*rollout("disabled")[0], autoreset="disabled")
    assert set(log._encoded.endings.tolist()) == {0, 1}


@pytest.mark.parametrize("layout", ["arrays", "table", "table with next states"])
def test_resets_are_found_under_an_offset_of_all_rewards(layout):
    parts, taken = rollout("next_step")
    parts[2] = [reward + 1e6 for reward in parts[2]]
    log = LAYOUTS[layout](parts, autoreset="next_step")
    assert_true_steps(log, [(s, a, r + 1e6, over) for s, a, r, over in taken])


def test_the_buffer_of_stable_baselines3():
    """It holds final observations, actions shaped (T, N, 1), and flags as floats."""
    parts, taken = rollout("disabled")
    states, actions, rewards, following, over, cut = as_arrays(parts)
    arrays = states, actions[..., None], rewards.astype("f4"), following
    dones, timeouts = (over | cut).astype("f4"), cut.astype("f4")
    for mode in (None, "same_step"):
        log = fsee.Transitions(*arrays, dones * (1 - timeouts), timeouts, autoreset=mode)
        assert_true_steps(log, taken)
    assert not warned(log)
    assert "dones * (1 - timeouts)" in warned(fsee.Transitions(*arrays, dones, timeouts))
    unfilled = (np.concatenate([a, np.zeros_like(a[:50])]) for a in (*arrays, dones))
    assert "last 150 rows" in warned(fsee.Transitions(*unfilled))


def test_a_mode_that_does_not_fit_or_exist_is_refused():
    parts, _ = rollout("disabled")
    with pytest.raises(ValueError, match="not the rows of"):
        fsee.Transitions(*parts, autoreset="next_step")
    with pytest.raises(ValueError, match="autoreset must be"):
        fsee.Transitions(*parts, autoreset="same")


def test_next_step_needs_no_reset_after_the_last_row():
    log = fsee.Transitions([0, 1], [0, 0], [0, 1], [1, 2], [0, 1], autoreset="next_step")
    assert len(log) == 2


def test_a_warm_start_from_a_vector_log_of_dicts():
    log = fsee.Transitions(*rollout("next_step")[0], autoreset="next_step")
    agent = fsee.AutoFSEE(Walk.observation_space, Walk.action_space).warm_start(log)
    assert agent.selected_features == ["place"]
    assert agent.act({"place": 1, "wind": 0}, explore=False) == 0
