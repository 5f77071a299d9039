"""Simulated decision problems with real values, which make logs and score any policy on them.

Each steps many episodes at once. A state is a dict of arrays, whose keys that start with "_" are
not logged. Three columns of noise are added to every log.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

import fsee


@dataclass(frozen=True)
class Problem:
    start: Callable
    step: Callable
    """From a state, actions and a generator, to the next state, rewards and which ones end."""
    habit: Callable
    skilled: Callable
    actions: int
    horizon: int
    state: frozenset[str]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def blurred(x, noise, rng):
    return x + noise * rng.normal(size=len(x))


def heating():
    """A floor heater whose warmth mostly arrives a step late. A wall sensor echoes the room."""

    def seen(room, outside, last, rng):
        return {"room": room, "outside": outside, "wall": blurred(room, 0.7, rng), "_last": last}

    def step(s, a, rng):
        warmth = 0.5 * a + 1.5 * s["_last"]
        room = blurred(s["room"] + 0.15 * (s["outside"] - s["room"]) + warmth, 0.3, rng)
        outside = blurred(8 + 0.9 * (s["outside"] - 8), 1.8, rng)
        return seen(room, outside, a, rng), -0.3 * (s["room"] - 21) ** 2 - 0.2 * a, a < 0

    def skilled(s):
        loss = 0.15 * (s["room"] - s["outside"])
        ahead = s["room"] - 2 * loss + 1.5 * s["_last"]
        return np.clip(np.rint((21 - ahead) / 2.3), 0, 2).astype(int)

    return Problem(
        lambda n, rng: seen(rng.normal(20, 2, n), rng.normal(8, 4, n), np.ones(n, int), rng),
        step,
        lambda s: 2 - np.digitize(s["wall"], [20, 21.5]),
        skilled,
        3,
        24,
        frozenset({"room", "outside", "action[-1]"}),
    )


def fishery():
    """A large catch pays now, and costs later. A survey echoes the stock."""

    def seen(stock, warmth, rng):
        return {"stock": stock, "warmth": warmth, "survey": blurred(stock, 0.08, rng)}

    def step(s, a, rng):
        left = s["stock"] * (1 - 0.12 * a)
        growth = (0.6 + 0.12 * s["warmth"]) * left * (1 - left)
        stock = (left + growth) * np.exp(0.06 * rng.normal(size=len(a)))
        warmth = blurred(0.7 * s["warmth"], 0.7, rng)
        return seen(stock, warmth, rng), 10 * (s["stock"] - left), a < 0

    return Problem(
        lambda n, rng: seen(rng.uniform(0.2, 0.9, n), rng.normal(size=n), rng),
        step,
        lambda s: np.digitize(s["survey"], [0.05, 0.15, 0.25, 0.4]),
        lambda s: np.clip(np.rint((1 - 0.48 / s["stock"]) / 0.12), 0, 4).astype(int),
        5,
        20,
        frozenset({"stock", "warmth"}),
    )


def battery():
    """Sell (0), wait or buy (2) at a wandering price. The habit reads yesterday's forecast."""

    def seen(charge, price, rng):
        return {"charge": charge, "price": price, "forecast": blurred(price, 9, rng)}

    def step(s, a, rng):
        charge = np.clip(0.99 * s["charge"] + 0.25 * (a - 1), 0, 1)
        bought = charge - 0.99 * s["charge"]
        price = blurred(40 + 0.6 * (s["price"] - 40), 8, rng)
        return seen(charge, price, rng), -bought * s["price"] - abs(bought), a < 0

    return Problem(
        lambda n, rng: seen(rng.random(n), rng.normal(40, 10, n), rng),
        step,
        lambda s: 2 - np.digitize(s["forecast"], [33, 47]),
        lambda s: 2 - np.digitize(s["price"], [37, 43]),
        3,
        30,
        frozenset({"charge", "price"}),
    )


def ward():
    """Only recovery pays. A drug helps the very ill and harms the frail; staff go by the fever."""

    def seen(illness, frailty, rng):
        return {"illness": illness, "frailty": frailty, "fever": blurred(illness, 0.8, rng)}

    def step(s, a, rng):
        effect = a * (0.35 * s["frailty"] - 0.5 * sigmoid(3 * s["illness"]) + 0.1)
        illness = blurred(s["illness"] + 0.05 + effect, 0.4, rng)
        luck = rng.random(len(a))
        recovers = luck < sigmoid(-2 * illness - 3)
        dies = 1 - luck < sigmoid(2 * illness - 4)
        return seen(illness, s["frailty"], rng), 1.0 * recovers, recovers | dies

    return Problem(
        lambda n, rng: seen(0.7 * rng.normal(size=n), rng.normal(size=n), rng),
        step,
        lambda s: 1 * (s["fever"] > 0.5),
        lambda s: 1 * (0.35 * s["frailty"] + 0.1 < 0.5 * sigmoid(3 * s["illness"])),
        2,
        40,
        frozenset({"illness", "frailty"}),
    )


