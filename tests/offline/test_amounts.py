"""Actions that are amounts."""

import pickle

import numpy as np
import pandas as pd
import pytest

import fsee
from reference.logs import covers, learned, says, transitions


def profit(table, price):
    """It peaks at 0.9 of the list price."""
    return -100 * (price / table["list"] - 0.9) ** 2


def price_log(tick, seed=0):
    """Prices lie within a few percent of a list price that spans a hundredfold."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {"list": np.exp(rng.uniform(3, 7.6, 5000)), "noise": rng.normal(size=5000)}
    )
    price = table["list"] * rng.lognormal(0, 0.06, 5000)
    table["action"] = (price / tick).round() * tick if tick else price
    return table.assign(reward=profit(table, table["action"]) + 0.5 * rng.normal(size=5000))


@pytest.mark.parametrize("tick", [0, 0.5, 1])
def test_a_price_moves_to_its_best_within_the_band_that_was_tried(tick):
    table, fresh = price_log(tick), price_log(tick, 1)
    state = pickle.loads(pickle.dumps(learned(table)))
    chosen = state.act_many(fresh)
    gain = np.mean(profit(fresh, chosen) - profit(fresh, fresh["action"]))
    assert gain > 1.1  # of 1.4
    assert state.verdict == "better"
    assert state.gain.estimate == pytest.approx(gain, abs=0.15)
    assert np.quantile(chosen / fresh["list"], 0.01) > 0.8
    assert np.isin(chosen, table["action"]).all()
    assert says(state, "amounts from")


def test_an_amount_stays_in_the_band_though_the_trend_leads_on():
    table = price_log(0)
    state = learned(table.assign(reward=-table["action"] / table["list"]))
    ratios = state.act_many(table) / table["list"]
    assert 0.8 < ratios.quantile(0.01) < ratios.median() < 0.92


def dose_log(seed=0):
    """Half get no drug, and the frail never get over 4. More is better for the ill alone."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"ill": rng.normal(size=6000), "frail": rng.random(6000) < 0.2})
    dose = rng.uniform(1, np.where(table["frail"], 4, 10))
    table["action"] = dose * (rng.random(6000) < 0.5)
    return table.assign(reward=0.2 * table["action"] * table["ill"] + rng.normal(size=6000))


def test_no_dose_is_a_choice_of_its_own_and_a_cap_is_kept():
    state, fresh = learned(dose_log()), dose_log(1)
    chosen = state.act_many(fresh)
    assert np.mean(chosen[fresh["ill"] < -0.5] == 0) > 0.7
    assert chosen[fresh["frail"]].max() <= 4
    assert np.median(chosen[(fresh["ill"] > 0.5) & ~fresh["frail"]]) > 8


def test_an_allowed_amount_comes_back_as_it_was_given():
    state, row = learned(price_log(0)), {"list": 100}
    assert state.act(row, allowed=[89.99, 99.99, 109.99]) == 89.99
    assert state.act(row, allowed=[30.5, 200.5]) == 30.5
    assert state.act_many({"list": [100, 110]}, allowed=[89.99, 99.99]).tolist() == [89.99, 99.99]


@pytest.mark.parametrize("factor", [0.9, 0.97, 1.05])
def test_a_users_own_amounts_are_judged(factor):
    table = price_log(0)
    found = fsee.evaluate_policy(transitions(table), factor * table["list"])
    truth = np.mean(profit(table, factor * table["list"]) - profit(table, table["action"]))
    assert found.gain.estimate == pytest.approx(truth, abs=0.12)
    assert covers(found.gain, truth)
    assert found.best_constant is None  # no one price suits all


def test_many_numbers_that_are_labels_are_not_smoothed():
    rng = np.random.default_rng(0)
    worth, action = rng.normal(size=40), rng.integers(40, size=6000)
    table = {"x": rng.normal(size=6000), "action": action}
    state = learned(table | {"reward": worth[action] + table["x"] + 0.3 * rng.normal(size=6000)})
    assert state.act({"x": 0}) == worth.argmax()
    assert says(state, "40 actions")


def test_too_many_labels_are_not_merged_as_amounts():
    rng = np.random.default_rng(0)
    action = rng.integers(6000, size=30_000)
    table = {
        "x": rng.normal(size=30_000),
        "action": action,
        "reward": rng.normal(size=6000)[action],
    }
    with pytest.raises(ValueError, match="over 4,096 different actions"):
        learned(table)


@pytest.mark.parametrize("top", [12, 20, 33])
def test_the_ends_of_an_evenly_tried_range_count_as_tried(top):
    rng = np.random.default_rng(top)
    table = {"x": rng.normal(size=4000), "action": rng.integers(top + 1, size=4000)}
    state = learned(table | {"reward": table["action"] + rng.normal(size=4000)})
    assert state.act({"x": 0}, allowed=[0, top]) == top


def test_densities_may_pass_one():
    table = price_log(0)
    ratio = np.log(table["action"] / table["list"]) / 0.06
    state = learned(table.assign(p=np.exp(-(ratio**2) / 2) / 0.15), propensity="p")
    assert state.gain.estimate == pytest.approx(1.4, abs=0.3)


def test_several_unrounded_amounts_are_refused():
    table = price_log(0)
    with pytest.raises(ValueError, match="one amount, or a few repeated choices"):
        transitions(table, action=["action", "noise"])
