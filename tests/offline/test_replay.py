"""Verdicts on a nearly deterministic system, whose values have cliffs."""

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest

import fsee
from reference.logs import covers, transitions


def pump(table):
    return 2 * (table["speed"] >= 0)


def coast(table):
    return np.where(table["speed"].abs() > 0.04, 1, pump(table))


def drive(policy, explore, count=120):
    """MountainCar's steps, from Gymnasium's own constants."""
    car, rng = gym.make("MountainCar-v0").unwrapped, np.random.default_rng(0)
    place, speed, alive = rng.uniform(-0.6, -0.4, count), np.zeros(count), np.ones(count, bool)
    steps = []
    for _ in range(200):
        table = pd.DataFrame({"place": place, "speed": speed})
        action = np.where(rng.random(count) < explore, rng.integers(3, size=count), policy(table))
        speed = speed + (action - 1) * car.force - np.cos(3 * place) * car.gravity
        speed = speed.clip(-car.max_speed, car.max_speed)
        place = (place + speed).clip(car.min_position, car.max_position)
        speed[place == car.min_position] = 0
        done = place >= car.goal_position
        steps.append(table.assign(action=action, reward=-1, done=done, episode=table.index)[alive])
        alive = alive & ~done
    return pd.concat(steps)


@pytest.fixture(scope="module")
def table():
    return drive(pump, 0.25)


def true_gain(table, policy):
    return (len(table) - len(drive(policy, 0))) / 120


@pytest.mark.parametrize("policy", [pump, coast])
def test_a_given_policys_gain_is_covered_closely(table, policy):
    found = fsee.evaluate_policy(transitions(table, terminated="done"), policy(table))
    assert covers(found.gain, true_gain(table, policy))
    assert found.gain.high - found.gain.low < 25


def test_the_policy_needs_no_lag_and_does_no_harm(table):
    state = fsee.select_state(transitions(table, terminated="done"))
    assert (state.selected_features, state.remembered) == (["place", "speed"], {})
    gain = true_gain(table, lambda rows: state.act_many(rows, history=[]))
    assert gain > 0
    assert state.follows_logger or covers(state.gain, gain)


def test_a_payout_at_the_last_step_is_not_lost():
    # Action 1 earns 0.1 and lowers x, of which the last step pays five times as much.
    rng, steps = np.random.default_rng(0), []
    x = rng.normal(size=1500)
    for step in range(10):
        action = rng.integers(2, size=1500)
        reward = 0.1 * action + 5 * x * (step == 9)
        steps.append(
            pd.DataFrame({"episode": range(1500), "x": x, "action": action, "reward": reward})
        )
        x = x - 0.1 * (2 * action - 1)
    found = fsee.evaluate_policy(transitions(pd.concat(steps)), 1)
    assert found.gain.estimate == pytest.approx(-4, rel=0.1)
