"""The verdict on a policy of the user's own."""

import pickle

import numpy as np
import pandas as pd
import pytest

import fsee
from reference.logs import covers, learned, says, transitions, trial


@pytest.fixture(scope="module")
def table():
    return trial(effect=lambda t: 0.3 + t["y"])


def truth(table, actions):
    return np.mean((actions - table["action"]) * (0.3 + table["y"]))


def test_a_policy_is_compared_with_the_log_and_with_the_best_constant(table):
    actions = 1 * (table["y"] > 0)
    found = pickle.loads(pickle.dumps(fsee.evaluate_policy(transitions(table), actions)))
    assert (found.verdict, found.best_constant.action) == ("better", 1)
    assert covers(found.gain, truth(table, actions))
    assert covers(found.best_constant.gain, truth(table, 1))
    assert covers(found.best_constant.lead, truth(table, actions) - truth(table, 1))
    assert found.best_constant.lead.low > 0
    assert found.logged_return == pytest.approx(table["reward"].mean())
    assert fsee.evaluate_policy(transitions(table), 1 - actions).verdict == "worse"


def test_a_selected_state_of_one_step_has_the_best_constant_too(table):
    assert learned(table).best_constant.action == 1


def test_every_form_of_actions_gives_one_result(table):
    log, actions = transitions(table), table["y"] > 0
    forms = actions, 1.0 * actions, (1 * actions).tolist(), actions.to_frame(), actions.to_numpy()
    assert len({fsee.evaluate_policy(log, form).gain for form in forms}) == 1
    assert fsee.evaluate_policy(log, 1).gain == fsee.evaluate_policy(log, [1] * len(table)).gain


def test_actions_may_be_shaped_as_a_vector_environments_log():
    rng = np.random.default_rng(0)
    states, actions = rng.integers(2, size=(21, 50, 2)), rng.integers(2, size=(20, 50))
    log = fsee.Transitions(states[:-1], actions, actions == states[:-1, :, 1], states[1:])
    assert covers(fsee.evaluate_policy(log, states[:-1, :, 1]).gain, 10)


def test_actions_with_parts(table):
    log = transitions(
        table.assign(tone=np.where(table["z"] > 0, "soft", "firm")).drop(columns="z"),
        action=["action", "tone"],
    )
    by_name = pd.DataFrame({"tone": "soft", "action": [1] * len(table)})
    gains = {fsee.evaluate_policy(log, form).gain for form in ((1, "soft"), by_name)}
    assert len(gains) == 1
    assert covers(gains.pop(), truth(table, 1))


