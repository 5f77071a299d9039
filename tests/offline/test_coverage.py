"""A policy gets no interval if it leads beyond the states that the log covers."""

import numpy as np
import pandas as pd
import pytest

import fsee
from reference.logs import covers, says, transitions


def machines(seed, service, ceiling=np.inf):
    """Wear grows until a service. `service(wear)` is the logging policy's chance of one."""
    rng, steps = np.random.default_rng(seed), []
    wear = rng.uniform(0, 3, 200)
    for _ in range(40):
        action = 1 * (rng.random(200) < service(wear))
        reward = 1 - 3 * action - 0.1 * wear + rng.normal(size=200)
        steps.append(pd.DataFrame({"wear": wear, "action": action, "reward": reward}))
        wear = np.where(action, 0, np.minimum(wear + rng.gamma(2, 0.25, 200), ceiling))
    return pd.concat(steps).rename_axis("episode").reset_index()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "service", [lambda wear: 0.03 + 0.9 / (1 + np.exp(12 - 3 * wear)), lambda wear: 0.3]
)
def test_a_policy_that_drives_a_column_past_the_log_gets_no_interval(service, seed):
    table = machines(seed, service)
    never = fsee.evaluate_policy(transitions(table), 0)
    assert (never.verdict, never.gain, never.best_constant.action) == ("unclear", None, 1)
    assert says(never, "would often lead to values of wear")
    assert fsee.evaluate_policy(transitions(table), 1 * (table["wear"] > 3)).gain is not None


@pytest.mark.parametrize("seed", range(3))
def test_a_rounded_column_is_followed_past_the_log_too(seed):
    table = machines(seed, lambda wear: 0.3).round({"wear": 0})
    assert fsee.evaluate_policy(transitions(table), 0).gain is None


def test_a_bound_that_the_log_rests_on_is_no_edge():
    log = transitions(machines(0, lambda wear: 0.2, ceiling=3))
    assert fsee.evaluate_policy(log, 0).verdict == "better"


def test_a_policy_that_often_reaches_a_label_where_it_was_never_tried_gets_no_interval():
    rng, steps = np.random.default_rng(0), []
    stage = np.zeros(300, int)
    for _ in range(30):
        action = 1 * ((stage == 3) | (rng.random(300) < 0.5))
        state = np.array(["new", "used", "old", "failing"])[stage]
        reward = 2 - 0.2 * stage - 3 * action + rng.normal(size=300)
        steps.append(pd.DataFrame({"state": state, "action": action, "reward": reward}))
        stage = np.where(action, 0, stage + 1)
    table = pd.concat(steps).rename_axis("episode").reset_index()
    assert (table["state"] == "failing").mean() < 0.07
    assert says(fsee.evaluate_policy(transitions(table), 0), "would often lead to values of state")
    last_moment = fsee.evaluate_policy(transitions(table), 1 * (table["state"] == "failing"))
    assert last_moment.verdict == "better"


