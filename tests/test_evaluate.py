import io

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces

import fsee
from fsee import agents
from reference.doors import doors


def trained(env, steps, kind=fsee.AutoFSEE, **settings):
    agent = kind(env.observation_space, env.action_space, **settings)
    fsee.train(agent, env, steps)
    return agent


def saved(agent):
    fsee.save(agent, file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("name", ["Taxi-v4", "CartPole-v1"])
def test_it_plays_as_the_agent_does_without_exploration(name):
    env = gym.make(name)
    agent = trained(env, 1500)
    history = fsee.evaluate(agent, env, 3, seed=5)
    for seed, earned in zip((5, 6, 7), history.episode_returns, strict=True):
        (observation, info), total, ends = env.reset(seed=seed), 0, ()
        while not any(ends):
            action = agent.act(observation, explore=False, mask=info.get("action_mask"))
            observation, reward, *ends, info = env.step(action)
            total += reward
        assert total == earned


@pytest.mark.parametrize("kind", [fsee.AutoFSEE, fsee.FSEE, agents.QLearning, agents.RandomAgent])
def test_it_leaves_the_agent_unchanged(kind):
    before = saved(agent := trained(env := doors("info"), 200, kind))
    assert len(fsee.evaluate(agent, env).episode_returns) == 20
    assert saved(agent) == before


def test_every_episode_has_a_cap():
    agent = trained(env := gym.make("fsee/Toggle-v0"), 10, agents.RandomAgent)
    assert fsee.evaluate(agent, env, 1).episode_ends.tolist() == [10_000]
    assert fsee.evaluate(agent, env, 2, max_steps=3).episode_ends.tolist() == [3, 6]
    longer = gym.make("fsee/Toggle-v0", max_episode_steps=10_001)
    assert fsee.evaluate(agent, longer, 1).episode_ends.tolist() == [10_001]


def test_bad_arguments_are_refused():
    agent = trained(env := gym.make("FrozenLake-v1"), 1)
    with pytest.raises(ValueError, match="episodes"):
        fsee.evaluate(agent, env, 0)
    with pytest.raises(ValueError, match="max_steps"):
        fsee.evaluate(agent, env, max_steps=0)
    with pytest.raises(TypeError, match="not a vector environment"):
        fsee.evaluate(agent, gym.make_vec("FrozenLake-v1", 2))


def test_action_values_differ_by_discounted_returns():
    agent = fsee.AutoFSEE(spaces.Discrete(2), spaces.Discrete(3), discount=0.5)
    assert agent.action_values(0).tolist() == [0, 0, 0]
    for step in range(600):  # action 1 pays 1 at once, and action 2 leads to a state that pays 6
        state, action = step % 2, step % 3
        agent.observe(state, action, 6 * state + (action == 1), int(action == 2))
    assert np.diff(agent.action_values(0)) == pytest.approx([1, 2], abs=0.1)
    assert agent.action_values(0).argmax() == agent.act(0, explore=False)
    assert np.isneginf(agent.action_values(0, mask=[1, 1, 0])).tolist() == [False, False, True]
    with pytest.raises(ValueError, match="part by part"):
        fsee.AutoFSEE(spaces.Discrete(2), spaces.MultiBinary(20)).action_values(0)


@pytest.mark.parametrize("kind", [fsee.AutoFSEE, fsee.FSEE, fsee.agents.MetRMax, agents.QLearning])
def test_explain_warns_while_the_reward_has_never_varied(kind):
    agent = kind(spaces.Discrete(2), spaces.Discrete(2))
    assert not agent.explain().warnings
    for step in range(30):
        agent.observe(step % 2, 0, -1, 0)
    assert agent.explain().warnings[0].startswith("The reward never varied: it was -1 on all 30")
    agent.observe(0, 1, 0, 0)
    assert "never varied" not in str(agent.explain())


def test_a_constant_reward_with_endings_is_only_noted():
    explanation = trained(gym.make("CartPole-v1"), 200).explain()
    assert explanation.notes[0].startswith("The reward never varied: it was 1 on all 200 steps")
    assert not explanation.warnings
