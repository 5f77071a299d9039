import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces

import fsee
from fsee import _core
from reference.tasks import Cliff, Corridor, HiddenParent, Stuck, TwoLamps

both_ways = pytest.mark.parametrize("exploration", ["directed", "passive"])


def new(env, **settings):
    quick = {"m": 20, "horizon": 200, "steps_per_k": 500}
    return fsee.FSEE(env.observation_space, env.action_space, **quick | settings)


def trained(env, steps, seed=0, factored_rewards=False, **settings):
    agent = new(env, seed=seed, **settings)
    fsee.train(agent, env, steps, seed, factored_rewards=factored_rewards)
    return agent


@both_ways
@pytest.mark.parametrize("seed", range(3))
def test_toggle_needs_f1_alone(exploration, seed):
    env = gym.make("fsee/Toggle-v0")
    agent = trained(env, 8000, seed, exploration=exploration, m=100, steps_per_k=2000, max_k=1)
    assert agent.selected_features == agent.reward_parents == ["f1"]
    assert [name for name, evidence in agent.explain().items() if not evidence.kept] == ["f2", "f3"]


def test_without_selection_every_feature_stays():
    agent = trained(Corridor(), 1500, select=False)
    assert agent.selected_features == ["place", "noise"]
    assert agent.reward_parents == ["place"]


@both_ways
@pytest.mark.parametrize("test", ["calibrated", "literal"])
def test_a_delayed_reward(exploration, test):
    agent = trained(Corridor(), 2000, exploration=exploration, test=test, epsilon=0.3)
    assert agent.parents == {"place": ["place"]}
    assert [agent.act({"place": p, "noise": 0}, explore=False) for p in range(3)] == [1, 1, 1]


@both_ways
@pytest.mark.parametrize(("factored", "max_k"), [(True, 1), (False, 2)])
def test_a_sum_needs_a_larger_k_than_its_factors(exploration, factored, max_k):
    agent = trained(TwoLamps(), 5000, 0, factored, exploration=exploration, max_k=max_k, r_max=1.25)
    assert agent.selected_features == agent.reward_parents == ["left", "right"]
    assert agent.act({"left": 0, "right": 0, "noise": 0}, explore=False) == 1


@both_ways
def test_a_feature_that_only_ends_episodes_is_kept(exploration):
    env = Cliff()
    agent = trained(env, 2000, exploration=exploration)
    assert (agent.reward_parents, agent.termination_parents) == ([], ["edge"])
    assert "edge" in agent.selected_features
    assert len(fsee.train(agent, env, 200).episode_ends) == 0


def test_truncation_is_not_termination():
    agent = trained(gym.wrappers.TimeLimit(Corridor(), 7), 2000)
    assert agent.termination_parents == []
    assert agent.parents == {"place": ["place"]}


@both_ways
@pytest.mark.parametrize(("max_k", "reached"), [(1, 1), (2, 2), (9, 3), (None, 3)])
def test_k_stops_at_max_k_or_the_number_of_features(exploration, max_k, reached):
    agent = trained(TwoLamps(), 1500, exploration=exploration, max_k=max_k, m=3, steps_per_k=50)
    assert agent.explain().notes[0] == f"K is {reached} after 1,500 steps."


def test_k_stops_where_the_parent_sets_are_too_many():
    observations = spaces.MultiDiscrete([2] + [300] * 30, seed=0)
    agent = fsee.FSEE(observations, spaces.Discrete(2), exploration="passive", m=5, steps_per_k=10)
    for step in range(80):  # the action that equals the first feature pays
        state, action = observations.sample(), step % 2
        agent.observe(state, action, float(action == state[0]), observations.sample())
    explanation = agent.explain()
    assert explanation.notes[0].startswith("K is 1 ")
    assert explanation.warnings[0].startswith("K stops at 1, since at 2 ")
    assert [agent.act([first] + [7] * 30, explore=False) for first in (0, 1)] == [0, 1]


def test_unreachable_targets_are_given_up_and_reported():
    agent = trained(Stuck(), 1500, max_k=1, horizon=50)
    (note,) = (note for note in agent.explain().notes if "out of reach" in note)
    assert ": 4, such as" in note
    assert "frozen = 1" in note
    assert agent.selected_features == ["lamp"]


@pytest.mark.parametrize("seed", range(5))
def test_directed_exploration_finds_a_parent_that_passive_misses(seed):
    found = {
        way: trained(HiddenParent(), 4000, seed, exploration=way, horizon=2000).reward_parents
        for way in ("directed", "passive")
    }
    assert found == {"directed": ["lever", "rare"], "passive": ["lever"]}


@both_ways
@pytest.mark.parametrize("method", ["catch_up", "superset_test"])
@pytest.mark.parametrize("interruptions", [1, 2])
def test_an_interrupted_step_is_kept_and_learning_goes_on(
    monkeypatch, exploration, method, interruptions
):
    """A second interruption falls in the recovery from the first."""
    env, rng = Corridor(), np.random.default_rng(0)
    observation, steps = env.reset(seed=0)[0], []
    for action in rng.integers(2, size=1500).tolist():
        following, reward, *_ = env.step(action)
        steps.append((observation, action, reward, following))
        observation = following
    agent, twin = (new(env, exploration=exploration) for _ in range(2))
    for step in steps:
        twin.observe(*step)

    def interrupt(*_):
        raise KeyboardInterrupt

    caught = 0
    for number, step in enumerate(steps):
        with monkeypatch.context() as patch:
            if number >= 30 and caught < interruptions:
                patch.setattr(_core.RMaxLearner, method, interrupt)
            try:
                agent.observe(*step)
            except KeyboardInterrupt:
                caught += 1
    assert caught == interruptions
    assert repr(agent.explain()) == repr(twin.explain())
    assert run_rewards(agent) == run_rewards(twin)


def run_rewards(agent):
    return fsee.train(agent, Corridor(), 100).rewards.tolist()


@pytest.mark.parametrize(
    "setting",
    [
        {"exploration": "greedy"},
        {"m": 0},
        {"horizon": 1.5},
        {"steps_per_k": -1},
        {"max_k": 0},
        {"r_max": np.inf},
        {"test": "exact"},
        {"alpha": 1},
        {"epsilon": 0},
        {"discount": 1},
        {"seed": -1},
    ],
    ids=str,
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises((TypeError, ValueError), match=f"^{next(iter(setting))} must"):
        new(Corridor(), **setting)


def test_a_large_k_does_not_spoil_what_small_parent_sets_predict():
    env = gym.make("fsee/StockTrading-v0", sectors=2)
    agent = new(env, exploration="passive", m=7, steps_per_k=150)
    history = fsee.train(agent, env, 2000, factored_rewards=True)
    assert agent.explain().notes[0].startswith("K is 6 ")
    assert history.rewards[1000:].mean() > 0.75 * fsee.solve(env.unwrapped.mdp).gain


@pytest.mark.parametrize(
    ("features", "q"),
    [([0], np.zeros((2, 99))), ([99], np.zeros((2, 1))), ([], np.full((2, 1), np.nan))],
)
def test_a_saved_plan_that_does_not_fit_is_refused(features, q):
    record = new(Corridor())._record()
    record["checkpoint"][_core.CHECKPOINT_VERSION]["plans"][True] = [1, -1], 0, features, q
    with pytest.raises(ValueError, match=r"does not fit|no feature 99"):
        fsee.FSEE._from_record(**record)
