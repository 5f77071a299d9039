import copy
import io
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces

import fsee
from fsee import train
from fsee.envs import AddDistractors, BinObservation
from reference.tasks import CLIFF


class Scripted:
    """Always takes action 0, and drops a feature after its third step."""

    def __init__(self):
        self.seen = []

    @property
    def selected_features(self):
        return ["a", r"$\oops$"] if len(self.seen) < 3 else ["a"]

    def act(self, observation):
        return 0

    def observe(self, *transition):
        self.seen.append(transition)


def test_records_episodes_and_selections():
    agent = Scripted()
    history = train(agent, gym.make(CLIFF, max_episode_steps=4), steps=10)
    assert history.total_reward == -10
    assert history.episode_ends.tolist() == [4, 8]
    assert history.episode_returns.tolist() == [-4, -4]
    assert history.selections == ((0, ("a", r"$\oops$")), (3, ("a",)))
    assert (agent.seen[3][3], agent.seen[4][0]) == (0, 36), "no transition crosses a reset"


def test_factored_rewards_reach_the_agent():
    agent = Scripted()
    history = train(agent, gym.make("fsee/StockTrading-v0"), 50, factored_rewards=True)
    factors = np.array([transition[2] for transition in agent.seen])
    assert factors.shape == (50, 6)
    assert factors.sum(axis=1).tolist() == history.rewards.tolist()
    with pytest.raises(ValueError, match="reward_factors"):
        train(agent, gym.make("FrozenLake-v1"), 5, factored_rewards=True)


@pytest.mark.parametrize("name", ["FrozenLake-v1", "fsee/Toggle-v0"])
def test_the_plot_keeps_names_as_text(name):
    figure = train(Scripted(), gym.make(name), 300).plot()
    figure.savefig(io.BytesIO())
    assert [label.get_text() for label in figure.axes[1].get_yticklabels()] == ["a", r"$\oops$"]


class Guess(gym.Env):
    """Pays for guessing a bit. It keeps one observation, and hands it out through `given`."""

    action_space = spaces.Discrete(2)
    observation_space = spaces.Dict(
        last=spaces.Discrete(2), parts=spaces.Tuple([spaces.MultiBinary(3)])
    )

    def __init__(self, given):
        self.given, self.factors = given, np.zeros(1)
        self.state = {"last": 0, "parts": (np.zeros(3, np.int8),)}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.step(0)[0], {}

    def step(self, action):
        (bits,) = self.state["parts"]
        self.factors[0], self.state["last"] = action == bits[1], int(action)
        bits[:] = self.np_random.integers(2, size=3)
        info = {"reward_factors": self.given(self.factors)}
        return self.given(self.state), self.factors[0], False, bool(bits.all()), info


GIVEN = (copy.deepcopy, lambda same: same)


@pytest.mark.parametrize("wrap", [lambda env: env, BinObservation, lambda e: AddDistractors(e, 2)])
def test_an_agent_keeps_what_it_saw_when_the_environment_reuses_it(wrap):
    agents = Scripted(), Scripted()
    for agent, given in zip(agents, GIVEN, strict=True):
        train(agent, wrap(Guess(given)), 40, factored_rewards=True)
    assert repr(agents[0].seen) == repr(agents[1].seen)


@pytest.mark.parametrize("given", GIVEN)
def test_a_users_own_loop_learns_from_a_reused_observation(given):
    env = Guess(given)
    agent = fsee.AutoFSEE(env.observation_space, env.action_space)
    observation, _ = env.reset(seed=0)
    for _ in range(500):
        following, reward, *_ = env.step(action := agent.act(observation))
        agent.observe(observation, action, reward, following)
        observation = following
    assert list(agent.selected_features) == ["parts[0][1]"]


@pytest.mark.parametrize("text", [spaces.Text(9), spaces.Space(dtype=str)])
def test_a_text_field_is_left_out_with_one_warning(text):
    env = Guess(copy.deepcopy)
    env.observation_space = spaces.Dict({**env.observation_space, "mission": text})
    env.state["mission"] = "guess"
    with warnings.catch_warnings(record=True, action="always") as caught:
        env = AddDistractors(BinObservation(env), 2)
        agent = fsee.AutoFSEE(env.observation_space, env.action_space)
        train(agent, env, 20)
    assert [str(each.message) for each in caught] == ["mission is text, so it is left out."]
    assert "mission" not in agent.explain()


@pytest.mark.parametrize("run", [lambda *both: train(*both, 10), fsee.evaluate])
def test_swapped_arguments_and_spaces_are_named(run):
    env = gym.make("FrozenLake-v1")
    with pytest.raises(TypeError, match="agent first"):
        run(env, fsee.AutoFSEE(env.observation_space, env.action_space))
    foreign = r"action 15, which is not in .* Discrete\(4\)"
    with pytest.warns(UserWarning, match=foreign), pytest.raises((KeyError, ValueError)):
        run(fsee.AutoFSEE(env.action_space, env.observation_space), env)


def test_an_agent_may_have_only_some_of_the_actions():
    env = gym.make("FrozenLake-v1")
    agent = fsee.AutoFSEE(env.observation_space, spaces.Discrete(2))
    assert "no steps yet" in agent.explain().notes[0]
    assert len(train(agent, env, 10).rewards) == 10
