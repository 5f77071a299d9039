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
    assert says(never, "would often take wear to values")
    assert fsee.evaluate_policy(transitions(table), 1 * (table["wear"] > 3)).gain is not None


def test_a_bound_that_the_log_rests_on_is_no_edge():
    log = transitions(machines(0, lambda wear: 0.2, ceiling=3))
    assert fsee.evaluate_policy(log, 0).verdict == "better"


def test_a_policy_that_stays_at_a_label_where_it_was_never_tried_gets_no_interval():
    rng, steps = np.random.default_rng(0), []
    stage = np.zeros(300, int)
    for _ in range(30):
        action = 1 * ((stage == 3) | (rng.random(300) < 0.3))
        state = np.array(["new", "used", "old", "failing"])[stage]
        reward = 2 - 0.2 * stage - 3 * action + rng.normal(size=300)
        steps.append(pd.DataFrame({"state": state, "action": action, "reward": reward}))
        stage = np.where(action, 0, stage + (rng.random(300) < 0.4))
    table = pd.concat(steps).rename_axis("episode").reset_index()
    assert says(fsee.evaluate_policy(transitions(table), 0), "would often take state to values")
    last_moment = fsee.evaluate_policy(transitions(table), 1 * (table["state"] == "failing"))
    assert last_moment.verdict == "better"


def test_a_column_that_counts_the_steps_is_covered():
    rng, week = np.random.default_rng(0), np.arange(6000) % 12
    action = 1 * (rng.random(6000) < 0.2 + week / 20)
    table = {"episode": np.arange(6000) // 12, "week": week, "action": action}
    log = transitions(table | {"reward": action + week / 4 + rng.normal(size=6000)})
    assert covers(fsee.evaluate_policy(log, 1).gain, 12 * (1 - action.mean()))
