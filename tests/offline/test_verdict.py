"""The state from real values and lags, the fitted policy, and the verdict on it."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fsee
from fsee._cli import main
from reference.logs import says, transitions

HORIZON = 10
DOSES = np.array([0, 1, 2])


def tank_steps(count, seed, policy=None, late=0.0, explore=0.3, inert=False):
    """Keep a level near 0. `gauge` echoes it, and the habit reads only the gauge."""
    rng, logger = np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])
    level, inflow = rng.normal(size=(2, count))
    last, history = np.ones(count), []
    for _ in range(HORIZON):
        gauge, noise = level + rng.normal(size=count), rng.normal(size=count)
        table = pd.DataFrame({"level": level, "inflow": inflow, "gauge": gauge, "noise": noise})
        habit = np.digitize(gauge, [-1, 1])
        drain = np.where(logger.random(count) < explore, logger.choice(DOSES, count), habit)
        drain = drain if policy is None else policy(table, history=history)
        history.append(table.assign(drain=drain))
        flow = 1 if inert else (1 - late) * drain + late * last
        level = 0.8 * level + 0.5 * inflow + 1 - flow + 0.2 * rng.normal(size=count)
        inflow, last = 0.6 * inflow + 0.8 * rng.normal(size=count), drain
        yield history[-1].assign(tank=table.index, reward=-(table["level"] ** 2))


def tank_log(count=400, **settings):
    return pd.concat(tank_steps(count, 0, **settings), ignore_index=True)


def learned(table, max_lag=0, **roles):
    roles = {"action": "drain", "reward": "reward", "episode": "tank"} | roles
    return fsee.select_state(fsee.Transitions.from_steps(table, **roles), max_lag=max_lag)


def true_gain(state, **settings):
    ours, theirs = (
        sum(step["reward"].mean() for step in tank_steps(3000, 1, policy, **settings))
        for policy in (state.act_many, None)
    )
    return ours - theirs


@pytest.fixture(scope="module")
def prompt():
    return learned(tank_log())


@pytest.fixture(scope="module")
def delayed():
    return learned(tank_log(late=0.7), max_lag=2)


def test_an_echo_is_no_part_of_the_state_but_the_policy_may_read_it(prompt):
    assert prompt.parents == {"level": ["level", "inflow"], "inflow": ["inflow"]}
    assert (prompt.remembered, prompt.policy_features) == ({}, ["level", "inflow", "gauge"])
    assert not prompt.explain().warnings


def test_the_estimate_is_near_the_true_gain(prompt, delayed):
    for state, late in ((prompt, 0), (delayed, 0.7)):
        assert state.verdict == "better"
        assert state.gain.estimate == pytest.approx(true_gain(state, late=late), rel=0.25)
    assert prompt.logged_return == pytest.approx(tank_log()["reward"].sum() / 400)
    assert prompt.explain().notes[0].startswith("Verdict: better.")
    assert says(prompt, "assumes")
    assert says(prompt, "seen to follow gauge")


def test_a_delayed_action_is_remembered_or_warned_of(delayed):
    assert delayed.remembered == {"drain": 1}
    assert delayed.parents["level"] == ["level", "inflow", "drain[-1]"]
    assert '"drain[-1]"' in delayed.to_dot()
    assert not says(delayed, "max_lag")
    forgetful = learned(tank_log(late=0.7))
    assert forgetful.remembered == {}
    assert says(forgetful, "Give max_lag=1")


def test_a_discrete_cue_is_remembered_or_warned_of():
    cue, other, action = np.random.default_rng(0).integers(2, size=(3, 3000))
    table = {"cue": cue, "other": other, "drain": action, "tank": np.arange(3000) // 10}
    table["reward"] = (action == np.roll(cue, 2)) & (np.arange(3000) % 10 >= 2)
    assert says(learned(table), "cue[-2]")
    state = learned(table, max_lag=2)
    assert (state.remembered, state.verdict) == ({"cue": 2}, "better")
    for first in (0, 1):
        assert state.act({"cue": 0}, history=[{"cue": first}, {"cue": 1}]) == first


def test_actions_that_do_nothing_are_not_approved():
    state = learned(tank_log(inert=True))
    assert state.verdict == "unclear"
    assert state.gain.low < 0 < state.gain.high


@pytest.mark.parametrize(
    ("table", "reason"), [(tank_log(explore=0), "no overlap"), (tank_log(12), "too short")]
)
def test_a_log_that_cannot_tell_gives_no_interval(table, reason):
    state = learned(table)
    assert (state.verdict, state.gain) == ("unclear", None)
    assert says(state, reason)


@pytest.mark.parametrize("reward", [0, 0.1, -1e6 / 3])
def test_a_constant_reward_has_no_gain(reward):
    state = learned(tank_log(60, inert=True).assign(reward=reward))
    assert state.verdict == "unclear"
    assert state.gain.estimate == pytest.approx(0, abs=1e-6)


def test_random_actions_are_said_to_be_assumed():
    assert says(learned(tank_log(60, explore=1)), "only if they were random")


def test_every_form_of_history_gives_one_action(delayed):
    first, second, now = list(tank_steps(40, 2, late=0.7))[:3]
    chosen = delayed.act_many(now, history=[first, second])
    assert len(set(chosen)) == 3
    assert (delayed.act_many(now, history=[first, second.assign(drain=2)]) != chosen).any()
    features = delayed.feature_names
    pairs = [(step[features].to_numpy(), step["drain"].to_numpy()) for step in (first, second)]
    assert delayed.act_many(now[features].to_numpy(), history=pairs).tolist() == chosen.tolist()
    for i, action in enumerate(chosen):
        rows = [first.iloc[i], second.iloc[i]]
        forms = rows, list(map(dict, rows)), [(rows[i], actions[i]) for rows, actions in pairs]
        assert {delayed.act(now.iloc[i], history=form) for form in forms} == {action}


def test_a_bad_history_is_refused_by_name(delayed):
    step = next(tank_steps(5, 0))
    with pytest.raises(ValueError, match=r"history\[-1\].*'drain'"):
        delayed.act_many(step, history=[step.drop(columns="drain")])
    with pytest.raises(ValueError, match="3 rows, but the table has 5"):
        delayed.act_many(step, history=[step[:3]])
    with pytest.raises(TypeError, match="list of the episode's earlier steps"):
        delayed.act(step.iloc[0], history=step)


def test_a_call_that_is_not_the_judged_policy_is_refused(prompt, delayed):
    row = {"level": 2.0, "inflow": 1.0}
    calls = (prompt, row, "'gauge'"), (delayed, row | {"gauge": 2.0}, "needs `history`")
    for state, given, reason in calls:
        with pytest.raises(ValueError, match=reason):
            pickle.loads(pickle.dumps(state)).act(given)
    assert prompt.act(row | {"gauge": 2.0}) == delayed.act(calls[1][1], history=[]) == 2


def test_the_same_steps_as_a_vector_environments_arrays(prompt):
    steps = list(tank_steps(400, 0))
    states = np.array([step[prompt.feature_names] for step in steps])
    actions, rewards = (np.array([step[name] for step in steps]) for name in ("drain", "reward"))
    state = fsee.select_state(states[:-1], actions[:-1], rewards[:-1], states[1:])
    assert (state.selected_features, state.verdict) == (["x0", "x1"], "better")
    assert state.logged_return == pytest.approx(rewards[:-1].sum() / 400)

    order = np.random.default_rng(0).permutation(3600)
    arrays = states[:-1].reshape(-1, 4), actions[:-1].ravel(), rewards[:-1].ravel()
    shuffled = fsee.select_state(*(a[order] for a in (*arrays, states[1:].reshape(-1, 4))))
    assert shuffled.selected_features == ["x0", "x1"]
    assert (shuffled.verdict, shuffled.gain, shuffled.logged_return) == ("unclear", None, None)


def test_a_log_keeps_its_values_when_the_user_writes_to_theirs():
    states = np.random.default_rng(0).normal(size=(501, 2))
    log = fsee.Transitions(states[:-1], np.arange(500) % 2, states[:-1, 1].copy(), states[1:])
    states[:] = 0
    assert fsee.select_state(log).selected_features == ["x1"]


def test_one_long_run_is_judged_in_pieces():
    rng = np.random.default_rng(0)
    x, drain = rng.normal(size=4000), rng.integers(2, size=4000)
    state = learned({"x": x, "drain": drain, "reward": x * drain, "tank": [0] * 4000})
    assert says(state, "pieces")
    assert state.gain.estimate == pytest.approx(np.sum(np.maximum(x, 0) - x * drain), rel=0.05)


def test_an_outcome_that_only_the_last_step_pays():
    table = tank_log()
    table["reward"] *= table.index >= 400 * (HORIZON - 1)
    state = learned(table)
    ours, theirs = (list(tank_steps(3000, 1, p))[-1]["reward"] for p in (state.act_many, None))
    assert state.selected_features == ["level", "inflow"]
    assert state.gain.low < (ours - theirs).mean() < state.gain.high


def test_an_action_whose_effect_turns_at_the_last_step():
    rng = np.random.default_rng(0)
    x, drain, step = rng.normal(size=2000), rng.integers(2, size=2000), np.arange(2000) % 2
    reward = (drain - 0.5) * np.where(step, -1, 1) + x
    state = learned({"x": x, "drain": drain, "reward": reward, "tank": np.arange(2000) // 2})
    assert state.gain.low < 1 < state.gain.high
    assert [state.act({"x": 0}, history=[{}] * step) for step in (0, 1)] == [1, 0]
    with pytest.raises(ValueError, match="the step of the episode"):
        state.act({"x": 0})


@pytest.mark.parametrize(("cause", "flag"), [("level", None), ("luck", None), ("level", "stop")])
def test_episodes_that_stop_unflagged_because_of_their_state_have_terminated(cause, flag):
    table = tank_log()
    luck = np.random.default_rng(5).normal(size=len(table))
    stops = table.assign(luck=luck)[cause] > 1.2
    table = table.assign(**{flag: stops} if flag else {})
    state = learned(table[stops.groupby(table["tank"]).cumsum() == stops], truncated=flag)
    ended = cause == "level" and not flag
    assert ("level" in state.termination_parents) == says(state, "ends of the task") == ended


def test_a_gap_in_an_episode_is_warned_of():
    table = tank_log(30)
    table.loc[100:104, "drain"] = np.nan
    assert says(learned(table), "After 5 steps, the next row of the episode is not the next step")


def test_propensities_undo_a_hidden_confounder():
    # The offer costs 1, but is mostly made to those who would have spent 4 more anyway.
    rng = np.random.default_rng(0)
    keen, x = rng.integers(2, size=4000), rng.normal(size=4000)
    chance = 0.15 + 0.7 * keen
    offer = rng.random(4000) < chance
    table = {"x": x, "drain": offer, "reward": 4 * keen - offer + x, "tank": np.arange(4000)}
    assert learned(table).act({"x": 0})
    state = learned(table | {"p": np.where(offer, chance, 1 - chance)}, propensity="p")
    assert not state.act({"x": 0})
    assert 0 < state.gain.low < 0.5 < state.gain.high


def test_propensities_undo_a_confounder_that_lasts():
    # Earlier offers mark the keen, so they would seem to make people keen.
    rng = np.random.default_rng(0)
    keen, x = rng.integers(2, size=1500).repeat(6), rng.normal(size=9000)
    chance = 0.3 + 0.4 * keen
    offer = rng.random(9000) < chance
    table = {"x": x, "drain": offer, "reward": 4 * keen + x, "tank": np.arange(9000) // 6}
    state = learned(table | {"p": np.where(offer, chance, 1 - chance)}, 2, propensity="p")
    assert state.gain.low < 0 < state.gain.high


@pytest.mark.parametrize("bad", [0, 1.5, np.nan])
def test_a_propensity_must_be_a_chance(bad):
    table = tank_log(3).assign(p=0.5)
    table.loc[4, "p"] = bad
    with pytest.raises(ValueError, match=r"'p' .* row 4"):
        learned(table, propensity="p")


def test_actions_with_parts_are_remembered_by_part():
    table = tank_log(late=0.7)
    table["valve"] = np.random.default_rng(0).choice(["left", "right"], len(table))
    state = learned(table, max_lag=1, action=["drain", "valve"])
    assert state.remembered == {"drain": 1}
    now = table.iloc[:3]
    assert state.act_many(now, history=[now])[0] == state.act(now.iloc[0], history=[now.iloc[0]])
    assert state.act(now.iloc[0], history=[])[1] in ("left", "right")


def test_the_result_does_not_depend_on_threads_or_on_the_unit_of_reward(prompt):
    table = tank_log()
    log = fsee.Transitions.from_steps(table, action="drain", reward="reward", episode="tank")
    assert fsee.select_state(log, n_jobs=2).explain() == prompt.explain()
    huge = learned(table.assign(reward=table["reward"] * 2.0**200))
    assert huge.gain.low == pytest.approx(prompt.gain.low * 2.0**200)


def test_the_rules_agree_with_the_policy_as_often_as_they_say():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=2000), "drain": rng.integers(3, size=2000)})
    table["y"] = rng.normal(size=2000)
    table["reward"] = np.choose(table["drain"], [0, table["x"], table["y"]])
    state = learned(table.assign(tank=table.index))
    chosen = state.act_many(table)
    assert len(state._judgement.rules) > 2
    for rule in state._judgement.rules:
        holds = table.eval(rule.conditions)
        assert rule.share == pytest.approx(holds.mean())
        assert rule.agreement == pytest.approx(np.mean(chosen[holds] == int(rule.action)))


def test_the_verdict_leads_the_command_and_its_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    tank_log(150, late=0.7).rename(columns={"level": "<b>"}).to_csv("log.csv", index=False)
    line = [
        "logs",
        "log.csv",
        "--action",
        "drain",
        "--reward",
        "reward",
        "--episode",
        "tank",
        "--max-lag",
        "1",
    ]
    main([*line, "--report", "page.html"])
    assert capsys.readouterr().out.startswith("Verdict: ")
    page = Path("page.html").read_text("utf-8")
    assert page.index("Verdict") < page.index("What the policy does") < page.index("Network")
    assert "<b>" not in page
    main([*line, "--json"])
    result = json.loads(capsys.readouterr().out)
    assert result["remembered"] == {"drain": 1}
    assert result["gain"]["low"] < result["gain"]["estimate"] < result["gain"]["high"]
    assert sum(rule["share"] for rule in result["policy_rules"]) == pytest.approx(1)


@pytest.mark.parametrize("seed", [3, 5])
def test_a_log_that_seems_to_drift_by_chance_costs_a_policy_none_of_its_caution(seed):
    rng, luck, steps = np.random.default_rng(seed), np.random.default_rng(seed + 999), []
    stock, transit = rng.integers(15, size=500), rng.choice([0, 4, 8], 500)
    trend, noise = rng.normal(size=(2, 500))
    for _ in range(20):
        usual = 8 - 4 * np.digitize(stock, [4, 10])
        order = np.where(luck.random(500) < 0.2, luck.choice([0, 4, 8, 12], 500), usual)
        sold = np.minimum(stock + transit, rng.poisson(5 * np.exp(0.3 * trend)))
        left = stock + transit - sold
        reward = 5 * sold - 2 * order - 2 * (order > 0) - 0.3 * left
        columns = {"stock": stock, "transit": transit, "trend": trend, "noise": noise}
        steps.append(pd.DataFrame(columns | {"action": order, "reward": reward}))
        stock, transit, trend = left, order, 0.8 * trend + 0.6 * rng.normal(size=500)
        noise = rng.normal(size=500)
    state = fsee.select_state(transitions(pd.concat(steps).rename_axis("episode").reset_index()))
    assert state.verdict == "better"
    assert says(state, "change along")
    assert state.gain.estimate > 20
