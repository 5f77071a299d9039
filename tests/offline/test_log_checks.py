"""What `select_state` checks: lags, horizons, drift, propensities, labels and episodes."""

import numpy as np
import pandas as pd
import pytest

import fsee
from reference.logs import covers, learned, says, transitions, trial


@pytest.mark.parametrize("real", [False, True])
@pytest.mark.parametrize("lag", [2, 8])
def test_an_effect_that_comes_late_is_found_and_needs_a_history(lag, real):
    rng = np.random.default_rng(0)
    action = rng.integers(2, size=(300, 20))
    reward = 3 * np.pad(action, ((0, 0), (lag, 0)))[:, :20] - action + rng.normal(size=(300, 20))
    x = rng.normal(size=6000) if real else rng.integers(2, size=6000)
    table = {"episode": np.arange(6000) // 20, "x": x, "action": action.ravel()}
    state = learned(table | {"reward": reward.ravel() + x})
    assert (state.remembered, state.verdict) == ({"action": lag}, "better")
    steps = [{"action": 1}] * 19
    assert [state.act({"x": 0}, history=steps[:count]) for count in (0, 19)] == [1, 0]
    with pytest.raises(ValueError, match="remembers 'action', so it needs `history`"):
        state.act({"x": 0})


def test_a_late_effect_is_found_when_the_state_never_changes():
    rng = np.random.default_rng(0)
    keen = rng.normal(size=(400, 1)).repeat(20, axis=1)
    action = np.where(rng.random(keen.shape) < 0.3, rng.integers(2, size=keen.shape), keen > 0.5)
    older = np.pad(action, ((0, 0), (2, 0)))[:, :20]
    reward = 3 * older * (keen > 0) - action + rng.normal(size=keen.shape)
    table = {"keen": keen.ravel(), "action": action.ravel(), "reward": reward.ravel()}
    assert learned(table | {"episode": np.arange(8000) // 20}).remembered == {"action": 2}


@pytest.mark.parametrize("seed", range(3))
def test_actions_that_cost_now_and_pay_at_the_horizon_are_taken(seed):
    rng = np.random.default_rng(seed)
    skill, mood = rng.normal(size=(600, 1)).repeat(14, axis=1), rng.normal(size=(600, 14))
    action = 1 * (rng.logistic(size=mood.shape) < mood)
    reward = -0.5 * action
    reward[:, -1] += action.sum(axis=1) + 2 * skill[:, 0] + rng.normal(size=600)
    columns = {"skill": skill, "mood": mood, "action": action, "reward": reward}
    table = {name: values.ravel() for name, values in columns.items()}
    state = learned(table | {"episode": np.arange(8400) // 14})
    history = [{"action": 1}] * 13
    assert [state.act({"skill": 0, "mood": -1}, history=history[:t]) for t in range(14)] == [1] * 14
    assert covers(state.gain, 7 - action.sum() / 1200)


@pytest.mark.parametrize("flagged", [False, True])
def test_a_discrete_state_is_planned_for_its_horizon(flagged):
    # Tending a crop pays nothing. A harvest pays its size squared, and starts it again.
    rng = np.random.default_rng(0)
    size, steps = np.zeros(900, int), []
    for step in range(7):
        action = rng.random(900) < 0.3
        columns = {"size": size, "action": action, "reward": action * size**2, "end": step == 6}
        steps.append(pd.DataFrame(columns | {"episode": range(900)}))
        size = np.where(action, 0, np.minimum(size + 1, 4))
    table = pd.concat(steps)
    state = learned(table, terminated="end") if flagged else learned(table.drop(columns="end"))
    assert [state.act({"size": 2}, history=[{}] * step) for step in (2, 6)] == [False, True]
    assert covers(state.gain, 17 - table["reward"].sum() / 900)
    with pytest.raises(ValueError, match="acts by the step of the episode"):
        state.act({"size": 2})


def test_a_few_subjects_who_came_twice_leave_the_others_usable():
    table = trial()
    state = learned(table.assign(episode=np.where(table.index < 20, table.index // 2, table.index)))
    assert covers(state.gain, 0.25)
    assert state.gain.low > 0.15


def test_a_policy_whose_gain_does_not_need_the_step_works_without_it():
    table = trial(effect=lambda t: t["y"])
    state = learned(table.assign(episode=table.index // 10))
    assert [state.act({"x": 0, "y": y}) for y in (-1, 1)] == [0, 1]


SEASONS = {
    "a trend": lambda date: date,
    "a step": lambda date: 1.0 * (date > 0.63),
    "a cycle": lambda date: (1 + np.sin(40 * date)) / 2,
}


def drifting_log(season, rows=8000):
    """Action 1 loses 0.2, but is commonest in the best season."""
    rng, table = np.random.default_rng(1), trial(rows)
    level = season(np.linspace(0, 1, rows))
    table["action"] = 1 * (rng.random(rows) < 0.15 + 0.7 * level)
    return table.assign(
        reward=table["x"] + 2 * level - 0.2 * table["action"] + rng.normal(size=rows)
    )


@pytest.mark.parametrize("dated", [False, True])
@pytest.mark.parametrize("season", SEASONS)
def test_drift_is_not_taken_for_an_actions_effect(season, dated):
    table = drifting_log(SEASONS[season])
    shuffled = table.assign(day=table.index).sample(frac=1, random_state=0)
    state = learned(shuffled, time="day") if dated else learned(table)
    assert state.act_many(table).mean() < 0.05
    assert covers(state.gain, 0.2 * table["action"].mean())
    assert state.policy_features == ["x"]
    assert says(state, "The actions and the rewards change")


@pytest.mark.parametrize("seed", range(3))
def test_a_few_huge_losses_are_no_drift(seed):
    table = trial(seed=seed)
    table.loc[[900, 2700], "reward"] = -3000
    assert not says(learned(table), "The rewards change")


def test_drift_within_a_panel_of_dated_episodes():
    table = drifting_log(SEASONS["a trend"])
    state = learned(table.assign(episode=table.index % 200, day=table.index // 200), time="day")
    assert state.act_many(table, history=[]).mean() < 0.05


@pytest.mark.parametrize("by_store", [False, True])
def test_a_shock_that_a_days_steps_share_is_not_taken_for_an_effect(by_store):
    rng, table = np.random.default_rng(1), trial(6000)
    table["day"] = table.index // 50
    shock = rng.normal(size=120)[table["day"]]
    table["action"] = 1 * (rng.logistic(size=6000) < 1.5 * shock)
    table["reward"] = shock + table["x"] - 0.3 * table["action"] + table.pop("z")
    state = learned(table.assign(episode=table.index % (50 if by_store else 6000)), time="day")
    assert state.act_many(table, history=[]).mean() < 0.05
    assert covers(state.gain, 0.3 * table["action"].mean() * (120 if by_store else 1))


def frail_patients(length, effect, frailty=1.0, late=0.0, discrete=False):
    """Frail patients are treated more often, and do worse."""
    rng, shape = np.random.default_rng(2), (6000 // length, length)
    frail, x = rng.normal(size=(shape[0], 1)), rng.normal(size=shape)
    x = np.sign(x) if discrete else x
    action = 1 * (rng.logistic(size=shape) < 1.5 * frail + x)
    reward = x - frailty * frail + effect * action + rng.normal(size=shape)
    reward[:, 1:] += late * action[:, :-1]
    episode = np.arange(6000) // length
    return pd.DataFrame(
        {"episode": episode, "x": x.ravel(), "action": action.ravel(), "reward": reward.ravel()}
    )


@pytest.mark.parametrize("discrete", [False, True])
@pytest.mark.parametrize("length", [2, 3, 10, 60])
def test_a_cause_that_lasts_an_episode_is_not_taken_for_an_effect(length, discrete):
    table = frail_patients(length, effect=0.4, discrete=discrete)
    state = learned(table)
    assert state.act_many(table, history=[]).mean() > 0.95
    assert covers(state.gain, 0.4 * length * (1 - table["action"].mean()))
    assert (state.verdict, state.selected_features) == ("better", ["x"])
    assert says(state, "compared within each episode")


@pytest.mark.parametrize("frailty", [0, 1])
def test_a_late_effect_is_told_from_a_lasting_cause(frailty):
    state = learned(frail_patients(20, effect=0.4, frailty=frailty, late=-1))
    assert state.reward_parents == ["x", "action[-1]"]
    assert state.act({"x": 0}, history=[]) == 0
    assert says(state, "compared within each episode") == bool(frailty)


@pytest.mark.parametrize("by_frailty", [False, True])
def test_a_lasting_cause_in_episodes_that_end(by_frailty):
    table, rng = frail_patients(12, effect=0), np.random.default_rng(0)
    treated = table.groupby("episode")["action"].transform("mean")
    table["end"] = rng.random(len(table)) < (0.3 * treated if by_frailty else 0.15)
    table = table[table.groupby("episode")["end"].cumsum() == table["end"]]
    state = learned(table.assign(reward=table["reward"] + 5), terminated="end")
    assert state.verdict == "unclear"
    assert says(state, "or when they end") == by_frailty
    assert state.gain is None if by_frailty else covers(state.gain, 0)


@pytest.mark.parametrize("seed", range(4))
def test_a_rough_reward_and_a_habit_of_each_episode_are_no_lasting_cause(seed):
    rng, steps = np.random.default_rng(seed), []
    pays, moves = rng.normal(size=(12, 12)), np.array([[0, 1], [1, 0], [0, -1], [-1, 0]])
    cell, habit = rng.integers(12, size=(500, 2)), rng.integers(4, size=500)
    for _ in range(40):
        action = np.where(rng.random(500) < 0.4, habit, rng.integers(4, size=500))
        columns = {"x": cell[:, 0], "y": cell[:, 1], "action": np.array(list("NESW"))[action]}
        steps.append(pd.DataFrame(columns | {"reward": pays[*cell.T]}))
        cell = (cell + moves[action]).clip(0, 11)
    state = learned(pd.concat(steps).rename_axis("episode").reset_index())
    assert not says(state, "Something outside the log")
    assert state.verdict == "better"


def test_a_logging_policy_that_heeds_rewards_is_no_lasting_cause():
    rng, steps = np.random.default_rng(0), []
    carried, total = np.zeros((2, 400))
    for step in range(20):
        action = 1 * (rng.logistic(size=400) < 2 * total / (step + 1))
        x = rng.normal(size=400)
        reward = x + carried + rng.normal(size=400)
        steps.append(pd.DataFrame({"x": x, "action": action, "reward": reward}))
        carried, total = 0.8 * carried + 0.4 * (action - 0.5), total + reward
    table = pd.concat(steps).rename_axis("episode").reset_index()
    found = fsee.evaluate_policy(transitions(table), 1)
    assert not says(found, "Something outside the log")
    assert covers(found.gain, sum(1 - 0.8**step for step in range(20)) - found.logged_return)


@pytest.mark.parametrize("max_lag", [None, 29, 50])
@pytest.mark.parametrize("real", [False, True])
def test_an_effect_that_builds_up_is_found_though_it_is_faint_at_each_lag(real, max_lag):
    # A reminder earns 0.5 at once, and annoys for long enough to lose more.
    rng = np.random.default_rng(0)
    action = rng.integers(2, size=(400, 30))
    ages = np.arange(30) - np.arange(30)[:, None]
    annoyance = action @ np.triu(0.95 ** (ages - 1.0), 1)
    x = rng.normal(size=action.shape) if real else rng.integers(2, size=action.shape)
    reward = x + 0.5 * action - 0.09 * annoyance + rng.normal(size=action.shape)
    columns = {"x": x.ravel(), "action": action.ravel(), "reward": reward.ravel()}
    log = transitions(columns | {"episode": np.arange(action.size) // 30})
    state = fsee.select_state(log, max_lag=max_lag)
    assert state.remembered["action"] >= 12
    assert state.act({"x": 0}, history=[]) == 0
    assert fsee.evaluate_policy(log, 1).verdict != "better"


def test_the_policy_that_is_judged_does_not_read_the_time_either():
    rng, table = np.random.default_rng(1), trial(20_000)
    effect = np.where(table.index < 10_000, 1, -1)
    table["action"] = 1 * (rng.random(20_000) < 0.5 + 0.1 * effect)
    state = learned(table.assign(reward=table["x"] + effect * table["action"] + table["z"]))
    assert state.verdict != "better"


def test_a_late_effect_keeps_rows_one_run_even_if_lags_are_forbidden():
    table = trial()
    table["reward"] -= 3 * table["action"].shift(fill_value=0)
    state = fsee.select_state(transitions(table, episode=None), max_lag=0)
    assert says(state, "Give max_lag=1")
    assert state.verdict != "better"


def test_a_switch_at_one_date_cannot_be_told_from_drift():
    table = trial().sort_values("action")
    state = learned(table.assign(day=range(len(table))), time="day")
    assert (state.verdict, state.gain) == ("unclear", None)
    assert says(state, "no overlap in time")


@pytest.mark.parametrize("order", [[], ["action"], ["reward"], ["x"], ["action", "x"], ["z"]])
def test_one_row_a_subject_however_the_rows_are_sorted(order):
    table = trial()
    state = learned(table.sort_values(order) if order else table, episode=None)
    assert covers(state.gain, 0.25)
    assert (state.verdict, state.selected_features) == ("better", ["x"])
    assert says(state, "each was read as an episode")


def test_rows_may_be_sorted_within_sites():
    table = trial().assign(site=np.arange(4000) % 4).sort_values(["site", "reward"])
    assert covers(learned(table, episode=None).gain, 0.25)


def test_rows_stay_one_run_if_an_action_sways_the_next():
    table = trial()
    table["x"] += table["action"].shift(fill_value=0)
    state = learned(table.assign(reward=table["x"] - 0.3 * table["action"]), episode=None)
    assert state.act_many(table).mean() > 0.95
    assert covers(state.gain, 0.7 * (table["action"] == 0).sum())


def weighted_log(rows=5000):
    """`keen` is not logged. It makes action 1 likelier and the reward higher."""
    rng, table = np.random.default_rng(1), trial(rows)
    keen = rng.integers(2, size=rows)
    chance = 0.1 + 0.4 * keen
    table["action"] = 1 * (rng.random(rows) < chance)
    table["reward"] = table["x"] + 3 * keen - 0.5 * table["action"]
    return table.assign(p=np.where(table["action"], chance, 1 - chance)), chance


@pytest.mark.parametrize("named", [0, 1])
def test_the_chance_of_one_action_in_every_row_is_mended(named):
    table, chance = weighted_log()
    state = learned(table.assign(p=chance if named else 1 - chance), propensity="p")
    assert state.gain.estimate == pytest.approx(learned(table, propensity="p").gain.estimate)
    assert state.act({"x": 0}) == 0
    assert says(state, f"chance of action {named} in every row")


@pytest.mark.parametrize(("actions", "chance"), [(2, 0.25), (3, 0.1), (3, 0.9)])
def test_propensities_that_cannot_be_right_are_refused(actions, chance):
    table = trial().assign(action=np.random.default_rng(1).integers(actions, size=4000), p=chance)
    with pytest.raises(ValueError, match="cannot be the chances of the actions taken"):
        learned(table, propensity="p")


@pytest.mark.parametrize(
    "caused",
    [
        lambda t: t["action"] + t["z"],
        lambda t: 5 * t["action"],
        lambda t: t["z"].where(t["action"] == 1),
    ],
    ids=["shifted", "fixed", "missing"],
)
def test_a_column_that_the_action_caused_is_left_out(caused):
    table = trial().assign(after=caused, p=0.5)
    table["reward"] += table["z"]
    state = learned(table.drop(columns="z"), propensity="p")
    assert state.act_many(table[["x"]]).all()
    assert covers(state.gain, 0.25)
    assert says(state, "Left out 'after'")


def test_estimated_propensities_do_not_cost_the_confounder():
    rng, table = np.random.default_rng(1), trial(20_000)
    table["action"] = 1 * (rng.logistic(size=20_000) < table["x"])
    table["reward"] = 3 * table["x"] - 0.3 * table["action"] + table["z"]
    table["p"] = 1 / (1 + np.exp(0.7 * table["x"] * (1 - 2 * table["action"])))
    state = learned(table.drop(columns="z"), propensity="p")
    assert covers(state.gain, 0.15)
    assert state.act_many(table).mean() < 0.02
    assert says(state, "Left out the propensities")


def test_a_column_that_may_be_caused_or_mismodelled_is_refused_by_name():
    table, _ = weighted_log()
    table["later"] = table["reward"] + 2 * table["action"] + table.pop("z")
    with pytest.raises(ValueError, match="does not balance 'later'"):
        learned(table, propensity="p")


def test_an_arm_may_be_added_partway():
    table, arms = trial(), np.where(np.arange(4000) < 2800, 2, 3)
    table["action"] = np.random.default_rng(1).integers(arms)
    table["reward"] = table["x"] + (table["action"] == 1)
    assert learned(table.assign(p=1 / arms), propensity="p").act({"x": 0}) == 1


def test_propensities_of_a_single_action():
    assert learned(trial(100).assign(action="only", p=1), propensity="p").act({"x": 0}) == "only"


def test_a_column_that_forbids_an_action_is_not_accused():
    table = trial()
    table["action"] = np.random.default_rng(1).integers(3 - (table["y"] > 0))
    state = learned(table.assign(p=np.where(table["y"] > 0, 1 / 2, 1 / 3)), propensity="p")
    assert not state.explain().warnings


@pytest.mark.parametrize("count", [10, 80])
def test_numbers_that_are_labels_are_read_so(count):
    rng = np.random.default_rng(1)
    likes, shop = rng.choice([-1, 1], count), rng.integers(count, size=8000)
    table = trial(8000, effect=lambda t: likes[shop]).assign(shop=700 + shop)
    state = learned(table)
    assert np.mean(state.act_many(table) == (likes[shop] > 0)) > 0.93
    assert says(state, "Read the numbers in shop as labels")
    assert state.act({"x": 0, "shop": 5}) in (0, 1)  # a new shop is not refused


@pytest.mark.parametrize("shape", [lambda n: n / 30, lambda n: abs(n - 40) / 20, lambda n: n > 64])
def test_whole_numbers_that_are_amounts_stay_so(shape):
    age = np.random.default_rng(1).integers(18, 90, 8000)
    table = trial(8000, effect=lambda t: 2 * shape(age) - 1).assign(age=age)
    assert not says(learned(table), "as labels")


@pytest.mark.parametrize("dtype", [np.uint8, bool, np.int64, np.float32])
def test_a_buffer_may_be_filled_again(dtype):
    rng = np.random.default_rng(0)
    buffer, actions = rng.integers(2, size=(801, 3)).astype(dtype), rng.integers(2, size=800)
    log = fsee.Transitions(buffer[:-1], actions, actions == buffer[:-1, 2], buffer[1:])
    buffer[:] = 0
    assert fsee.select_state(log).selected_features == ["x2"]


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_a_buffer_too_large_to_copy_is_refused_once_it_changes(dtype, monkeypatch, tmp_path):
    for module in ("reals", "read.next_states"):
        monkeypatch.setattr(f"fsee._logs.{module}.MOST_COPIED", 100)
    buffer = np.random.default_rng(0).uniform(0, 4, (801, 3)).astype(dtype)
    log = fsee.Transitions(buffer[:-1], np.arange(800) % 2, buffer[:-1, 0].copy(), buffer[1:])
    assert fsee.select_state(log).selected_features == ["x0"]
    buffer[400] += 1
    for use in (fsee.select_state, lambda log: fsee.save(log, tmp_path / "log.fsee")):
        with pytest.raises(ValueError, match="changed after this Transitions was made"):
            use(log)
