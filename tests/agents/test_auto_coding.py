"""The data, and not the declared space, decides how AutoFSEE codes and models each feature."""

import copy
import itertools
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces

import fsee
from reference.worlds import Task, greedy, trained

STEPS = np.array([[0, 1], [1, 0], [0, -1], [-1, 0]])
NOISE = np.random.default_rng(0)
FORMS = {
    "codes": (spaces.MultiDiscrete([5, 5]), np.array),
    "loose bounds": (spaces.Box(-5000, 5000, (2,), np.int64), np.array),
    "unbounded": (spaces.Box(-np.inf, np.inf, (2,), np.int64), np.array),
    "scaled": (spaces.Box(-1, 1, (2,)), lambda cell: np.float32(np.array(cell) / 2.1 - 1)),
    "one-hot": (spaces.Box(0, 1, (10,)), lambda cell: np.eye(5)[list(cell)].ravel()),
    "with noise": (spaces.Box(0, 5, (3,)), lambda cell: np.array([*cell, NOISE.random()])),
}


def maze(form):
    """Row 2 is a wall with a gap at its far end. The way to the corner below takes 12 steps."""

    def move(cell, action, _):
        row, column = (cell + STEPS[action]).clip(0, 4)
        cell = cell if row == 2 and column < 4 else (row, column)
        return cell, 1 if cell == (4, 0) else -0.01, cell == (4, 0)

    return Task(lambda _: (0, 0), move, 4, *FORMS[form])


@pytest.mark.parametrize("form", FORMS)
def test_a_maze_is_solved_however_it_is_declared(form):
    agent, _ = trained(maze(form), 1000)
    assert greedy(agent, maze(form)) == pytest.approx(0.89)
    assert agent.selected_features == [f"x{i}" for i in range(10 if form == "one-hot" else 2)]


def test_type_scale_and_bounds_change_no_action():
    forms = "codes", "loose bounds", "unbounded", "scaled"
    assert len({trained(maze(form), 400)[1].rewards.tobytes() for form in forms}) == 1


def test_a_count_with_many_values_learns_from_its_neighbours():
    def move(stock, order, rng):
        held = min(stock[0] + 10 * order, 120)
        sold = min(held, rng.poisson(15))
        return (held - sold,), 2 * sold - 10 * order - 0.3 * (held - sold), False

    shop = Task(lambda rng: (rng.integers(121),), move, 5, spaces.MultiDiscrete([121]))
    agent, _ = trained(shop, 1500)
    assert (agent.planner, agent.selected_features) == ("grid", ["x0"])
    assert [agent.act([stock], explore=False) > 0 for stock in (0, 5, 60, 110)] == [1, 1, 0, 0]


def test_a_real_place_that_moves_by_fixed_steps_is_an_amount():
    def move(place, action, _):
        return (np.clip(place[0] + 0.13 * (action - 1), -2, 2),), -abs(place[0]), False

    line = Task(lambda rng: (rng.uniform(-2, 2),), move, 3, spaces.Box(-2, 2, (1,)))
    agent, _ = trained(line, 500)
    assert agent.planner == "grid"
    assert [agent.act([x], explore=False) for x in (-1.0, 1.0)] == [2, 0]


def test_without_selection_every_one_hot_member_has_the_runs_parents():
    env = maze("one-hot")
    fsee.train(
        agent := fsee.AutoFSEE(env.observation_space, env.action_space, select=False), env, 600
    )
    assert agent.parents["x1"] == agent.parents["x0"] != []


def test_many_numbers_that_are_labels_are_learned_one_by_one():
    best = np.random.default_rng(0).integers(2, size=40)

    def move(customer, offer, rng):
        return (rng.integers(40),), float(offer == best[customer[0]]), False

    agent, _ = trained(Task(lambda _: (0,), move, 2, spaces.Box(0, 40, (1,))), 2000)
    assert [agent.act([customer], explore=False) for customer in range(40)] == best.tolist()


def test_an_amount_is_binned_where_a_grid_cannot_hold_the_actions():
    def move(state, action, rng):
        return (rng.random(),), float((action == 69) == (state[0] > 0.5)), False

    agent, _ = trained(Task(lambda _: (0.0,), move, 70, spaces.Box(0, 1, (1,))), 3000)
    assert [agent.act([x], explore=False) == 69 for x in (0.1, 0.9)] == [False, True]
    assert "It cuts x0 into bins" in agent.explain().warnings[0]


def test_a_small_sure_reward_does_not_hide_a_far_one():
    def move(place, onwards, _):
        return (min(place[0] + 1, 9) * onwards,), float(place[0] == 9) if onwards else 0.05, False

    trail = Task(lambda _: (0,), move, 2, spaces.MultiDiscrete([10]))
    assert greedy(trained(trail, 1000)[0], trail) == 41


