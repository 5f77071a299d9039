"""AutoFSEE where real-valued features matter: which it keeps, and how it plans on many."""

import itertools
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces

import fsee
from reference.worlds import Task, greedy, trained

PUSHES = np.r_[np.eye(3), -np.eye(3), np.zeros((1, 3))]


def box(size):
    return spaces.Box(-np.inf, np.inf, (size,), float)


def drone(show=np.array, size=6):
    """Three places and their speeds. Each step costs the distance from the origin."""

    def move(state, action, rng):
        speed = 0.97 * state[3:] + 0.2 * PUSHES[action] + 0.03 * rng.normal(size=3)
        place = state[:3] + 0.1 * speed
        return np.r_[place, speed], -np.linalg.norm(place), False

    return Task(lambda rng: np.r_[rng.uniform(-1, 1, 3), 0, 0, 0], move, 7, box(size), show, 60)


def test_too_many_features_for_a_grid_get_smooth_values():
    env = drone()
    agent, _ = trained(env, 4000)
    assert (agent.planner, len(agent.selected_features)) == ("smooth", 6)
    # Standing still costs about 65, and acting at random over 150.
    assert greedy(agent, env) > -40
    copy, state = pickle.loads(pickle.dumps(agent)), env.reset(seed=1)[0]
    assert np.array_equal(copy.action_values(state), agent.action_values(state))


def test_noisy_second_sensors_are_dropped():
    noise = np.random.default_rng(0)
    env = drone(lambda state: np.r_[state, state[[0, 3]] + 0.1 * noise.normal(size=2)], 8)
    assert trained(env, 3000)[0].selected_features == [f"x{i}" for i in range(6)]


def test_smooth_values_know_that_one_action_ends_the_episode():
    def move(offers, action, rng):
        if action == 1:
            return offers, offers.sum(), True
        return 0.5 * offers + rng.normal(size=6), -0.1, False

    agent, _ = trained(Task(lambda rng: rng.normal(size=6), move, 2, box(6)), 3000)
    assert agent.planner == "smooth"
    assert [agent.act(np.full(6, level), explore=False) for level in (-0.5, 0.2, 1.3)] == [0, 0, 1]


def test_smooth_values_choose_by_the_state_where_every_step_is_the_last():
    def move(state, action, _):
        return state, state.sum() * (2 * action - 1), True

    env = Task(lambda rng: rng.normal(size=6), move, 2, box(6))
    # The best policy earns sqrt(12 / pi) = 1.95.
    assert fsee.evaluate(trained(env, 1500)[0], env, 500).episode_returns.mean() > 1.7


@pytest.mark.parametrize(("offset", "unit"), [(1e5, 1), (0, 1e40), (0, 1e-46)])
def test_smooth_values_do_not_depend_on_the_rewards_origin_or_unit(offset, unit):
    def advantages(offset, unit):
        env, rng = drone(), np.random.default_rng(0)
        agent = fsee.AutoFSEE(env.observation_space, env.action_space)
        for episode in range(15):
            state, _ = env.reset(seed=episode)
            for action in rng.integers(7, size=60):
                after, reward, *ends, _ = env.step(action)
                agent.observe(state, action, offset + unit * reward, after, *ends)
                state = after
        values = agent.action_values(np.array([0.5, -0.5, 0, 0, 0, 0.2]))
        return (values - values.mean()) / unit

    assert advantages(offset, unit) == pytest.approx(advantages(0, 1), abs=0.05)


def test_a_sparse_goal_that_moves_is_found_through_differences():
    steps = np.array([[0, 1], [1, 0], [0, -1], [-1, 0]])

    def move(state, action, rng):
        place = (state[:2] + 0.15 * steps[action] + 0.01 * rng.normal(size=2)).clip(-1, 1)
        arrives = np.hypot(*(place - state[2:4])) < 0.25
        return np.r_[place, state[2:4], rng.uniform(-1, 1)], float(arrives), arrives

    env = Task(lambda rng: rng.uniform(-0.8, 0.8, 5), move, 4, box(5))
    agent, _ = trained(env, 4000)
    assert {"x2 - x0", "x3 - x1"} <= set(agent.termination_parents)
    assert agent.selected_features == ["x0", "x1", "x2", "x3"]
    assert "no room" not in str(agent.explain())
    assert greedy(agent, env) > 0.8  # a random walk arrives in about a third of episodes
    copy, state = pickle.loads(pickle.dumps(agent)), env.reset(seed=1)[0]
    assert np.array_equal(copy.action_values(state), agent.action_values(state))


