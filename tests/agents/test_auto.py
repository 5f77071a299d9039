import itertools

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.wrappers import TransformReward

from fsee import AutoFSEE, solve, train
from fsee.agents import RandomAgent
from fsee.envs import AddDistractors
from reference.tasks import Cliff, Corridor, Task


class Chain(Task):
    """The action sets `a`, which passes to `b` and then to `c`, which pays. `echo` only listens."""

    def __init__(self):
        super().__init__(a=2, b=2, c=2, echo=2)

    def move(self, action, a, b, c, echo):
        return [value ^ self.coin(0.1) for value in (action, a, b, c)], [c]


class Parity(Task):
    """`won` turns on when the action is the parity of three coins, of which no two tell a thing."""

    def __init__(self):
        super().__init__(won=2, x=2, y=2, z=2)

    def move(self, action, won, x, y, z):
        return (action == x ^ y ^ z, self.coin(), self.coin(), self.coin()), [won]


class Seasons(Task):
    """`bonus` is a coin that pays only once `open` is set from outside."""

    open = False

    def __init__(self):
        super().__init__(lamp=2, bonus=2)

    def move(self, action, lamp, bonus):
        return (action, self.coin()), [lamp, bonus * self.open]


def trained(env, steps, seed=0, **settings):
    agent = AutoFSEE(env.observation_space, env.action_space, seed=seed, **settings)
    return agent, train(agent, env, steps, seed)


def stock(distractors):
    return AddDistractors(gym.make("fsee/StockTrading-v0", sectors=2), distractors)


def test_stock_trading_is_learned_exactly_from_a_scalar_reward():
    env = stock(20)
    agent, _ = trained(env, 2000)
    expected = {}
    for e in (1, 2):
        rising = [f"rising_{e}_1", f"rising_{e}_2"]
        expected |= {f"owned_{e}": [f"owned_{e}"]} | dict.fromkeys(rising, rising)
    assert agent.parents == expected
    assert agent.reward_parents == agent.selected_features == list(expected)
    assert (agent.termination_parents, agent.planner) == ([], "exact")
    assert [item.feature for item in agent.explain().evidence if item.kept] == list(expected)
    late = train(agent, env, 3000, seed=1).rewards.mean()
    assert late > 0.85 * solve(env.unwrapped.mdp).gain


def test_a_chain_keeps_the_ancestors_of_the_reward_and_not_its_children():
    agent, history = trained(AddDistractors(Chain(), 10), 1500)
    assert agent.parents == {"a": [], "b": ["a"], "c": ["b"]}
    assert agent.reward_parents == ["c"]
    assert history.rewards[-1000:].mean() > 0.7  # the best is 0.756, and chance 0.5


def test_three_way_parity_is_found():
    agent, history = trained(AddDistractors(Parity(), 10), 1500)
    assert agent.parents == {"won": ["x", "y", "z"], "x": [], "y": [], "z": []}
    assert history.rewards[-300:].mean() > 0.95


def test_a_feature_that_only_ends_episodes_is_kept():
    agent, history = trained(AddDistractors(Cliff(), 5), 600)
    assert (agent.reward_parents, agent.termination_parents) == ([], ["edge"])
    assert agent.selected_features == ["edge"]
    assert np.count_nonzero(history.episode_ends > 300) < 15  # about 100 by chance


def test_a_dropped_feature_comes_back():
    env = Seasons()
    agent, _ = trained(env, 300)
    assert agent.selected_features == ["lamp"]
    env.open = True
    train(agent, env, 500, seed=1)
    assert agent.selected_features == ["lamp", "bonus"]


@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e6, 0), (1, 1e4), (3, -1e4)])
def test_the_scale_and_offset_of_the_reward_do_not_matter(scale, offset):
    plain, expected = trained(stock(5), 1000)
    agent, history = trained(TransformReward(stock(5), lambda r: scale * r + offset), 1000)
    assert agent.parents == plain.parents
    earned = (history.rewards[-500:].mean() - offset) / scale
    # The runs may part ways, so they earn alike but not the same. Chance earns 0.
    assert earned == pytest.approx(expected.rewards[-500:].mean(), rel=0.25)


def test_a_large_ring_uses_the_fitted_planner_and_says_so():
    agent, history = trained(gym.make("fsee/SysAdmin-v0", machines=20), 2000)
    assert (len(agent.selected_features), agent.planner) == (20, "fitted")
    assert any("plans with fitted values" in note for note in agent.explain().notes)
    env = gym.make("fsee/SysAdmin-v0", machines=20)
    chance = train(RandomAgent(env.observation_space, env.action_space), env, 2000)
    assert history.rewards[-1000:].mean() > 1.25 * chance.rewards[-1000:].mean()


def test_selection_can_be_turned_off():
    agent, _ = trained(AddDistractors(Chain(), 2), 200, select=False)
    assert agent.selected_features == agent.feature_names


def test_one_seed_gives_one_run():
    first, again = (trained(stock(5), 400)[1] for _ in range(2))
    np.testing.assert_array_equal(first.rewards, again.rewards)
    assert first.selections == again.selections
    env = stock(5)
    other = train(AutoFSEE(env.observation_space, env.action_space, seed=1), env, 400)
    assert not np.array_equal(first.rewards, other.rewards)


def test_acting_without_exploring_is_best_and_leaves_learning_alone():
    env = Corridor()
    (agent, _), (untouched, _) = trained(env, 200), trained(env, 200)
    states = [{"place": place, "noise": noise} for place in range(3) for noise in range(2)]
    assert [agent.act(state, explore=False) for state in states] == [1] * 6
    runs = [train(each, env, 100, seed=1).rewards for each in (agent, untouched)]
    np.testing.assert_array_equal(*runs)


def test_an_offset_in_the_rewards_changes_nothing():
    rng = np.random.default_rng(0)
    agent = AutoFSEE(gym.spaces.MultiBinary(3), gym.spaces.Discrete(2))
    states = rng.integers(2, size=(401, 3))
    for state, following in itertools.pairwise(states):
        action = agent.act(state)
        agent.observe(state, action, 1e9 + (action == state[1]), following)
    assert [agent.act(state, explore=False) for state in states[:20]] == states[:20, 1].tolist()


class Sparks(Task):
    """Each lit lamp may set the house alight for good. Action 1 guards it for a step, at a cost."""

    def __init__(self):
        super().__init__(house=2, **{f"lamp{i}": 2 for i in range(8)})

    def move(self, action, house, **lamps):
        lamps = lamps.values()
        alight = not self.coin(0.1) if house else not action and self.coin(0.06 * sum(lamps))
        lit = [self.coin(0.06) for _ in lamps]
        return [int(alight), *lit], [-10 * house - 0.5 * action - 0.1 * sum(lamps)]


@pytest.mark.parametrize("seed", range(3))
def test_many_weak_causes_are_not_taken_for_chance(seed):
    env = Sparks()
    agent = AutoFSEE(env.observation_space, env.action_space, seed=seed)
    calm = seen = env.reset(seed=seed)[0]
    for action in np.random.default_rng(seed).integers(2, size=4000):
        following, reward, *_ = env.step(action)
        agent.observe(seen, action, reward, following, False)
        seen = following
    assert agent.act(calm, explore=False) == 0
    assert sum(agent.act(calm | {f"lamp{i}": 1}, explore=False) for i in range(8)) >= 7
