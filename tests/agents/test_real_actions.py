import copy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.spaces import Box, Discrete

import fsee
from fsee._encode.actions import Actions
from fsee.agents import RandomAgent

WHOLE, REAL = Discrete(2), Box(0, 1, (1,))
MIXED = spaces.Dict(gear=Discrete(2, start=1), pedals=spaces.Tuple([Box(-0.1, 0.7, ())]))


def every_action(space):
    actions = Actions.of(space)
    return [actions.decode(number) for number in range(actions.n)]


@pytest.mark.parametrize(
    ("space", "observations", "arities"),
    [
        (Box(-1, 1, (1,)), REAL, (9,)),
        (Box(-1, 1, (2,)), REAL, (7, 7)),
        (Box(-1, 1, (3,)), REAL, (3,) * 3),
        (Box(-1, 1, (2, 2)), WHOLE, (3,) * 4),
        (Box(-1, 1, (2, 2)), REAL, (2,) * 4),
        (Box(-1, 1, (12,)), WHOLE, (3,) * 12),
        (spaces.Tuple([Discrete(10), REAL]), WHOLE, (10, 5)),
        (Box(np.float32([0, 5]), np.float32([1, 5])), WHOLE, (9, 1)),
    ],
)
def test_the_number_of_levels(space, observations, arities):
    agent = fsee.AutoFSEE(observations, space)
    assert agent._actions.parts.arities == arities
    observation = observations.sample()
    action = agent.act(observation)
    assert space.contains(action)
    agent.observe(observation, action, 0, observation)
    assert copy.deepcopy(agent)._actions == agent._actions


def test_levels_hold_both_bounds_and_the_middle():
    assert np.ravel(every_action(Box(-2, 2, (1,)))).tolist() == np.arange(-2, 2.1, 0.5).tolist()


@pytest.mark.parametrize("space", [MIXED, Box(-0.3, 0.1, (2,), np.float64)])
def test_each_level_is_in_the_space_and_keeps_its_number(space):
    for number, action in enumerate(every_action(space)):
        assert space.contains(action)
        assert Actions.of(space).encode(action) == number


def test_observe_takes_the_nearest_level():
    agent = RandomAgent(WHOLE, MIXED)
    for pedal in (-0.1, -0.06, -0.04, 0, 0.7):
        agent.observe(0, {"gear": 2, "pedals": (pedal,)}, 0, 0)
    assert agent._log.arrays()[1].tolist() == [9, 9, 10, 10, 17]
    for gear, pedal in ((2, 0.71), (2, np.nan), (0, 0.5)):
        with pytest.raises(ValueError, match="outside its range"):
            agent.observe(0, {"gear": gear, "pedals": (pedal,)}, 0, 0)


@pytest.mark.parametrize("high", [np.inf, np.finfo(np.float32).max])
def test_an_unbounded_box_is_refused(high):
    with pytest.raises(ValueError, match=r"'action.push\[0\]' is unbounded.*finite low and high"):
        fsee.AutoFSEE(WHOLE, spaces.Dict(push=Box(0, high, (1,))))


def test_only_the_discrete_parts_take_a_mask():
    agent = RandomAgent(WHOLE, MIXED)
    assert {agent.act(0, mask={"gear": [0, 1], "pedals": (None,)})["gear"] for _ in range(9)} == {2}
    with pytest.raises(ValueError, match="takes no mask"):
        agent.act(0, mask={"gear": None, "pedals": ([1] * 9,)})


def test_it_learns_a_dose_from_a_log():
    rng = np.random.default_rng(0)
    needs, doses = rng.integers(2, size=2001), rng.random(2000)
    rewards = -np.abs(doses - 0.25 - 0.5 * needs[:-1])
    log = fsee.Transitions(needs[:-1], doses, rewards, needs[1:])
    agent = fsee.AutoFSEE(WHOLE, REAL).warm_start(log)
    assert [agent.act(need, explore=False)[0] for need in (0, 1)] == [0.25, 0.75]


def test_it_swings_up_the_pendulum_and_is_saved(tmp_path):
    env = gym.make("Pendulum-v1")
    agent = fsee.AutoFSEE(env.observation_space, env.action_space)
    fsee.train(agent, env, 5000)
    assert "at 9 levels" in str(agent.explain())
    fsee.save(agent, tmp_path / "agent.fsee")
    loaded = fsee.load(tmp_path / "agent.fsee")
    assert fsee.evaluate(loaded, env, 10).episode_returns.mean() > -400
    assert np.array_equal(*(fsee.train(each, env, 50).rewards for each in (agent, loaded)))
