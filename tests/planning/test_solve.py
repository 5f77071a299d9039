import functools
import pickle

import gymnasium as gym
import numpy as np
import pytest

from fsee import FactoredMDP, solve
from reference import flat_planning


def random_problem(seed, episodic):
    """One random MDP, both factored and as flat tables built from the same draws."""
    rng = np.random.default_rng(seed)
    arities, n_actions = rng.integers(2, 4, size=4).tolist(), 3
    mdp = FactoredMDP(dict(zip("abcd", arities, strict=True)), n_actions)
    states = np.array(list(np.ndindex(*arities)))

    def draw(*last):
        scope = rng.permutation(4)[: rng.integers(3)]
        table = rng.uniform(0.05, 1, [*(arities[i] for i in scope), *last])
        table = table / table.sum(axis=-1, keepdims=True) if last else table
        return ["abcd"[i] for i in scope], table, np.array([table[tuple(s[scope])] for s in states])

    chances = np.empty((4, n_actions, len(states), len(states)))
    for i, name in enumerate("abcd"):
        for actions in ([0, 1, 2], [int(rng.integers(n_actions))]):
            parents, table, flat = draw(arities[i])
            mdp.set_dynamics(name, parents, table, actions)
            chances[i, actions] = flat[:, states[:, i]]
    moves, rewards = functools.reduce(np.multiply, chances), np.zeros((n_actions, len(states)))
    for actions in ([0, 1, 2], [1], [0, 2]):
        parents, table, flat = draw()
        mdp.add_reward(parents, table - 0.5, actions)
        rewards[actions] += flat - 0.5
    if episodic:
        parents, table, flat = draw()
        mdp.set_termination(parents, table, [0, 1])
        moves[:2] *= 1 - flat[:, None]
    return mdp, states, moves, rewards


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("episodic", [False, True])
@pytest.mark.parametrize(("discount", "horizon"), [(0.9, None), (None, 5), (0.5, 3)])
def test_agrees_with_flat_value_iteration(seed, episodic, discount, horizon):
    mdp, states, moves, rewards = random_problem(seed, episodic)
    solution = solve(mdp, discount, horizon)
    later = flat_planning.iterate(moves, rewards, discount or 1, (horizon or 300) - 1)
    q = flat_planning.action_values(moves, rewards, later, discount or 1)
    assert [solution.value(state) for state in states] == pytest.approx(q.max(axis=0), abs=1e-6)
    chosen = [q[solution.act(state), i] for i, state in enumerate(states)]
    assert chosen == pytest.approx(q.max(axis=0), abs=1e-6)


@pytest.mark.parametrize("others", [0, 1, 2])
@pytest.mark.parametrize("width", [1, 2, 4, 7])
@pytest.mark.parametrize("banded", [False, True])
def test_tables_that_are_mostly_zeros_agree_with_flat_value_iteration(others, width, banded):
    """A walk on 31 places, beside dense features, with chances that are alike in places."""
    rng, places = np.random.default_rng(width), np.arange(31)
    walks = np.zeros((3, 31, 31))
    for walk in walks:
        for chance in rng.dirichlet(np.ones(width)):
            steps = rng.integers(-5, 6, None if banded else 31)
            np.add.at(walk, (places, np.clip(places + steps, 0, 30)), chance)
    coin, names = rng.dirichlet([1, 1], 2), ["place", "a", "b"][: others + 1]
    mdp = FactoredMDP({name: 31 if name == "place" else 2 for name in names}, 3)
    moves, reward = walks, rng.normal(size=[31] + [2] * others)
    for action, walk in enumerate(walks):
        mdp.set_dynamics("place", ["place"], walk, action)
    for name in names[1:]:
        mdp.set_dynamics(name, [name], coin)
        moves = np.array([np.kron(move, coin) for move in moves])
    solution = solve(mdp.add_reward(names, reward), 0.9)
    values = np.zeros(reward.size)
    for _ in range(300):
        values = (q := reward.ravel() + 0.9 * moves @ values).max(axis=0)
    assert solution.values.ravel() == pytest.approx(values, abs=1e-6)
    assert q[solution.policy.ravel(), range(reward.size)] == pytest.approx(values, abs=1e-6)