@pytest.mark.parametrize("length", [12, 100])
def test_a_column_that_counts_the_steps_is_covered(length):
    rng, day = np.random.default_rng(0), np.arange(6000) % length
    action = 1 * (rng.random(6000) < 0.2 + 0.5 * day / length)
    table = {"episode": np.arange(6000) // length, "day": day, "action": action}
    log = transitions(table | {"reward": action + 3 * day / length + rng.normal(size=6000)})
    assert covers(fsee.evaluate_policy(log, 1).gain, length * (1 - action.mean()))


def test_a_rare_label_that_passes_leaves_an_interval():
    rng = np.random.default_rng(0)
    day = np.where(rng.random(9000) < 0.02, "holiday", "workday")
    action = 1 * ((day == "workday") & (rng.random(9000) < 0.5))
    table = {"episode": np.arange(9000) // 30, "day": day, "action": action}
    log = transitions(table | {"reward": action + rng.normal(size=9000)})
    assert covers(fsee.evaluate_policy(log, 1).gain, 30 * (1 - action.mean()))


@pytest.mark.parametrize("seed", range(3))
def test_a_budget_that_the_log_always_paced_is_not_spent_early(seed):
    # Neither the hour nor the spending is ever extreme, and neither alone tells the logged bid.
    rng, steps, spent = np.random.default_rng(seed), [], np.zeros(250)
    for hour in range(24):
        paced = np.digitize(4 * hour - spent, [-4, 4])
        bid = np.where(rng.random(250) < 0.25, rng.integers(3, size=250), paced)
        cost = np.minimum(np.array([1.5, 4, 7])[bid] * rng.uniform(0.8, 1.2, 250), 100 - spent)
        columns = {"hour": hour, "spent": spent, "action": bid}
        steps.append(pd.DataFrame(columns | {"reward": rng.poisson(cost**0.75)}))
        spent = spent + cost
    log = transitions(pd.concat(steps).rename_axis("episode").reset_index())
    for bid in (0, 2):
        found = fsee.evaluate_policy(log, bid)
        assert (found.gain, found.best_constant.action) == (None, 1)
        assert says(found, "The actions were seen to follow hour and spent")
    state = fsee.select_state(log)
    assert state.act({"hour": 8, "spent": 45}, history=[{"action": 2}] * 8) == 0


def filters(seed, policy=None, gaps=0):
    """Filters clog at their own pace. By habit they are changed at 4 weeks, clogged or not."""
    rng, steps = np.random.default_rng(seed), []
    clog, weeks = np.zeros(1000), np.zeros(1000, int)
    for _ in range(20):
        state = pd.DataFrame({"clog": clog, "weeks": weeks})
        if gaps:
            state["weeks"] = np.where(rng.random(1000) < gaps, np.nan, weeks)
        is_due = state["weeks"] >= 4
        action = np.where(rng.random(1000) < 0.2, rng.integers(2, size=1000), is_due)
        if policy:
            action = np.asarray(policy(state, history=steps))
        reward = 2 - 4 * action - 0.2 * clog + rng.normal(size=1000)
        steps.append(state.assign(action=action, reward=reward))
        clog = np.where(action, 0, clog + rng.exponential(0.4, 1000))
        weeks = np.where(action, 0, weeks + 1)
    return pd.concat(steps).rename_axis("episode").reset_index()


def gain_over(table, run):
    return 20 * (run["reward"].mean() - table["reward"].mean())


def test_a_plan_that_would_leave_the_log_turns_back_at_its_edge():
    gains = []
    for seed in range(6):
        table = filters(seed)
        run = filters(seed + 10, fsee.select_state(transitions(table)).act_many)
        assert run["weeks"].max() <= table["weeks"].max()
        gains.append(gain_over(table, run))
    # The habit alone gains 1.6. A change a week later gains 5, and rests on some 25 logged steps.
    assert min(gains) > 1
    assert sum(gain > 4 for gain in gains) >= 5


def prices(seed, policy=None):
    """Customers get used to a price. A steadily higher one pays, and was never held for long."""
    rng, steps = np.random.default_rng(seed), []
    usual, rival = rng.uniform(9, 11, 300), rng.normal(10, 1, 300)
    for _ in range(30):
        state = pd.DataFrame({"usual": usual, "rival": rival})
        price = 5 + rival / 2 + rng.normal(size=300)
        if policy:
            price = np.asarray(policy(state, history=steps))
        sold = rng.poisson(20 * np.exp(0.1 * rival + 0.2 * usual - 0.3 * price))
        steps.append(state.assign(action=price, reward=(price - 5) * sold / 10))
        usual, rival = 0.8 * usual + 0.2 * price, 3 + 0.7 * rival + 0.7 * rng.normal(size=300)
    return pd.concat(steps).rename_axis("episode").reset_index()


@pytest.mark.parametrize("seed", range(4))
def test_a_plan_that_would_push_a_noisy_column_out_of_the_log_takes_the_gain_within_it(seed):
    table = prices(seed)
    state = fsee.select_state(transitions(table))
    run = prices(seed + 10, state.act_many)
    # The habit without its noise gains about 3.
    assert 30 * (run["reward"].mean() - table["reward"].mean()) > 12
    assert state.verdict == "better"


def ovens(seed, is_uniform, policy=None):
    """Power pays and heats. Full power for long would pass any heat that the log has seen."""
    rng, steps = np.random.default_rng(seed), []
    heat = rng.normal(5, 0.5, 300)
    for _ in range(30):
        state, power = pd.DataFrame({"heat": heat}), rng.integers(3, size=300)
        if not is_uniform:
            power = np.where(rng.random(300) < 0.5, power, 1)
        if policy:
            power = np.asarray(policy(state, history=steps))
        steps.append(state.assign(action=power, reward=power + 0.15 * heat + rng.normal(size=300)))
        heat = 0.85 * heat + 0.35 + 0.4 * power + 0.3 * rng.normal(size=300)
    return pd.concat(steps).rename_axis("episode").reset_index()


@pytest.mark.parametrize("is_uniform", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_a_plan_that_keeps_inside_the_log_is_preferred_to_one_that_promises_more(seed, is_uniform):
    table = ovens(seed, is_uniform)
    state = fsee.select_state(transitions(table))
    run = ovens(seed + 10, is_uniform, state.act_many)
    assert (run["heat"] > table["heat"].max()).mean() < 0.02
    assert state.verdict == "better"
    assert 30 * (run["reward"].mean() - table["reward"].mean()) > 15


def test_a_policy_that_strays_now_and_then_has_an_interval_and_a_caution():
    table = ovens(0, is_uniform=True)
    edge = table["heat"].quantile(0.999)
    for turning_point, strays in (edge, True), (6, False):
        found = fsee.evaluate_policy(
            transitions(table), np.where(table["heat"] > turning_point, 0, 2)
        )
        assert found.gain is not None
        assert says(found, "would lead to values of heat") == strays


@pytest.mark.parametrize("seed", range(3))
def test_a_faint_trend_in_a_count_is_found_before_a_plan_drives_the_count_far(seed):
    rng, steps, wear = np.random.default_rng(seed), [], np.zeros(300, int)
    for _ in range(30):
        service = rng.integers(2, size=300)
        reward = -2 * service - 0.08 * wear + rng.normal(size=300)
        steps.append(pd.DataFrame({"wear": wear, "action": service, "reward": reward}))
        steps[-1]["never logged"] = np.nan
        wear = np.where(service, 0, wear + (rng.random(300) < 0.6))
    state = fsee.select_state(transitions(pd.concat(steps).rename_axis("episode").reset_index()))
    # Never servicing seems to gain 30 if wear is ignored, and truly gains 10.
    assert state.selected_features == ["wear"]
    assert 15 < state.gain.estimate < 25


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_a_fixed_schedule_is_judged_though_the_reward_does_not_depend_on_its_clock(gaps):
    # Its values rise and fall with the weeks to the next change, which no line in them can follow.
    def schedule(state, history=None):
        return 1 * (state["weeks"] >= 4)

    truths = [gain_over(filters(k, None, gaps), filters(k, schedule, gaps)) for k in range(10, 30)]
    estimates = [
        fsee.evaluate_policy(transitions(table), schedule(table)).gain.estimate
        for table in (filters(seed, None, gaps) for seed in range(4))
    ]
    assert np.mean(estimates) == pytest.approx(np.mean(truths), abs=0.2)


@pytest.mark.parametrize("seed", [5, 6, 8])
def test_a_policy_that_turns_back_is_not_held_at_the_edge_where_it_starts(seed):
    # Every episode starts in the lowest tail of `spent`, where the commonest bid is nothing.
    rng, steps = np.random.default_rng(seed), []
    value, spent, aware = rng.normal(size=400), np.zeros(400), rng.uniform(0, 1, 400)
    for _ in range(30):
        paced = np.where(spent >= 14, 0, np.digitize(value, [-0.3, 0.8]))
        bid = np.where(rng.random(400) < 0.2, rng.integers(3, size=400), paced)
        reward = bid * (0.3 + 0.5 * value - 0.25 * bid) + 0.5 * aware + rng.normal(size=400)
        columns = {"value": value, "spent": spent, "aware": aware}
        steps.append(pd.DataFrame(columns | {"action": bid, "reward": reward}))
        value, spent = rng.normal(size=400), spent + bid * rng.uniform(0.8, 1.2, 400)
        aware = 0.7 * aware + 0.2 * bid + 0.1 * rng.normal(size=400)
    state = fsee.select_state(transitions(pd.concat(steps).rename_axis("episode").reset_index()))
    assert state.act({"value": 2, "spent": 0, "aware": 0.5}, history=[]) > 0


def doses(seed, episodes, noise):
    """A large dose every fourth hour, so that the best level depends on the hour."""
    rng, steps = np.random.default_rng(seed), []
    level, hour = rng.uniform(1, 3, episodes), rng.integers(12, size=episodes)
    for _ in range(24):
        dose = np.maximum(np.where(hour % 4, 0.7, 2) + noise * rng.normal(size=episodes), 0)
        reward = -abs(level - 2.5) - 0.1 * dose + 0.3 * rng.normal(size=episodes)
        steps.append(pd.DataFrame({"level": level, "hour": hour, "action": dose, "reward": reward}))
        level, hour = 0.6 * level + dose + 0.25 * rng.normal(size=episodes), (hour + 1) % 12
    return pd.concat(steps).rename_axis("episode").reset_index()


def test_doses_on_a_clock_are_judged_without_bias():
    truth = 24 * (doses(8, 20_000, 0)["reward"].mean() - doses(9, 20_000, 0.4)["reward"].mean())
    estimates = [
        fsee.evaluate_policy(transitions(table), np.where(table["hour"] % 4, 0.7, 2)).gain.estimate
        for table in (doses(seed, 600, 0.4) for seed in range(4))
    ]
    assert np.mean(estimates) == pytest.approx(truth, abs=0.35)
