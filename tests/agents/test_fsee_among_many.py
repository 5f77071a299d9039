"""FS-EE and Met-RMax where the features have too many joint values to plan on."""

import io

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces

import fsee
from fsee.agents import FactoredRMax, MetRMax
from fsee.envs import AddDistractors
from reference.tasks import Corridor

QUICK = {"m": 7, "steps_per_k": 200}


def make(kind, env, **settings):
    return kind(env.observation_space, env.action_space, **settings)


@pytest.mark.parametrize("seed", range(2))
def test_passive_fsee_trades_stocks_among_forty_distractors(seed):
    task = gym.make("fsee/StockTrading-v0", sectors=2)
    env = AddDistractors(task, 40, seed)
    agent = make(fsee.FSEE, env, exploration="passive", max_k=3, seed=seed, **QUICK)
    history = fsee.train(agent, env, 2500, seed, factored_rewards=True)
    assert history.rewards[1200:].mean() > 0.7 * fsee.solve(task.unwrapped.mdp).gain
    assert agent.selected_features == list(task.unwrapped.mdp.feature_names)
    assert not agent.explain().warnings


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        (fsee.FSEE, {"exploration": "passive", **QUICK}),
        (fsee.FSEE, {"exploration": "passive", "select": False, "max_k": 2, **QUICK}),
        (fsee.FSEE, {"exploration": "directed", "max_k": 1, "horizon": 20, **QUICK}),
        (MetRMax, {"k": 1, "m": 7}),
    ],
)
def test_distractors_do_not_make_an_agent_act_at_random(kind, settings):
    env = AddDistractors(Corridor(), 30)
    agent = make(kind, env, **settings)
    fsee.train(agent, env, 2500)
    assert not [text for text in agent.explain().warnings if not text.startswith("K stops")]
    _, distractors = env.reset(seed=1)[0]
    for place in range(3):
        assert agent.act(({"place": place, "noise": 0}, distractors), explore=False) == 1


def test_directed_exploration_does_not_visit_every_set_of_distractors():
    env = AddDistractors(Corridor(), 50)
    agent = make(fsee.FSEE, env, horizon=20, max_k=2, m=3, steps_per_k=200)
    fsee.train(agent, env, 4000)
    assert agent.explain().notes[0].startswith("K is 2 ")
    assert not any("still exploring" in note for note in agent.explain().notes)
    assert agent.selected_features == ["place"]


@pytest.mark.parametrize(("arities", "k"), [([2, 50, 50, 50, 50], 4), ([2] * 17, 17)])
def test_met_rmax_says_when_it_cannot_have_k_parents(arities, k):
    observations = spaces.MultiDiscrete(arities, seed=0)
    agent = MetRMax(observations, spaces.Discrete(2), k=k, m=1)
    for step in range(40):
        agent.observe(observations.sample(), step % 2, 0.0, observations.sample())
    agent.act(observations.sample())
    assert agent.explain().warnings


def test_a_given_structure_is_planned_on_the_rewards_ancestors():
    env = AddDistractors(Corridor(), 30)
    names = make(fsee.FSEE, env).selected_features
    parents = {name: [name] for name in names}
    agent = make(FactoredRMax, env, parents=parents, reward_parents=[["place"]], m=5)
    fsee.train(agent, env, 500)
    assert not agent.explain().warnings
    assert agent.act(({"place": 1, "noise": 0}, env.reset()[0][1]), explore=False) == 1


@pytest.mark.parametrize("exploration", ["directed", "passive"])
def test_a_loaded_agent_goes_on_as_the_saved_one_does(exploration):
    env = AddDistractors(Corridor(), 20)
    agent = make(fsee.FSEE, env, exploration=exploration, horizon=20, max_k=2, **QUICK)
    fsee.train(agent, env, 330)
    fsee.save(agent, file := io.BytesIO())
    loaded = fsee.load(io.BytesIO(file.getvalue()))
    first, second = (fsee.train(each, env, 300, 1).rewards for each in (agent, loaded))
    np.testing.assert_array_equal(first, second)


def test_a_plan_that_cannot_hold_every_ancestor_keeps_the_strongest_and_says_so():
    observations, rng = spaces.MultiDiscrete([30] * 5, seed=0), np.random.default_rng(0)
    agent = MetRMax(observations, spaces.Discrete(2), k=1, m=3)
    state = observations.sample()
    for step in range(3000):  # each feature pays for the action that equals its parity, if heard
        action, following = step % 2, observations.sample()
        heard = rng.random(5) < [1, 0.7, 0.6, 0.5, 0.5]
        agent.observe(state, action, heard * (state % 2 == action), following)
        state = following
    assert [agent.act([first] * 5, explore=False) for first in (0, 1)] == [0, 1]
    (warning,) = agent.explain().warnings
    assert warning.startswith("The reward depends on more features than a plan can hold.")
    assert warning.endswith("It reads x0, x1, x2.")