def test_a_clock_does_not_displace_the_threshold_that_ends_an_episode():
    # Once the car always arrives after about 100 steps, the clock predicts that better than bins.
    env = gym.wrappers.TimeAwareObservation(gym.make("MountainCar-v0"))
    agent, _ = trained(env, 8000)
    assert (agent.planner, agent.selected_features) == ("grid", ["x0", "x1"])
    assert fsee.evaluate(agent, env, 5).episode_returns.mean() > -120


def test_pits_are_not_explored_once_a_goal_has_paid():
    steps = np.array([[0, 1], [1, 0], [0, -1], [-1, 0]])

    def move(place, action, rng):
        place = (place + 0.07 * steps[action] + 0.01 * rng.normal(size=2)).clip(0, 1)
        falls, arrives = place.min() < 0.1, place.min() > 0.9
        return place, int(arrives) - int(falls), falls or arrives

    env = Task(lambda _: np.array([0.25, 0.25]), move, 4, box(2), length=100)
    agent, history = trained(env, 5000)
    assert (history.rewards < 0).sum() < 35
    assert greedy(agent, env) == 1


def drifting_point(swap_at):
    """A point is pushed towards 0. After `swap_at` steps, left and right change places."""
    steps = itertools.count()

    def move(place, action, rng):
        push = 0.1 * (action - 1) * (1 if next(steps) < swap_at else -1)
        return (place + push + 0.02 * rng.normal(size=1)).clip(-1, 1), -abs(place[0]), False

    return Task(lambda rng: rng.uniform(-1, 1, 1), move, 3, box(1), length=30)


def test_real_steps_from_before_the_rules_changed_are_forgotten():
    agent, history = trained(drifting_point(2000), 4000)
    assert abs(agent._learner.forgotten - 2000) < 100
    assert history.rewards[-600:].mean() > -0.15


def test_a_better_policy_is_not_taken_for_a_change_of_the_rules():
    for env in (drifting_point(np.inf), gym.make("MountainCar-v0")):
        assert trained(env, 5000)[0]._learner.forgotten == 0


def test_an_amount_that_is_drawn_afresh_is_not_its_own_parent():
    def move(state, action, rng):
        place = np.clip(state[0] + 0.1 * (action - 1), -1, 1)
        return np.array([place, rng.random()]), state[1] - abs(state[0]), False

    agent, _ = trained(Task(lambda rng: rng.random(2), move, 3, box(2), length=30), 1500)
    parents = {
        f: [link.feature for link in links] for f, links in agent._learner.graph.dynamics.items()
    }
    assert parents == {0: [0], 1: []}


def test_a_copy_leaves_its_plan_on_real_values_when_the_original_does():
    # Nothing pays at first, so the amount is explored. Then only the label is seen to matter.
    rng, state = np.random.default_rng(0), np.zeros(2)
    agent, copy = (fsee.AutoFSEE(box(2), gym.spaces.Discrete(2)) for _ in range(2))
    planners, searched_at = set(), 0
    for step in range(700):
        action = rng.integers(2)
        label = 2 if 325 <= step < 331 else rng.integers(2)
        after = np.array([0.9 * state[0] + 0.3 * (2 * action - 1) + rng.normal() / 20, label])
        for each in (agent, copy):
            each.observe(state, action, float(step >= 375 and state[1] == action), after)
        state = after
        if agent._learner.searched_at > searched_at:
            searched_at, asked = agent._learner.searched_at, np.array([0.1, 2.0])
            assert np.array_equal(agent.action_values(asked), copy.action_values(asked))
            planners.add(agent.planner)
            copy = pickle.loads(pickle.dumps(copy)) if agent.planner == "grid" else copy
    assert "grid" in planners
    assert agent.planner != "grid"
