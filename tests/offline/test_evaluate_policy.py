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
        ("yes", "None of the policy's actions is in the log"),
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
