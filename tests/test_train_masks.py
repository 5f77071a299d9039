import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces

import fsee
from fsee import agents
from fsee.envs import AddDistractors
from reference.doors import SOURCES, Doors, doors

KINDS = [
    agents.AutoFSEE,
    agents.FSEE,
    agents.MetRMax,
    agents.LSERMax,
    agents.FlatRMax,
    agents.QLearning,
    agents.RandomAgent,
]


def trained(kind, env, steps=150):
    agent = kind(env.observation_space, env.action_space)
    fsee.train(agent, env, steps)
    return agent


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("kind", KINDS)
def test_every_agent_heeds_a_mask_from_beneath_wrappers(kind, source):
    env = AddDistractors(gym.wrappers.TimeLimit(doors(source), 7), 1)
    agent = trained(kind, env)
    fsee.evaluate(agent, env, 5)
    assert env.unwrapped.forbidden == 0
    assert env.unwrapped.taken == {0, 1, 2, 3}


@pytest.mark.parametrize("explore", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_a_new_agent_heeds_the_mask_in_its_observation(kind, explore):
    env = doors("observation")
    agent = kind(env.observation_space, env.action_space)
    observation = {"open": np.ones(4, np.int8), "action_mask": np.array([0, 0, 1, 0], np.int8)}
    assert {agent.act(observation, explore) for _ in range(20)} == {2}
    assert agent.act(observation, explore, mask=[0, 1, 0, 0]) == 1


def test_a_baseline_heeds_the_mask_of_each_part():
    agent = agents.RandomAgent(spaces.Discrete(2), spaces.MultiDiscrete([2, 3]))
    taken = {tuple(agent.act(0, mask=[0, 1, 1, 0, 1])) for _ in range(40)}
    assert taken == {(1, 0), (1, 2)}


def test_a_method_beneath_a_change_of_actions_is_not_used():
    env = gym.wrappers.TransformAction(
        doors("method"), lambda a: a - 1, spaces.Discrete(4, start=1)
    )
    with warnings.catch_warnings(action="error"):
        trained(agents.RandomAgent, env)
    assert env.unwrapped.forbidden > 0


def test_a_method_on_the_wrapper_that_changes_the_actions_is_used():
    class FirstTwo(gym.Wrapper):
        action_space = spaces.Discrete(2)

        def action_masks(self):
            return self.unwrapped.open[:2]

    trained(agents.RandomAgent, env := FirstTwo(doors("method")))
    assert (env.unwrapped.forbidden, env.unwrapped.taken) == (0, {0, 1})


def test_a_mask_that_does_not_fit_is_named_and_ignored():
    class Misfit(Doors):
        def action_masks(self):
            return [True]

    with pytest.warns(UserWarning, match=r"action_masks\(\) is ignored.* 4 choices") as caught:
        trained(agents.QLearning, Misfit("nowhere"), 3)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("source", SOURCES)
def test_an_agent_whose_act_takes_no_mask_is_given_none(source):
    class Old(agents.RandomAgent):
        def act(self, observation):
            return 0

    env = doors(source)
    assert fsee.evaluate(trained(Old, env), env, 2).total_reward == 0
