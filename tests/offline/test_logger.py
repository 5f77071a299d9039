"""A policy keeps to what the logging policy tried, and imitates it where no gain is shown."""

import pickle

import numpy as np
import pandas as pd
import pytest

from reference.logs import learned, says, trial


def guarded_log(forbidden, rows=6000, seed=0, rate=0.3):
    """Action 1 always looks good, but was never taken where it is `forbidden`."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["x", "y", "z"])
    table["site"] = 10 * rng.integers(12, size=rows)
    table["kind"] = rng.choice(list("abcde"), rows)
    table["action"] = 1 * ((rng.random(rows) < rate) & ~forbidden(table))
    signal = table["x"] + table["y"] + table["action"]
    return table.assign(reward=signal + 0.5 * rng.normal(size=rows))


FORBIDDEN = {
    "a threshold on a column that pays": lambda t: t["x"] > 1.2,
    "a threshold on one that does not": lambda t: t["z"] < -1.5,
    "an oblique edge": lambda t: t["x"] - t["y"] > 1.3,
    "a label": lambda t: t["kind"] == "c",
    "a number among others": lambda t: t["site"] == 50,
    "a band": lambda t: t["x"].between(0.3, 0.6),
    "a corner of two numbers": lambda t: (t["z"] > 0.6) & (t["y"] > 0.6),
    "a corner": lambda t: (t["z"] > 0.5) & (t["kind"] == "a"),
}


@pytest.mark.parametrize("name", FORBIDDEN)
def test_an_action_is_not_taken_where_the_log_never_took_it(name):
    state = learned(guarded_log(FORBIDDEN[name]))
    fresh = guarded_log(FORBIDDEN[name], seed=1)
    chosen, forbidden = state.act_many(fresh), FORBIDDEN[name](fresh)
    assert chosen[forbidden].mean() < 0.03
    assert chosen[~forbidden].mean() > 0.9
    assert state.verdict == "better"
    assert state.selected_features == ["x", "y"]


def test_a_column_that_only_forbids_is_read_and_named():
    state = learned(guarded_log(FORBIDDEN["a label"]))
    assert "kind" in state.policy_features
    assert says(state, "only actions that the log tried")
    with pytest.raises(ValueError, match="'kind'"):
        state.act({"x": 0, "y": 0})


def test_values_are_backed_up_only_through_tried_actions():
    # Action 1 pays 3 wherever it was tried, and leads to the top level, where it never was.
    rng = np.random.default_rng(0)
    level, steps = rng.uniform(0, 1, 800), []
    for _ in range(8):
        action = (rng.random(800) < 0.15) & (level < 2)
        reward = 3.0 * action + (level < 2) + 0.1 * rng.normal(size=800)
        steps.append({"episode": range(800), "level": level, "action": action, "reward": reward})
        level = rng.uniform(0, 1, 800) + 2 * (action | (level >= 2))
    state = learned(pd.concat(map(pd.DataFrame, steps)))
    early, last = (state.act({"level": 0.5}, history=[{}] * step) for step in (0, 7))
    assert (early, last) == (False, True)


def test_an_action_that_may_not_follow_another():
    # Gear 2 pays most, but no driver goes to it straight from gear 0.
    rng = np.random.default_rng(0)
    gears = np.ones((600, 11), int)
    for step in range(1, 11):
        gears[:, step] = rng.integers(2 + (gears[:, step - 1] > 0))
    table = pd.DataFrame({"episode": np.arange(6000) // 10, "action": gears[:, 1:].ravel()})
    table["road"] = rng.normal(size=6000)
    state = learned(table.assign(reward=table["action"] + table["road"]))
    assert state.remembered == {"action": 1}
    after = [state.act({"road": 0}, history=[{"action": gear}]) for gear in range(3)]
    assert after == [1, 2, 2]


def test_a_logging_policy_that_never_varied_is_imitated():
    table = trial(effect=lambda t: t["y"])
    table["action"] = 1 * (table["y"] + 0.5 * table["z"] > 0)
    state = pickle.loads(pickle.dumps(learned(table)))
    assert (state.follows_logger, state.verdict, state.gain) == (True, "unclear", None)
    fresh = trial(seed=1)
    assert np.mean(state.act_many(fresh) == (fresh["y"] + 0.5 * fresh["z"] > 0)) > 0.98
    assert says(state, "only imitates")


def test_a_habit_is_kept_where_the_rewards_show_nothing():
    table = trial()
    habit = 1 * (table["y"] > 0)
    table["action"] = np.where(table["z"].abs() > 1.5, table["action"], habit)
    state = learned(table.drop(columns="z").assign(reward=1.0))
    assert state.follows_logger
    assert np.mean(state.act_many(table) == habit) > 0.98


def test_a_fair_coin_is_nothing_to_imitate():
    assert not learned(trial(effect=lambda t: 0)).follows_logger


def test_one_plain_winner_is_given_to_all():
    for seed in range(3):
        table = trial(seed=seed, effect=lambda t: 0.2)
        assert learned(table).act_many(table).mean() > 0.99


def test_an_effect_that_varies_is_followed():
    table = trial(effect=lambda t: 0.2 + 0.5 * t["x"])
    assert np.mean(learned(table).act_many(table) == (table["x"] > -0.4)) > 0.9


@pytest.fixture(scope="module")
def ranked():
    """The actions pay in the order c, b, a, and c was never tried where x > 1."""
    table = trial(6000)
    table["action"] = np.random.default_rng(1).choice(list("abc"), 6000)
    table.loc[(table["x"] > 1) & (table["action"] == "c"), "action"] = "a"
    return learned(table.assign(reward=table["x"] + table["action"].map(ord)))


def test_the_best_allowed_action_is_taken_and_tried_ones_first(ranked):
    def act(x, allowed):
        return ranked.act({"x": x}, allowed=allowed)

    assert [act(0, None), act(0, ["a", "b"]), act(0, {"a"}), act(0, ["a", "new"])] == list("cbaa")
    assert [act(2, None), act(2, ["a", "c"]), act(2, ["c"])] == list("bac")
    assert ranked.act_many({"x": [0, 2]}, allowed=["a", "c"]).tolist() == ["c", "a"]


@pytest.mark.parametrize(
    ("allowed", "error", "text"),
    [([], ValueError, "at least one"), (["d"], ValueError, "'d'"), ("a", TypeError, "a list")],
)
def test_a_bad_list_of_allowed_actions_is_refused(ranked, allowed, error, text):
    with pytest.raises(error, match=text):
        ranked.act({"x": 0}, allowed=allowed)


def test_a_discrete_policy_does_not_sell_from_an_empty_shelf():
    rng = np.random.default_rng(0)
    stock, rows = 0, []
    for step in range(5000):
        action = rng.choice(["rest", *["sell"] * (stock > 0), *["make"] * (stock < 3)])
        change = {"rest": 0, "sell": -1, "make": 1}[action]
        rows.append((step // 50, stock, action, {-1: 3, 0: 0, 1: -1}[change]))
        stock += change
    state = learned(pd.DataFrame(rows, columns=["episode", "stock", "action", "reward"]))
    assert [state.act({"stock": n}, history=[]) for n in (0, 3)] == ["make", "sell"]


@pytest.mark.parametrize("seed", [2, 5, 17])
def test_a_logged_threshold_on_a_counter_calls_for_no_history(seed):
    rng, steps = np.random.default_rng(seed), []
    hours = np.zeros(2000, int)
    for _ in range(20):
        action = np.where(rng.random(2000) < 0.1, rng.integers(2, size=2000), hours >= 6)
        columns = {"hours": hours, "x": hours + rng.normal(size=2000), "action": action}
        steps.append(pd.DataFrame(columns | {"reward": rng.normal(size=2000)}))
        hours = np.where(action | (rng.random(2000) < 0.02 * hours), 0, hours + 1)
    state = learned(pd.concat(steps).rename_axis("episode").reset_index())
    assert not state.remembered
    assert state.act({"hours": 6, "x": 6}) == 1