@pytest.mark.parametrize("seed", range(3))
def test_a_small_sure_reward_does_not_hide_a_far_one_on_a_real_line(seed):
    def move(place, right, _):
        x = np.clip(place[0] + (0.05 if right else -0.05), 0, 1)
        return (x,), {0: 0.1, 1: 10}.get(x, 0), x in (0, 1)

    line = Task(lambda rng: (rng.uniform(0.1, 0.2),), move, 2, spaces.Box(0, 1, (1,)))
    agent = fsee.AutoFSEE(line.observation_space, line.action_space, seed=seed)
    fsee.train(agent, line, 3000, seed)
    assert greedy(agent, line) == 10


def test_episodes_of_one_step_are_learned_from_real_values():
    def move(state, action, _):
        return state, float(action == (state[0] > 0)), True

    env = Task(lambda rng: rng.uniform(-1, 1, 3), move, 2, spaces.Box(-1, 1, (3,)))
    agent, _ = trained(env, 1500)
    assert agent.selected_features == ["x0"]
    assert [agent.act([x, 0, 0], explore=False) for x in (-0.9, -0.2, 0.2, 0.9)] == [0, 0, 1, 1]


def test_waiting_for_a_better_offer_counts_on_noise():
    def move(offer, accept, rng):
        return (offer, offer[0], True) if accept else ((rng.uniform(0, 100),), -1, False)

    agent, _ = trained(Task(lambda rng: (rng.uniform(0, 100),), move, 2, spaces.Box(0, 100)), 2000)
    assert [agent.act([offer], explore=False) for offer in (10, 65, 85)] == [0, 0, 1]


def test_a_goal_beside_a_cliff_is_not_taken_for_more_of_the_cliff():
    def move(place, action, rng):
        x, y = place = (place + 0.07 * STEPS[action] + 0.025 * rng.normal(size=2)).clip(0, 1)
        falls, arrives = 0.2 < x < 0.8 and y < 0.2, x > 0.85 and y < 0.2
        return place, -100 if falls else 0 if arrives else -1, falls or arrives

    env = Task(lambda _: np.array([0.05, 0.1]), move, 4, spaces.Box(0, 1, (2,), float), length=100)
    assert greedy(trained(env, 8000)[0], env) > -40


def test_a_real_goal_that_matters_only_through_the_distance_to_it_is_kept():
    def move(state, action, _):
        place = (state[:2] + 0.15 * STEPS[action]).clip(-1, 1)
        return np.r_[place, state[2:]], -np.hypot(*(place - state[2:])), False

    env = Task(lambda rng: rng.uniform(-1, 1, 4), move, 4, spaces.Box(-1, 1, (4,), float))
    agent, _ = trained(env, 4000)
    assert len(agent.selected_features) == 4
    assert greedy(agent, env) > -15


def test_the_cost_of_a_real_action_does_not_hide_the_goal():
    car = gym.make("MountainCarContinuous-v0")
    assert fsee.evaluate(trained(car, 3000)[0], car, 2).episode_returns.min() > 50


def seeker():
    def move(state, action, _):
        place = (state[:2] + STEPS[action]).clip(0, 7)
        found = tuple(place) == state[2:]
        return (*place, *state[2:]), float(found) - 0.01, found

    return Task(lambda rng: tuple(rng.integers(8, size=4)), move, 4, spaces.MultiDiscrete([8] * 4))


def test_a_goal_that_moves_is_found_by_differences():
    agent, _ = trained(seeker(), 12_000)
    assert set(agent.termination_parents) == {"x2 - x0", "x3 - x1"}
    assert agent.selected_features == ["x0", "x1", "x2", "x3"]
    assert agent.explain()["x2 - x0"].kept
    assert greedy(agent, seeker()) > 0.85


@pytest.mark.parametrize("seed", range(3))
def test_a_goal_that_never_moves_needs_no_difference(seed):
    prizes = {(0, 5): 0.1, (5, 2): 1}  # only the first of these cells has its difference

    def move(cell, action, rng):
        step = STEPS[rng.integers(4) if rng.random() < 0.1 else action]
        return tuple((cell + step).clip(0, 5)), prizes.get(cell, 0), cell in prizes

    env = Task(lambda _: (0, 0), move, 4, spaces.MultiDiscrete([6, 6]))
    agent = fsee.AutoFSEE(env.observation_space, env.action_space, seed=seed)
    fsee.train(agent, env, 2000, seed)
    assert list(agent.parents) == agent.termination_parents == ["x0", "x1"]
    assert greedy(agent, env) > 0.9


