"""AutoFSEE past small product spaces: reachable states, parts, masks and real values."""

import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces

import fsee
from fsee import AutoFSEE, train
from fsee.agents import RandomAgent
from fsee.envs import AddDistractors, KeepFeatures


class Lock(gym.Env):
    """The right action sets the next of 24 bits, and a wrong one clears them. The last pays."""

    observation_space, action_space = spaces.MultiBinary(24), spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.depth = 0
        return np.zeros(24, np.int8), {}

    def step(self, action):
        self.depth = (self.depth + 1) * int(action == (self.depth % 3 == 0))
        is_open = self.depth == 24
        return np.int8(np.arange(24) < self.depth), float(is_open), is_open, False, {}


class Plants(gym.Env):
    """A watered plant is wet, and a wet one may dry. Dry ones cost 2, and watering one costs 1."""

    def __init__(self, count=14):
        self.observation_space = self.action_space = spaces.MultiBinary(count)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.dry = np.zeros(self.action_space.n, np.int8)
        return self.dry, {}

    def step(self, action):
        reward = -2.0 * self.dry.sum() - np.sum(action)
        self.dry = np.int8((self.dry | (self.np_random.random(len(self.dry)) < 0.3)) > action)
        return self.dry, reward, False, False, {}


class Gate(gym.Env):
    """Action 1 pays, but is allowed only while the gate is open. Action 2 opens it, at a cost."""

    observation_space = spaces.Dict(open=spaces.Discrete(2), coin=spaces.Discrete(2))
    action_space = spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.shown(0)

    def step(self, action):
        assert self.mask[action]
        observation, info = self.shown(int(action == 2))
        return observation, [0, 3, -1][action], False, False, info

    def shown(self, is_open):
        self.mask = np.int8([1, is_open, 1])
        return {"open": is_open, "coin": int(self.np_random.integers(2))}, {
            "action_mask": self.mask
        }


def trained(env, steps):
    agent = AutoFSEE(env.observation_space, env.action_space)
    return agent, train(agent, env, steps)


def planner_note(agent):
    return agent.explain().notes[-1]


def test_a_long_lock_is_opened_on_a_graph_of_reachable_states():
    agent, history = trained(AddDistractors(Lock(), 5), 1500)
    assert history.rewards[-480:].sum() >= 15  # of 20; by chance, one in 2^24 tries opens it
    assert (agent.planner, "graph" in planner_note(agent)) == ("graph", True)
    assert not any(name.startswith("distractor") for name in agent.selected_features)


def test_each_part_of_an_action_is_learned_by_itself():
    agent, _ = trained(AddDistractors(Plants(), 3), 500)
    assert agent.parents == {f"x{i}": [f"x{i}"] for i in range(14)}
    assert (agent.planner, "fitted values" in planner_note(agent)) == ("fitted", True)
    dry, noise = np.int8(np.arange(14) % 3 == 0), {"distractor": np.zeros(3, np.int8)}
    np.testing.assert_array_equal(agent.act((dry, noise), explore=False), dry)
    mask = np.int8([0, 1, *[2] * 12])  # the first must be off and the second on
    assert agent.act((dry, noise), explore=False, mask=mask).tolist() == [0, 1, *dry[2:]]


def test_only_auto_fsee_takes_more_actions_than_can_be_listed():
    space = spaces.MultiDiscrete([3] * 80)
    agent = AutoFSEE(spaces.Discrete(2), space)
    for step in range(6):
        action = agent.act(step % 2)
        assert action in space
        agent.observe(step % 2, action, 0, 0)
    with pytest.raises(ValueError, match="limit of 4,096"):
        RandomAgent(spaces.Discrete(2), space)


def test_a_log_of_actions_with_parts_starts_an_agent():
    rng = np.random.default_rng(0)
    states, actions = rng.integers(2, size=(400, 2)), rng.integers(2, size=(400, 8))
    rewards = actions[:, 3] * (2 * states[:, 0] - 1)
    agent = AutoFSEE(spaces.MultiBinary(2), spaces.MultiBinary(8))
    agent.warm_start(fsee.Transitions(states, actions, rewards, states[::-1]))
    assert [agent.act([bit, 0], explore=False)[3] for bit in (0, 1)] == [0, 1]


def test_masks_are_kept_to_learned_and_planned_by():
    agent, history = trained(Gate(), 300)
    assert history.rewards[-100:].mean() > 0.9
    assert agent.selected_features == ["open"]
    assert agent.explain()["open"].reason == "the action mask depends on it"
    assert [agent.act({"open": bit, "coin": 0}, explore=False) for bit in (0, 1)] == [2, 1]
    assert agent.act({"open": 1, "coin": 0}, explore=False, mask=[True, False, False]) == 0


