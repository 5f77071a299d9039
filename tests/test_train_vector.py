from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.vector import AsyncVectorEnv, SyncVectorEnv

import fsee
from reference.doors import SOURCES, doors

MODES = "NextStep", "SameStep", "Disabled"
pytestmark = [
    pytest.mark.skipif(not hasattr(gym.vector, "AutoresetMode"), reason="needs Gymnasium 1.1"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


class Count(gym.Env):
    """Counts to `length`, and pays `length` a step. An odd one terminates; an even truncates."""

    observation_space, action_space = spaces.Discrete(200), spaces.Discrete(2)

    def __init__(self, length):
        self.length = length

    def reset(self, *, seed=None, options=None):
        self.count = 0
        return 0, {}

    def step(self, action):
        self.count += 1
        ends, odd = self.count == self.length, self.length % 2 == 1
        info = {"reward_factors": np.array([self.count, self.length - self.count])}
        return self.count, self.length, ends and odd, ends and not odd, info


class Recorder:
    selected_features = ()

    def __init__(self):
        self.seen = []

    def act(self, observation):
        return 0

    def observe(self, *step):
        self.seen.append(step)


def counts(lengths, **settings):
    return SyncVectorEnv([partial(Count, length) for length in lengths], **settings)


@pytest.mark.parametrize("wrap", [lambda env: env, gym.wrappers.vector.DictInfoToList])
@pytest.mark.parametrize("mode", MODES)
def test_only_true_steps_are_learned(mode, wrap):
    env, agent = wrap(counts([1, 2, 5], autoreset_mode=mode, copy=False)), Recorder()
    history = fsee.train(agent, env, 100, factored_rewards=True)
    assert len(agent.seen) == len(history.rewards) == 100
    for count, _, factors, following, terminated, truncated in agent.seen:
        length = factors.sum()
        assert following == count + 1 == factors[0]
        assert terminated == (following == length != 2)
        assert truncated == (following == length == 2)
    ended = [step[2].sum() for step in agent.seen if step[4] or step[5]]
    assert set(ended) == {1, 2, 5}
    assert history.episode_returns.tolist() == [length**2 for length in ended]
    assert np.diff(history.episode_ends, prepend=0).tolist() == ended
    assert history.total_reward == sum(step[2].sum() for step in agent.seen)


def test_unfinished_episodes_keep_the_order_of_their_steps():
    assert fsee.train(Recorder(), counts([98, 99]), 5).rewards.tolist() == [98, 99, 98, 99, 98]


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("kind", [SyncVectorEnv, AsyncVectorEnv])
def test_each_copy_has_its_own_mask(kind, mode, source):
    env = kind([partial(doors, source)] * 3, autoreset_mode=mode)
    agent = fsee.AutoFSEE(env.single_observation_space, env.single_action_space)
    fsee.train(agent, gym.vector.VectorWrapper(env), 200)
    forbidden = env.get_attr("forbidden")
    env.close()
    assert forbidden == (0, 0, 0)
    patterns, places = agent._log.masks.arrays()
    assert places.min() >= 0
    assert np.array_equal(patterns[places], agent._log.arrays()[0][:, -4:])


@pytest.mark.parametrize("kind", [SyncVectorEnv, AsyncVectorEnv])
def test_a_method_beneath_a_change_of_actions_is_not_used(kind):
    shifted = spaces.Discrete(4, start=1)
    env = kind(
        [lambda: gym.wrappers.TransformAction(doors("method"), lambda a: a - 1, shifted)] * 2
    )
    agent = fsee.agents.RandomAgent(env.single_observation_space, shifted)
    history = fsee.train(agent, env, 50)
    env.close()
    assert history.rewards.min() == -100


def test_a_users_own_loop_may_act_for_every_copy_before_it_observes():
    agent = fsee.AutoFSEE(spaces.MultiBinary(2), spaces.Discrete(2))
    batch = np.array([[1, 0], [0, 1], [1, 1]], np.int8)
    actions = [agent.act(row, mask=row) for row in batch]
    for row, action in zip(batch, actions, strict=True):
        agent.observe(row, action, 0, row)
    agent.observe(batch[0], 0, 0, batch[0])
    patterns, places = agent._log.masks.arrays()
    assert np.array_equal(patterns[places[:3]], batch)
    assert (places[3:] < 0).all(), "a mask serves one step"


@pytest.mark.parametrize("name", ["CartPole-v1", "Pendulum-v1", "Blackjack-v1"])
def test_gymnasiums_own_vector_environments(name):
    env = gym.wrappers.vector.RecordEpisodeStatistics(gym.make_vec(name, 2), buffer_length=1000)
    agent = fsee.AutoFSEE(env.single_observation_space, env.single_action_space)
    returns = fsee.train(agent, env, 400).episode_returns
    assert len(returns) >= len(env.return_queue) - 1 > 0
    assert returns == pytest.approx(list(env.return_queue)[: len(returns)])