def test_a_saved_difference_follows_a_new_value_of_its_features():
    agent = fsee.AutoFSEE(spaces.MultiDiscrete([9, 9]), spaces.Discrete(2))
    rng, searched_at = np.random.default_rng(4), 0
    pairs = np.vstack([rng.integers(6, size=(6000, 2)), rng.integers(7, size=(1000, 2))])
    for now, then in itertools.pairwise(pairs):
        action = agent.act(now)
        agent.observe(now, action, float((now[0] == now[1]) == action), then)
        if searched_at != (searched_at := agent._learner.searched_at):
            assert pickle.loads(pickle.dumps(agent)).explain() == agent.explain()
    assert "x1 - x0" in agent.reward_parents


def late_pay():
    """Action 1 costs 0.3, and pays 1 two steps later. Only a coin is shown."""

    def move(state, action, rng):
        coin, older, last = state
        return (rng.integers(2), last, action), older - 0.3 * action + 0.1 * coin, False

    return Task(lambda _: (0, 0, 0), move, 2, spaces.MultiBinary(1), lambda s: np.int8(s[:1]))


@pytest.mark.parametrize("copies", [0, 16])
def test_an_action_that_pays_late_is_remembered(copies):
    env = late_pay()
    agent = fsee.AutoFSEE(env.observation_space, env.action_space)
    fsee.train(agent, gym.vector.SyncVectorEnv([late_pay] * copies) if copies else env, 1500)
    assert agent.reward_parents == ["x0", "action[-2]"]
    assert agent.selected_features == ["x0"]
    assert greedy(agent, env) > 33


def test_a_heater_that_acts_late_is_remembered_on_a_grid():
    def move(state, power, rng):
        heat, older, last = state
        heat += 0.1 * (10 - heat) + 1.25 * older + 0.1 * rng.normal()
        return (heat, last, power), -abs(heat - 21), False

    room = Task(
        lambda rng: (rng.uniform(10, 25), 0, 0), move, 3, spaces.Box(0, 50), lambda s: s[:1]
    )
    agent, _ = trained(room, 2000)
    assert (agent.planner, agent.parents["x0"]) == ("grid", ["x0", "action[-2]"])
    assert agent.selected_features == ["x0"]
    assert greedy(agent, room) > -45


def test_a_warm_start_knows_the_earlier_actions():
    actions = np.random.default_rng(0).integers(2, size=1002)
    states = np.zeros((1000, 1), int)
    log = fsee.Transitions(states, actions[2:], actions[:-2] - 0.3 * actions[2:], states)
    agent = fsee.AutoFSEE(spaces.MultiBinary(1), spaces.Discrete(2)).warm_start(log)
    assert agent.reward_parents == ["action[-2]"]


def test_action_values_are_those_behind_the_act_just_taken():
    agent, _ = trained(late_pay(), 500)
    agent.act([0], explore=False)
    values = agent.action_values([1])
    assert agent.act([1], explore=False) == values.argmax()
    assert np.array_equal(agent.action_values([1]), values)


def test_an_agent_saved_in_an_episode_remembers_its_last_actions():
    agent, _ = trained(env := late_pay(), 520)
    loaded = pickle.loads(pickle.dumps(agent))
    now = env.show(env.state)
    assert np.array_equal(loaded.action_values(now), agent.action_values(now))


def test_an_agent_saved_between_calls_keeps_what_is_under_way():
    agent, _ = trained(late_pay(), 520)
    agent.act([0], explore=False), agent.act([0], explore=False)
    loaded = pickle.loads(pickle.dumps(agent))
    assert np.array_equal(loaded.action_values([1]), agent.action_values([1]))
    agent.act([0], mask=[0, 1])
    loaded = pickle.loads(pickle.dumps(agent))
    loaded.observe([0], 1, 0.0, [1])
    assert loaded._log.masks.arrays()[0].tolist() == [[0, 1]]


def test_training_starts_new_episodes_in_every_copy():
    copies = gym.vector.SyncVectorEnv([late_pay] * 8)
    agent = fsee.AutoFSEE(copies.single_observation_space, copies.single_action_space)
    fsee.train(agent, copies, 80), fsee.train(agent, copies, 8)
    assert not agent._log.earlier_actions()[-8:].any()


def offers(changes_at):
    lived = iter(range(10**6))

    def move(customer, offer, rng):
        best = (customer[0] + (next(lived) >= changes_at)) % 3
        return (rng.integers(2),), float(rng.random() < (0.8 if offer == best else 0.2)), False

    return Task(lambda _: (0,), move, 3, spaces.MultiBinary(1))