def staffing():
    """Staff who are called in arrive two steps later, to a queue of whole numbers."""

    def step(s, a, rng):
        queue = np.clip(s["queue"] + rng.poisson(s["demand"]) - 4 * s["_second"], 0, 60)
        demand = np.clip(blurred(10 + 0.85 * (s["demand"] - 10), 1.5, rng), 1, None)
        following = {"queue": queue, "demand": demand, "_last": a, "_second": s["_last"]}
        return following, -0.5 * s["queue"] - 2.0 * a, a < 0

    def start(n, rng):
        called = dict.fromkeys(("_last", "_second"), np.full(n, 2))
        return {"queue": rng.integers(15, size=n), "demand": rng.uniform(6, 14, n), **called}

    def skilled(s):
        ahead = s["queue"] + 2 * s["demand"] - 4 * (s["_last"] + s["_second"])
        return np.clip(np.rint((np.maximum(ahead, 0) + s["demand"]) / 4), 0, 5).astype(int)

    state = frozenset({"queue", "demand", "action[-1]", "action[-2]"})
    return Problem(start, step, lambda s: np.minimum(s["queue"] // 4, 5), skilled, 6, 25, state)


def pricing():
    """One step: quote one of four prices. The habit reads a score that echoes the budget."""

    def start(n, rng):
        budget = rng.normal(size=n)
        channel = rng.choice(["web", "shop", "phone"], n)
        return {"budget": budget, "channel": channel, "score": blurred(budget, 1.5, rng)}

    def chance(s, a):
        return sigmoid(1.5 * s["budget"] + 1.5 * (s["channel"] == "shop") + 1 - 1.1 * a)

    return Problem(
        start,
        lambda s, a, rng: (s, (2.0 + a) * (rng.random(len(a)) < chance(s, a)), a >= 0),
        lambda s: np.digitize(s["score"], [-1.5, -0.5, 0.5]),
        lambda s: np.argmax([(2 + a) * chance(s, a) for a in range(4)], axis=0),
        4,
        1,
        frozenset({"budget", "channel"}),
    )


PROBLEMS = {make.__name__: make() for make in (heating, fishery, battery, ward, staffing, pricing)}


@dataclass(frozen=True)
class World:
    """The log takes a random action with chance `explore`. If `inert`, actions do nothing."""

    problem: Problem
    explore: float = 0.15
    skilled: bool = False
    inert: bool = False

    def episodes(self, count, seed, policy=None):
        """Yields each step as a table. With one seed, all policies meet the same luck."""
        problem, history = self.problem, []
        state, alive = problem.start(count, np.random.default_rng([seed, 0])), np.ones(count, bool)
        own = np.random.default_rng([seed, 1])
        for time in range(problem.horizon):
            rng = np.random.default_rng([seed, 2 + time])
            seen = {name: values for name, values in state.items() if name[0] != "_"}
            table = pd.DataFrame(seen | {f"noise {i}": rng.normal(size=count) for i in range(3)})
            if policy is None:
                usual = (problem.skilled if self.skilled else problem.habit)(state)
                explores = own.random(count) < self.explore
                action = np.where(explores, own.integers(problem.actions, size=count), usual)
            else:
                action = np.asarray(policy(table, history))
            history.append(table.assign(action=action))
            taken = problem.habit(state) if self.inert else action
            state, reward, done = problem.step(state, taken, rng)
            yield history[-1].assign(episode=table.index, reward=reward, done=done)[alive]
            alive = alive & ~done

    def log(self, count, seed):
        return pd.concat(self.episodes(count, seed), ignore_index=True)

    def true_return(self, policy=None, count=4000):
        """Of `policy(table, history)`, or else of the logging policy."""
        count *= 10 if self.problem.horizon == 1 else 1
        return sum(step["reward"].sum() for step in self.episodes(count, 10**6, policy)) / count


def log_of(table):
    roles = {"action": "action", "reward": "reward", "episode": "episode", "terminated": "done"}
    return fsee.Transitions.from_steps(table, **roles)