def test_actions_follow_the_rows_as_given_and_not_the_episodes(table):
    steps = table.assign(episode=table.index % 400, t=table.index // 400)
    steps = steps.sample(frac=1, random_state=0)
    found = fsee.evaluate_policy(transitions(steps, time="t"), 1 * (steps["y"] > 0))
    assert covers(found.gain, 10 * truth(table, table["y"] > 0))


def test_an_effect_on_later_steps_is_counted():
    # Action 1 pays 1 at once, and costs 3 at the next step.
    table = trial(6000)
    table["episode"] = table.index // 10
    table["x"] -= 3 * table.groupby("episode")["action"].shift(fill_value=0)
    found = fsee.evaluate_policy(transitions(table.assign(reward=table["x"] + table["action"])), 1)
    assert found.verdict == "worse"
    assert covers(found.gain, (10 - 27) / 2)


@pytest.mark.parametrize(("edge", "has_gain"), [(0.5, False), (1.7, True)])
def test_a_policy_gets_no_credit_where_its_action_was_not_tried(edge, has_gain):
    table = trial()
    table["action"] *= table["y"] < edge
    found = fsee.evaluate_policy(
        transitions(table.assign(reward=table["x"] + 0.4 * table["action"])), 1
    )
    assert (found.verdict, found.gain is not None) == ("unclear", has_gain)
    assert says(found, "an action that the log did not try there")


@pytest.mark.parametrize(
    ("actions", "text"),
    [
        ([1, 0], "made from 4,000 rows, but actions has 2"),
        ([1.0] * 7 + [np.nan] * 3993, "no value in row 7"),
        ("yes", "None of the policy's actions is among the log"),
        (np.ones((4000, 2)), "2 parts here, but 1 in the log"),
    ],
)
def test_bad_actions_are_refused(table, actions, text):
    with pytest.raises(ValueError, match=text):
        fsee.evaluate_policy(transitions(table), actions)


def test_a_table_is_not_a_log(table):
    with pytest.raises(TypeError, match="from_steps"):
        fsee.evaluate_policy(table, 1)


def test_a_gain_at_a_sharp_peak_is_covered_in_a_large_log():
    def steps(choose, episodes):
        rng = np.random.default_rng(0)
        level, days = rng.normal(size=episodes), []
        for _ in range(15):
            action = choose(level, rng)
            day = {"level": level, "action": action, "reward": -abs(level)}
            days.append(pd.DataFrame(day | {"episode": range(episodes)}))
            level = 0.9 * level + 1.2 - 0.8 * action + 0.2 * rng.normal(size=episodes)
        return pd.concat(days)

    def best(level, rng=None):
        return np.clip(np.round((0.9 * level + 1.2) / 0.8), 0, 3).astype(int)

    table = steps(lambda level, rng: best(level + 1.5 * rng.normal(size=len(level))), 2000)
    truth = 15 * (steps(best, 20_000)["reward"].mean() - table["reward"].mean())
    found = fsee.evaluate_policy(transitions(table), best(table["level"]))
    assert found.verdict == "better"
    assert covers(found.gain, truth)


@pytest.mark.parametrize("shift", [0, 0.08, 0.16])
def test_binning_a_continuous_action_costs_an_exact_policy_nothing(shift):
    rng = np.random.default_rng(0)
    weight = rng.uniform(1, 3, 20_000)
    dose = weight + 0.4 * rng.normal(size=20_000)
    reward = -((dose - weight) ** 2) + 0.02 * rng.normal(size=20_000)
    table = {"episode": np.arange(20_000), "weight": weight, "action": dose, "reward": reward}
    gain = fsee.evaluate_policy(transitions(table), weight + shift).gain
    assert gain.estimate == pytest.approx(-(shift**2) - reward.mean(), rel=0.02)


def bids(seed, episodes, cap, explore):
    """Bids stop once `spent` reaches `cap`. The reward does not depend on `spent`."""
    rng, steps, spent = np.random.default_rng(seed), [], np.zeros(episodes)
    for _ in range(20):
        value = rng.normal(size=episodes)
        usual = np.where(spent >= cap, 0, np.digitize(value, [-0.3, 0.8]))
        bid = np.where(rng.random(episodes) < explore, rng.integers(3, size=episodes), usual)
        reward = bid * (0.4 + 0.5 * value) + 0.1 * rng.normal(size=episodes)
        steps.append(
            pd.DataFrame({"value": value, "spent": spent, "action": bid, "reward": reward})
        )
        spent = spent + bid * rng.uniform(0.8, 1.2, episodes)
    return pd.concat(steps).rename_axis("episode").reset_index()


def test_a_cap_at_which_a_policy_comes_to_rest_is_not_smeared():
    truth = 20 * (bids(8, 50_000, 8, 0).reward.mean() - bids(9, 50_000, 14, 0.2).reward.mean())
    estimates = []
    for table in (bids(seed, 2000, 14, 0.2) for seed in range(3)):
        capped = np.where(table.spent >= 8, 0, np.digitize(table.value, [-0.3, 0.8]))
        estimates.append(fsee.evaluate_policy(transitions(table), capped).gain.estimate)
    assert np.mean(estimates) == pytest.approx(truth, abs=0.5)


def test_a_lone_step_at_the_edge_of_a_log_does_not_widen_the_interval():
    # `total` only grows, so some step's next state lies beyond all the states that were acted in.
    rng, steps = np.random.default_rng(107), []
    level, total = rng.uniform(0, 2, 400), np.zeros(400)
    for _ in range(20):
        usual = np.maximum(1.5 - 0.04 * total, 0.3)
        dose = np.round(np.maximum(usual + 0.3 * rng.normal(size=400), 0), 2)
        reward = level - 0.15 * level**2 - 0.2 * dose + 0.5 * rng.normal(size=400)
        steps.append(
            pd.DataFrame({"level": level, "total": total, "action": dose, "reward": reward})
        )
        level, total = 0.5 * level + dose + 0.25 * rng.normal(size=400), total + dose
    table = pd.concat(steps).rename_axis("episode").reset_index()
    gain = fsee.evaluate_policy(transitions(table), np.maximum(1.5 - 0.04 * table.total, 0.3)).gain
    assert gain.high - gain.low < 1.5


@pytest.mark.parametrize("seed", range(3))
def test_a_table_whose_weights_pile_up_gives_way_to_regression(seed):
    # 96 states recur, but few steps in each took action 2. A table's margin is over 50.
    rng, steps = np.random.default_rng(seed), []
    stock, level = rng.integers(12, size=150), rng.integers(8, size=150)
    for _ in range(30):
        action = np.where(rng.random(150) < 0.15, rng.integers(3, size=150), 1)
        reward = 0.1 * stock + 0.1 * level + 0.25 * action + rng.normal(size=150)
        columns = {"stock": stock, "level": level, "action": action, "reward": reward}
        steps.append(pd.DataFrame(columns))
        stock = (stock + rng.integers(-1, 2, 150)).clip(0, 11)
        level = (level + rng.integers(-1, 2, 150)).clip(0, 7)
    log = transitions(pd.concat(steps).rename_axis("episode").reset_index())
    gain = fsee.evaluate_policy(log, 2).gain
    assert -5 < gain.low < 30 * 0.25 < gain.high < 20


def test_a_late_jump_at_the_logging_policys_threshold_is_not_credited_to_its_action():
    # High risk raises the next reward by itself, and is also where the log usually acts.
    def table_of(seed):
        rng, steps = np.random.default_rng(seed), []
        risk, before = rng.normal(size=500), np.zeros(500)
        for _ in range(12):
            action = np.where(rng.random(500) < 0.15, rng.integers(2, size=500), risk > 0.3)
            reward = 3 * before + 0.3 * rng.normal(size=500)
            steps.append(pd.DataFrame({"risk": risk, "action": action, "reward": reward}))
            risk, before = rng.normal(size=500), risk > 0.3
        return pd.concat(steps).rename_axis("episode").reset_index()

    gains = [fsee.evaluate_policy(transitions(table_of(seed)), 1).gain for seed in range(16)]
    # The mean's standard error is about 0.45. Crediting the action makes it over 3.
    assert abs(np.mean([gain.estimate for gain in gains])) < 1.4
    explained = fsee.select_state(transitions(table_of(0))).explain()
    assert [each.feature for each in explained.evidence if each.kept] == ["risk", "risk[-1]"]