def test_steps_from_before_the_rules_changed_are_forgotten():
    agent, history = trained(offers(2000), 3200)
    assert history.rewards[-400:].mean() > 0.7
    assert abs(agent._learner.forgotten - 2000) < 100
    assert any("The rules changed" in note for note in agent.explain().notes)


def test_a_late_change_of_the_rules_is_noticed_long_before_the_next_search():
    agent, _ = trained(env := offers(15_000), 15_000)
    searched_at = agent._learner.searched_at
    fsee.train(agent, env, 3000, seed=1)
    assert searched_at * (1 + (searched_at / 90_000) ** 0.5) > 18_000
    assert abs(agent._learner.forgotten - 15_000) < 300


@pytest.mark.parametrize("seed", range(4))
def test_episodes_are_told_apart_where_actions_have_parts(seed):
    def move(state, action, rng):
        return (0, state[1]), float(rng.random() < state[1]) + 0.2 * action[0], False

    env = Task(lambda rng: (0, rng.random()), move, 2, spaces.MultiBinary(1), lambda s: s[:1], 500)
    agent = fsee.AutoFSEE(env.observation_space, spaces.MultiDiscrete([2] * 8), seed=seed)
    fsee.train(agent, env, 3000, seed)
    assert agent._learner.forgotten == 0


@pytest.mark.parametrize("length", [50, 100, 250])
def test_a_hidden_setting_of_each_episode_is_no_change_of_the_rules(length):
    def move(state, action, rng):
        return (rng.integers(2), state[1]), float(rng.random() < state[1]) + 0.2 * action, False

    env = Task(
        lambda rng: (0, rng.random()), move, 2, spaces.MultiBinary(1), lambda s: s[:1], length
    )
    assert trained(env, 5000)[0]._learner.forgotten == 0


def crossing(recovers=0.0):
    """Action 1 moves on, and crashes at a red light. A crash is left with chance `recovers`."""

    def move(state, action, rng):
        place, crashed, red = state
        crashed = rng.random() >= recovers if crashed else action == 1 and red
        place = 0 if crashed else (place + action) % 4
        return (place, int(crashed), int(rng.random() < 0.3)), (state[0] == 3) * action - 1.0, False

    return Task(lambda _: (0, 0, 0), move, 2, spaces.MultiDiscrete([4, 2, 2]))


def test_a_dead_end_is_found_and_avoided():
    agent, _ = trained(crossing(), 1500)
    assert any(note.endswith("tells one by: x1.") for note in agent.explain().notes)
    assert "x2" in agent.termination_parents
    acts = [agent.act([place, 0, red], explore=False) for place in range(4) for red in (0, 1)]
    assert acts == [1, 0] * 4


@pytest.mark.parametrize("copies", [1, 4])
def test_a_pit_with_one_entrance_is_left_to_the_tables(copies):
    def move(place, right, _):
        following = place[0] and min(5, place[0] + 2 * right - 1)
        return (following,), float(following == 5), False

    pit = Task(lambda _: (2,), move, 2, spaces.MultiDiscrete([6]), length=15)
    agent = fsee.AutoFSEE(pit.observation_space, pit.action_space)
    fsee.train(agent, gym.vector.SyncVectorEnv([lambda: copy.copy(pit)] * copies), 1500)
    assert not any("dead end" in note for note in agent.explain().notes)
    assert greedy(agent, pit) == 13


def test_a_state_that_is_seldom_left_is_no_dead_end():
    agent, _ = trained(crossing(recovers=0.02), 1500)
    assert not any("dead end" in note for note in agent.explain().notes)
    assert agent.termination_parents == []


def test_an_ending_with_many_separate_causes_keeps_them_all():
    def move(hazards, _, rng):
        return tuple(rng.random(30) < 0.01), 1.0, any(hazards[:26])

    agent, _ = trained(Task(lambda _: (0,) * 30, move, 2, spaces.MultiBinary(30), np.int8), 4000)
    assert set(agent.termination_parents) == {f"x{i}" for i in range(26)}


@pytest.mark.parametrize(
    ("make", "steps"),
    [
        (lambda: maze("one-hot"), 30),
        (seeker, 3000),
        (late_pay, 500),
        (lambda: offers(800), 1300),
        (crossing, 600),
    ],
)
def test_a_saved_agent_keeps_its_coding(make, steps):
    agent, _ = trained(make(), steps)
    loaded = pickle.loads(pickle.dumps(agent))
    assert loaded.explain() == agent.explain()
    runs = [fsee.train(each, make(), 200, seed=1) for each in (agent, loaded)]
    np.testing.assert_array_equal(*(run.rewards for run in runs))