def test_a_maze_of_two_coordinates_agrees_with_flat_value_iteration():
    rng, side = np.random.default_rng(0), 9
    mdp, tables = FactoredMDP({"x": side, "y": side}, 3), np.zeros((3, 2, side, side, side))
    for row in tables.reshape(-1, side):
        row[rng.choice(side, 2, replace=False)] = rng.dirichlet([1, 1])
    for action, (of_x, of_y) in enumerate(tables):
        mdp.set_dynamics("x", ["x", "y"], of_x, action)
        mdp.set_dynamics("y", ["y", "x"], of_y.swapaxes(0, 1), action)
    reward, values = rng.normal(size=(side, side)), np.zeros((side, side))
    for _ in range(300):
        future = np.einsum("axyi,axyj,ij->axy", tables[:, 0], tables[:, 1], values)
        values = reward + 0.9 * future.max(axis=0)
    assert solve(mdp.add_reward(["x", "y"], reward), 0.9).values == pytest.approx(values, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_gain_agrees_with_flat_value_iteration(seed):
    mdp, _, moves, rewards = random_problem(seed, episodic=False)
    before, after = (flat_planning.iterate(moves, rewards, 1, steps) for steps in (300, 301))
    assert solve(mdp).gain == pytest.approx((after - before)[0], abs=1e-6)


@pytest.mark.parametrize(
    ("name", "gain"), [("StockTrading", 1.737149), ("Toggle", 0.05), ("FiveFeatures", 0.9 / 1.9)]
)
def test_known_gains(name, gain):
    assert solve(gym.make(f"fsee/{name}-v0").unwrapped.mdp).gain == pytest.approx(gain, abs=1e-6)


def test_plans_only_on_ancestors_of_the_reward():
    mdp = gym.make("fsee/Toggle-v0", pairs=40).unwrapped.mdp
    solution = pickle.loads(pickle.dumps(solve(mdp, discount=0.9)))
    assert solution.features == ("f1",)
    assert [solution.act(mdp.start | {"f1": f1}) for f1 in (0, 1)] == [0, 1]


def test_a_finite_horizon_policy_depends_on_the_step():
    mdp = FactoredMDP({"grown": 2}, ["eat", "sow"])
    mdp.set_dynamics("grown", [], lambda: 0, "eat").set_dynamics("grown", [], lambda: 1, "sow")
    solution = solve(mdp.add_reward(["grown"], [1, 5], "eat"), horizon=2)
    assert [solution.act([0], step) for step in (0, 1)] == [1, 0]
    with pytest.raises(ValueError, match="step must be from 0 to 1"):
        solution.act([0], 2)


def test_refuses_past_the_memory_budget():
    with pytest.raises(MemoryError):
        solve(gym.make("fsee/SysAdmin-v0", machines=70).unwrapped.mdp)


@pytest.mark.parametrize("setting", [{"discount": 1.0}, {"horizon": 0}, {"tolerance": 0}])
def test_refuses_impossible_settings(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        solve(gym.make("fsee/Toggle-v0").unwrapped.mdp, **setting)


@pytest.mark.parametrize("days", [2, 7, 30])
@pytest.mark.parametrize(("discount", "offset"), [(0.9995, 0), (1 - 1e-7, 0), (0.99, 1e9)])
def test_a_slow_cycle_settles_at_the_precision_of_its_values(days, discount, offset):
    mdp = FactoredMDP({"day": days}, actions=["wait"])
    mdp.set_dynamics("day", ["day"], lambda day: (day + 1) % days)
    mdp.add_reward(["day"], lambda day: offset + 100 * (day == 0))
    expected = 100 / (1 - discount**days) + offset / (1 - discount)
    assert solve(mdp, discount=discount).value({"day": 0}) == pytest.approx(expected, rel=1e-7)
