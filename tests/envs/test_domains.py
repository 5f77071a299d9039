import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import fsee.envs  # noqa: F401


def play(env, policy, steps):
    observation, _ = env.reset(seed=0)
    rewards = []
    for _ in range(steps):
        observation, reward, _, _, info = env.step(policy(observation))
        assert info["reward_factors"].sum() == reward
        rewards.append(reward)
    return np.array(rewards)


@pytest.mark.parametrize("name", ["Toggle", "StockTrading", "SysAdmin", "FiveFeatures"])
def test_passes_the_gymnasium_checker(name):
    check_env(gym.make(f"fsee/{name}-v0").unwrapped)


def test_toggle_pays_a_gamble_or_a_sure_thing():
    env = gym.make("fsee/Toggle-v0")
    gambles = play(env, lambda seen: seen["f1"], 5000)
    assert set(gambles) == {0, 1}
    assert gambles.mean() == pytest.approx(0.05, abs=0.01)
    assert set(play(env, lambda seen: 1 - seen["f1"], 50)) == {0.025}


def test_stock_trading_has_one_reward_factor_a_stock():
    env = gym.make("fsee/StockTrading-v0", sectors=2, stocks=3)
    env.reset(seed=0)
    seen = env.step(1)[0]
    paid = [2 * seen[f"rising_2_{stock}"] - 1 for stock in (1, 2, 3)]
    assert env.step(4)[-1]["reward_factors"].tolist() == [0, 0, 0, *paid]


def test_sysadmin_earns_the_known_reward_of_a_simple_policy():
    env = gym.make("fsee/SysAdmin-v0", machines=30)
    rewards = play(env, lambda seen: [*seen.values(), 0].index(0), 10_000)
    assert rewards.mean() == pytest.approx(10.9, abs=0.5)


def test_an_impossible_size_is_refused():
    with pytest.raises(ValueError, match="machines must be from 3"):
        gym.make("fsee/SysAdmin-v0", machines=2)