@pytest.mark.parametrize(
    ("space", "mask", "only"),
    [
        (spaces.Discrete(3, start=5), [0, 0, 1], 7),
        (spaces.MultiDiscrete([2, 3]), (np.int8([0, 1]), np.int8([0, 0, 1])), [1, 2]),
        (spaces.MultiDiscrete([2, 3]), [0, 1, 0, 0, 1], [1, 2]),
        (spaces.MultiBinary(2), [[0, 1], [1, 0]], [1, 0]),
        (spaces.Tuple([spaces.Discrete(1), spaces.Discrete(2)]), (None, [0, 1]), [0, 1]),
        (spaces.Tuple([spaces.Discrete(2)] * 2), ([1, 0], [0, 1]), [0, 1]),
    ],
)
def test_a_mask_has_the_form_that_the_space_samples_by(space, mask, only):
    agent = AutoFSEE(spaces.Discrete(2), space)
    np.testing.assert_array_equal(agent.act(0, mask=mask), only)


@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        ([1, 1], "each of 3"),
        ([0, 0, 0], "allows no action"),
        ([2, 1, 1], "a 0 or a 1"),
        ("yes", "numbers"),
    ],
)
def test_a_bad_mask_is_refused_by_act_and_ignored_by_train(mask, cause):
    class Odd(Gate):
        def shown(self, _):
            return super().shown(1)[0], {"action_mask": mask}

    agent = AutoFSEE(Odd.observation_space, Odd.action_space)
    with pytest.raises(ValueError, match=cause):
        agent.act({"open": 0, "coin": 0}, mask=mask)
    with pytest.warns(UserWarning, match=cause):
        train(agent, Odd(), 3)


def test_a_multi_binary_mask_of_ones_is_ambiguous():
    with pytest.raises(ValueError, match="Give 2 for a part that may be on"):
        AutoFSEE(spaces.Discrete(2), spaces.MultiBinary(3)).act(0, mask=[1, 1, 0])


def test_a_pole_is_balanced_on_real_values_among_distractors():
    env = AddDistractors(gym.make("CartPole-v1"), 4)
    agent, history = trained(env, 1200)
    assert history.episode_returns.max() >= 300
    assert {"x2", "x3"} <= set(agent.selected_features) <= {"x0", "x1", "x2", "x3"}
    assert (agent.planner, "grid" in planner_note(agent)) == ("grid", True)
    kept = KeepFeatures(env, agent.selected_features)
    assert kept.reset(seed=0)[0] in kept.observation_space


def test_a_car_finds_the_hilltop_with_no_reward_to_lead_it():
    _, history = trained(gym.make("MountainCar-v0"), 2000)
    assert history.episode_returns[-3:].mean() > -170


def test_masks_are_learned_on_whole_numbers_in_a_real_box():
    class RealGate(Gate):
        observation_space = spaces.Dict(open=spaces.Discrete(2), coin=spaces.Box(0, 1, ()))

    agent, history = trained(RealGate(), 300)
    assert history.rewards[-100:].mean() > 0.8
    assert [agent.act({"open": bit, "coin": 0.5}, explore=False) for bit in (0, 1)] == [2, 1]
    assert (agent.planner, agent.explain().warnings) == ("exact", ())


def test_real_values_are_checked():
    box = spaces.Box(-np.inf, np.inf, (2,))
    agent = AutoFSEE(spaces.Dict(place=box, gear=spaces.Discrete(3)), spaces.Discrete(2))
    with pytest.raises(ValueError, match=r"'place\[1\]' is nan"):
        agent.act({"place": [0, np.nan], "gear": 0})
    with pytest.raises(ValueError, match="'gear' is 3"):
        agent.act({"place": [0, 0], "gear": 3})


@pytest.mark.parametrize(
    ("make", "steps"),
    [(Lock, 600), (lambda: Plants(8), 150), (Gate, 50), (lambda: gym.make("CartPole-v1"), 120)],
    ids=["graph", "parts", "masks", "reals"],
)
def test_a_saved_agent_goes_on_exactly(make, steps):
    agent, _ = trained(make(), steps)
    loaded = pickle.loads(pickle.dumps(agent))
    assert loaded.explain() == agent.explain()
    runs = [train(each, make(), 100, seed=1) for each in (agent, loaded)]
    np.testing.assert_array_equal(*(run.rewards for run in runs))
    np.testing.assert_array_equal(*(each._log.arrays()[1] for each in (agent, loaded)))
