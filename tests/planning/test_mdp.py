import numpy as np
import pytest

from fsee import FactoredMDP


@pytest.fixture
def mdp():
    return FactoredMDP({"level": 4, "lit": 2}, ["stay", "go"], start={"lit": 1})


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda m: m.set_dynamics("lid", [], [1, 0]), "no feature named 'lid'"),
        (lambda m: m.set_dynamics("lit", [], [1, 0], "run"), "no action 'run'"),
        (lambda m: m.set_dynamics("lit", [], [0.5, 0.4]), "sum to 1"),
        (lambda m: m.set_dynamics("lit", ["level"], [1, 0]), r"shape \(4, 2\)"),
        (lambda m: m.set_dynamics("lit", [], lambda: 0.5), "2 probabilities or a next value"),
        (lambda m: m.add_reward(["lit", "lit"], np.eye(2)), "twice"),
        (lambda m: m.add_reward(["lit"], [0, np.nan]), "finite"),
        (lambda m: m.set_termination([], 1.5), "from 0 to 1"),
        (lambda m: m.set_dynamics("level", [], lambda: 0, 0).to_env(), "under action 'go'"),
        (lambda m: FactoredMDP({"a": 2}, 2, start={"a": 2}), "'a' is 2"),
    ],
)
def test_mistakes_are_named(mdp, mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake(mdp)


def test_the_environment_draws_from_the_tables(mdp):
    mdp.set_dynamics("level", ["lit"], [[0, 1, 0, 0], [0.2, 0, 0.8, 0]])
    mdp.set_dynamics("lit", ["lit"], lambda lit: lit).set_dynamics("lit", [], lambda: 0, "go")
    mdp.add_reward(["lit"], [0, 2]).add_reward([], -0.5, "go").set_termination([], 0.3, "stay")
    env = mdp.to_env()
    assert env.reset(seed=0)[0] == {"level": 0, "lit": 1}

    steps = [env.step(0) for _ in range(4000)]
    shares = np.bincount([step[0]["level"] for step in steps], minlength=4) / len(steps)
    assert shares == pytest.approx([0.2, 0, 0.8, 0], rel=0.1)
    assert np.mean([step[2] for step in steps]) == pytest.approx(0.3, abs=0.03)

    _, reward, terminated, _, info = env.step(1)
    assert (reward, terminated, info["reward_factors"].tolist()) == (1.5, False, [2, -0.5])
    assert env.step(1)[0] == {"level": 1, "lit": 0}


def test_actions_with_equal_tables_share_one(mdp):
    mdp.set_dynamics("lit", [], [0, 1], "stay").set_dynamics("lit", [], lambda: 1, "go")
    assert [actions for _, _, actions in mdp._record()["dynamics"][1]] == [(0, 1)]


def test_a_replaced_table_is_dropped_but_an_earlier_environment_keeps_it(mdp):
    mdp.set_dynamics("level", [], lambda: 0).set_dynamics("lit", ["lit"], np.eye(2))
    env = mdp.set_termination([], 1).to_env()
    mdp.set_dynamics("lit", [], lambda: 0).set_termination([], 0)
    assert [parents for parents, _, _ in mdp._record()["dynamics"][1]] == [[]]
    assert env.step(0)[:3] == ({"level": 0, "lit": 1}, 0, True)
    assert mdp.to_env().step(0)[:3] == ({"level": 0, "lit": 0}, 0, False)


def test_rewards_that_would_overflow_a_plan_are_refused():
    with pytest.raises(ValueError, match="below 1e100"):
        FactoredMDP({"a": 2}, 1).add_reward(["a"], [0, 1e308])
