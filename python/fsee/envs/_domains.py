"""The benchmark problems, each written as a factored MDP."""

from typing import Any

import numpy as np

from fsee._mdp.mdp import FactoredEnv, FactoredMDP
from fsee._settings import between, whole


def _coin(chance: float) -> list[float]:
    return [1 - chance, chance]


class ToggleEnv(FactoredEnv):
    """Guo and Brunskill's Toggle: f1 decides the reward, and `pairs` pairs of features do not.

    The action equal to f1 pays 1 with probability 0.05, and the other a sure 0.025. `mdp` holds
    the mean reward, which each step reports as `info["expected_reward"]`.
    """

    _GAMBLE, _SURE = 0.05, 0.025

    def __init__(self, pairs: int = 1) -> None:
        whole("pairs", pairs, 0, 1000)
        names = [f"f{i + 1}" for i in range(1 + 2 * pairs)]
        mdp = FactoredMDP(dict.fromkeys(names, 2), ["a1", "a2"])
        mdp.set_dynamics("f1", [], _coin(1), "a1").set_dynamics("f1", [], _coin(0), "a2")
        mdp.add_reward(["f1"], [self._GAMBLE, self._SURE], "a1")
        mdp.add_reward(["f1"], [self._SURE, self._GAMBLE], "a2")
        for pair in zip(names[1::2], names[2::2], strict=True):
            for name in pair:
                mdp.set_dynamics(name, pair, lambda x, y: _coin(0 if x or y else 0.1), "a1")
                mdp.set_dynamics(name, pair, lambda x, y: x and y, "a2")
        super().__init__(mdp)

    def step(self, action: Any) -> tuple[dict[str, int], float, bool, bool, dict[str, Any]]:
        observation, mean, terminated, truncated, _ = super().step(action)
        reward = float(self.np_random.random() < mean) if mean == self._GAMBLE else mean
        info = {"reward_factors": np.array([reward]), "expected_reward": mean}
        return observation, reward, terminated, truncated, info


class StockTradingEnv(FactoredEnv):
    """Stock Trading: each stock of an owned sector pays +1 while rising and -1 otherwise.

    A stock rises with probability 0.1 + 0.8 times the share of its sector that is rising now.
    """

    def __init__(self, sectors: int = 3, stocks: int = 2) -> None:
        whole("sectors", sectors, 1, 200)
        whole("stocks", stocks, 1, 12)
        numbers = range(1, sectors + 1)
        market = {f"owned_{e}": [f"rising_{e}_{s + 1}" for s in range(stocks)] for e in numbers}
        mdp = FactoredMDP(
            {name: 2 for owned, rising in market.items() for name in (owned, *rising)},
            [*(f"{trade}_{e}" for trade in ("buy", "sell") for e in numbers), "wait"],
        )
        for e, (owned, rising) in enumerate(market.items(), 1):
            mdp.set_dynamics(owned, [owned], np.eye(2))
            mdp.set_dynamics(owned, [], _coin(1), f"buy_{e}")
            mdp.set_dynamics(owned, [], _coin(0), f"sell_{e}")
            for stock in rising:
                mdp.set_dynamics(stock, rising, lambda *up: _coin(0.1 + 0.8 * sum(up) / stocks))
                mdp.add_reward([owned, stock], [[0, 0], [-1, 1]])
        super().__init__(mdp)


class SysAdminEnv(FactoredEnv):
    """A ring of machines whose failures spread. Each pays 1 while up, and a reboot costs 0.75."""

    def __init__(self, machines: int = 8) -> None:
        whole("machines", machines, 3, 1000)
        names = [f"up_{i + 1}" for i in range(machines)]
        mdp = FactoredMDP(
            dict.fromkeys(names, 2),
            [*(f"reboot_{i + 1}" for i in range(machines)), "wait"],
            start=dict.fromkeys(names, 1),
        )
        for i, name in enumerate(names):
            mdp.set_dynamics(
                name, [names[i - 1], name, names[(i + 1) % machines]], self._unattended
            )
            mdp.set_dynamics(name, [], _coin(1), actions=i)
            mdp.add_reward([name], [0, 1])
        mdp.add_reward([], -0.75, actions=range(machines))
        super().__init__(mdp)

    @staticmethod
    def _unattended(left: int, up: int, right: int) -> list[float]:
        return _coin(0.45 + 0.5 * (1 + left + right) / 3 if up else 0.05)


class FiveFeaturesEnv(FactoredEnv):
    """Guo and Brunskill's hard-to-detect parent: f5 helps f1 to f4 turn on, but is rarely on.

    Under "advance", a feature can turn on once all before it are on: with probability `hard`, or
    `easy` once f5 is on. The paper gives no numbers, actions or reward. Here "collect" pays f1 and
    clears f1 to f4, and f5 stays on for good.
    """

    def __init__(self, hard: float = 0.1, easy: float = 0.9) -> None:
        between("hard", hard, 0, 1, closed=True)
        between("easy", easy, 0, 1, closed=True)
        names = [f"f{i + 1}" for i in range(5)]
        mdp = FactoredMDP(dict.fromkeys(names, 2), ["advance", "collect"])

        def climb(boosted: int, on: int, *earlier: int) -> list[float]:
            return _coin(1 if on else all(earlier) * (easy if boosted else hard))

        for i, name in enumerate(names[:4]):
            mdp.set_dynamics(name, ["f5", name, *names[:i]], climb, "advance")
            mdp.set_dynamics(name, [], _coin(0), "collect")
        mdp.set_dynamics("f5", ["f5", *names[:4]], lambda *x: climb(0, *x), "advance")
        mdp.set_dynamics("f5", ["f5"], np.eye(2), "collect")
        mdp.add_reward(["f1"], [0, 1], "collect")
        super().__init__(mdp)
