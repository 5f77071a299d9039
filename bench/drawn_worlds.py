"""Decision problems drawn at random from a seed, which make logs and score any policy on them.

A subject has a `load` that actions push, a `need` that wanders, a fixed `age` and a `group`. An
action pays by those now, and may pay again some steps later. The logger reads only what is logged:
the columns, its last action, and the date, which is the `time` column or else the order of rows.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, softmax

Array = NDArray[Any]
Policy = Callable[[pd.DataFrame, list[pd.DataFrame]], ArrayLike]

COLOURS = ["red", "teal", "amber", "grey", "blue", "olive"]
OFFERS = ["call", "email", "gift", "letter", "visit"]
LOGGERS = ["epsilon", "epsilon", "softmax", "softmax", "patchy", "patchy", "fixed"]
LOG_SEED, PILOT_SEED, TRIAL_SEED = range(3)


@dataclass(frozen=True)
class Payoff:
    """A random function of the state with slopes, a step, a product and a level for each group."""

    weights: Array
    levels: Array
    edge: float

    @classmethod
    def draw(cls, rng: np.random.Generator, groups: int, outputs: int) -> "Payoff":
        weights = rng.normal(0, 0.5, (6, outputs)) * (rng.random((6, 1)) < 0.6)
        levels = rng.normal(0, rng.choice([0, 0.5]), (groups, outputs))
        return cls(weights, levels + rng.normal(0, 0.2, outputs), rng.normal(0, 0.6))

    def __call__(self, x: Array, group: Array) -> Array:
        load, need, age = x.T
        bends = np.sign(need - self.edge), np.tanh(load * age), np.abs(age) - 0.8
        return np.column_stack([x, *bends]) @ self.weights + self.levels[group]


class World:
    """Its seed decides every trait. Inside, an action is a row of the menu or a share of a dose."""

    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng([seed, 2027])

        def pick(*options: Any) -> Any:
            return options[rng.integers(len(options))]

        def chance(p: float) -> bool:
            return bool(rng.random() < p)

        self.seed, many = seed, chance(0.6)
        self.horizon = round(5 * 12 ** rng.random()) if many else 1
        self.steps = round(3000 * (20 / 3) ** rng.random())
        self.ragged, self.mortal = many and chance(0.3), many and chance(0.3)
        self.subjects = not many and chance(0.4)
        self.missing, self.spare = pick(0, 0, 0, 0.15), pick(1, 3, 8)
        stores = 100 + rng.choice(900, rng.integers(8, 16), replace=False)
        self.groups = pick(np.array(COLOURS[: rng.integers(3, 7)]), stores)

        self.kind = pick("numbered", "numbered", "text", "text", "dose", "unrounded")
        self.amounts = self.kind in ("dose", "unrounded")
        self.zeros = self.amounts and chance(0.4)
        size = rng.integers(8, 21) if self.amounts else rng.integers(2, 6)
        self.menu = np.arange(size)
        self.labels = np.array(OFFERS[:size]) if self.kind == "text" else self.menu
        if self.amounts:
            self.menu = np.arange(not self.zeros, size + 1) / size
        self.full_dose, self.spread = size * pick(1, 5, 25), rng.uniform(0.08, 0.3)

        outputs = 1 if self.amounts else size
        self.truth, self.myth = (Payoff.draw(rng, len(self.groups), outputs) for _ in range(2))
        self.baseline = Payoff.draw(rng, len(self.groups), 1)
        self.inert = chance(0.12)
        self.strength = 0 if self.inert else pick(0.4, 1, 1)
        self.lag = int(rng.integers(1, min(6, self.horizon))) if many and chance(0.4) else 0
        self.late = self.strength * bool(self.lag) * pick(-1.5, 1.5)
        self.push = self.strength * many * pick(-0.6, 0, 0.6)
        self.memory, self.burden = rng.uniform(0.5, 0.85), rng.uniform(0.2, 0.6)
        self.noise, self.spread_of_noise = pick("normal", "normal", "heavy", "0/1"), pick(0.5, 1)
        self.interlock = None if self.inert else pick(None, None, None, None, "oblique", "label")
        self.slant, self.loss = rng.choice([-1, 1], 3) * rng.uniform(0.4, 0.8, 3), pick(5, 15)

        self.logger = pick(*LOGGERS, *["sticky"] * (2 * many))
        self.skilled, self.epsilon = chance(0.25), pick(0.05, 0.15, 0.4)
        self.drift, self.period = pick(*[None] * 5, "stepwise", "cyclical"), rng.uniform(0.1, 0.5)
        self.eras = rng.permutation(np.linspace(-1, 1, rng.integers(2, 6)))
        self.dated = chance(0.5 if self.drift else 0.15)
        self.propensities = self.kind != "unrounded" and chance(0.25)

        self.scale = 1.0
        pilot = pd.concat(self._run(self._trials // 10, PILOT_SEED))
        self.length = len(pilot) / pilot["episode"].nunique()
        """The mean number of steps in the logger's episodes."""
        if self.noise != "0/1":
            self.scale = 1 / pilot["reward"].std()

    def __str__(self) -> str:
        traits = {
            "skilled": self.skilled,
            "zero-inflated": self.zeros,
            "inert": self.inert,
            f"lag {self.lag}": self.late,
            "pushed load": self.push,
            f"{self.interlock} interlock": self.interlock,
            f"{self.drift} drift": self.drift,
            "time column": self.dated,
            "terminations": self.mortal,
            "ragged": self.ragged,
            "no episode column": self.subjects,
            "stores": self.groups.dtype.kind == "i",
            "missing values": self.missing,
            "propensities": self.propensities,
        }
        always = [f"horizon {self.horizon}", f"{self.steps} rows", f"{self.kind} actions"]
        always += [f"{self.noise} rewards", f"{self.logger} logger"]
        return ", ".join([*always, *filter(traits.get, traits)])

    @property
    def explores(self) -> bool:
        return self.logger != "fixed"

    @property
    def roles(self) -> dict[str, str]:
        """The arguments of `Transitions.from_steps`. The log's other columns are features."""
        roles = {"action": "action", "reward": "reward"}
        roles |= {} if self.subjects else {"episode": "episode"}
        roles |= {"terminated": "done"} if self.mortal else {}
        roles |= {"time": "time"} if self.dated else {}
        return roles | ({"propensity": "propensity"} if self.propensities else {})

    def log(self) -> pd.DataFrame:
        """Its rows are in order of date, or shuffled if they have a `time`."""
        log = pd.concat(self._run(round(self.steps / self.length), LOG_SEED))
        log = log.sort_values("episode", kind="stable")
        log = log.drop(columns=list({"episode", "done", "propensity"} - {*self.roles.values()}))
        log = log.sample(frac=1, random_state=self.seed) if self.dated else log
        return log.reset_index(drop=True)

    def gain(self, policy: Policy) -> tuple[float, float]:
        """The policy's return an episode less the logger's, and the standard error of that."""
        gains = self._returns(self._trials, TRIAL_SEED, policy) - self._logged_returns
        return gains.mean(), gains.std() / len(gains) ** 0.5

    @cached_property
    def good_policy(self) -> Policy:
        """It knows the payoffs, and puts on the load the price that does best in a pilot."""
        prices = [1, 0, -1, -3, 0.5, 2, 4] if self.push else [1]
        policies = [partial(self._informed, price) for price in prices]
        return max(policies, key=lambda p: self._returns(self._trials // 4, PILOT_SEED, p).mean())

    @property
    def _trials(self) -> int:
        return 60_000 // self.horizon

    @cached_property
    def _logged_returns(self) -> Array:
        return self._returns(self._trials, TRIAL_SEED)

    def _returns(self, count: int, seed: int, policy: Policy | None = None) -> Array:
        steps = self._run(count, seed, policy)
        return sum(np.bincount(step["episode"], step["reward"], count) for step in steps)

    def _effort(self, actions: Array) -> Array:
        return actions - 0.5 if self.amounts else actions / self.menu[-1] - 0.5

    def _payoff(self, payoff: Payoff, x: Array, group: Array, actions: Array) -> Array:
        """For a row of actions for each subject. A dose's benefit saturates, and its cost grows."""
        own = payoff(x, group)
        if self.amounts:
            return 6 * expit(1.5 * own) * (1 - np.exp(-3 * actions)) - 3 * actions**2 - 1
        tempting = 0.4 * bool(self.interlock) * (actions == self.menu[-1])
        return np.take_along_axis(own, actions, axis=1) + tempting

    def _limit(self, x: Array, group: Array) -> Array:
        """The highest action that is safe for each subject, as a column."""
        zone = x @ self.slant > 0.8 if self.interlock == "oblique" else group % 4 == 1
        highest = self.menu[len(self.menu) // 2 - 1 if self.amounts else -2]
        return np.where(zone & bool(self.interlock), highest + 1e-9, np.inf)[:, None]

    def _worth(self, x: Array, group: Array, step: int, price: float = 1) -> Array:
        """What each action of the menu pays, now and later."""
        left = self.horizon - 1 - step
        lasting = self.push * self.burden * (1 - self.memory**left) / (1 - self.memory)
        later = (self.late * (left >= self.lag) - price * lasting) * self._effort(self.menu)
        return self.strength * self._payoff(self.truth, x, group, self.menu[None]) + later

    def _informed(self, price: float, table: pd.DataFrame, history: list[pd.DataFrame]) -> Array:
        x = np.nan_to_num((table[["load", "need", "age"]].to_numpy() - [0, 5, 50]) / [1, 2, 12])
        group = pd.Index(self.groups).get_indexer(table["group"])
        worth = self._worth(x, group, len(history), price)
        worth = np.where(self.menu > self._limit(x, group), -np.inf, worth)
        return self._labelled(self.menu[worth.argmax(axis=1)])

    def _chances(self, x: Array, group: Array, step: int, tide: Array, last: Array) -> Array:
        """The logger's chance of each action of the menu."""
        liking = self._worth(x, group, step) + 0.3 * tide[:, None] * self._effort(self.menu)
        if not self.skilled:
            liking = 0.3 * liking + self._payoff(self.myth, x, group, self.menu[None])
            liking += 2 * tide[:, None] * self._effort(self.menu)
        safe = self.menu <= self._limit(x, group)
        liking, each = np.where(safe, liking, -np.inf), np.eye(len(self.menu))
        if self.logger == "softmax":
            chances = softmax(liking / (0.1 + self.epsilon), axis=1)
        else:
            rates = {"fixed": 0, "patchy": 0.4 * (x[:, [2]] < 0)}
            rate = rates.get(self.logger, self.epsilon)
            anything = safe / safe.sum(axis=1, keepdims=True)
            chances = (1 - rate) * each[liking.argmax(axis=1)] + rate * anything
        if self.zeros:
            withheld = expit(-2 * x[:, [1]]) if self.explores else x[:, [1]] < 0
            chances = (1 - withheld) * chances + withheld * each[0]
        if self.logger == "sticky" and step:
            stays = 0.75 * np.take_along_axis(safe, last[:, None], axis=1)
            chances = (1 - stays) * chances + stays * each[last]
        return chances

    def _labelled(self, actions: Array) -> Array:
        if self.kind == "dose":
            return np.rint(actions * self.full_dose).astype(int)
        return actions * self.full_dose if self.amounts else self.labels[actions]

    def _unlabelled(self, labels: Array) -> Array:
        if self.amounts:
            return np.maximum(labels.astype(float), 0) / self.full_dose
        actions = pd.Index(self.labels).get_indexer(labels)
        if (actions < 0).any():
            raise LookupError(f"{labels[actions < 0][0]!r} is not an action.")
        return actions

    def _tide(self, date: Array) -> Array:
        if self.drift == "stepwise":
            return self.eras[(date * len(self.eras)).astype(int)]
        return bool(self.drift) * np.sin(2 * np.pi * date / self.period)

    def _reward(self, mean: Array, rng: np.random.Generator) -> Array:
        if self.noise == "0/1":
            return 1.0 * (rng.random(len(mean)) < expit(1.5 * mean))
        heavy = self.noise == "heavy"
        luck = 0.6 * rng.standard_t(2.5, len(mean)) if heavy else rng.normal(size=len(mean))
        return self.scale * (mean + self.spread_of_noise * luck)

    def _run(self, count: int, seed: int, policy: Policy | None = None) -> Iterator[pd.DataFrame]:
        """Yields each step's living rows. With one seed, all policies meet the same luck."""
        rng, own = (np.random.default_rng([self.seed, seed, stream]) for stream in (1, 2))
        x, group = rng.normal(size=(count, 3)), rng.integers(len(self.groups), size=count)
        episode, alive, choice = np.arange(count), np.ones(count, bool), np.zeros(count, int)
        date = episode / count
        shortest = max(2, self.horizon // 4) if self.ragged else self.horizon
        tide, cut = self._tide(date), rng.integers(shortest, self.horizon + 1, count)
        history, efforts = [], []
        for step in range(self.horizon):
            seen = x.copy()
            seen[rng.random(count) < self.missing, 1] = np.nan
            columns = {"load": seen[:, 0], "need": 5 + 2 * seen[:, 1], "age": 50 + 12 * seen[:, 2]}
            columns |= {"group": self.groups[group], "gauge": x[:, 0] + rng.normal(size=count)}
            columns |= {f"spare {i}": rng.normal(size=count) for i in range(self.spare)}
            columns |= {"time": (1e6 * date).astype(int) + step} if self.dated else {}
            table, seen = pd.DataFrame(columns), np.nan_to_num(seen)
            limit, propensity = self._limit(seen, group)[:, 0], np.nan

            if policy is None:
                chances = self._chances(seen, group, step, tide, choice)
                choice = (chances / own.exponential(size=chances.shape)).argmax(axis=1)
                action, propensity = self.menu[choice], np.minimum(chances[episode, choice], 1)
                if self.kind == "unrounded":
                    action = np.minimum(action * own.lognormal(0, self.spread, count), limit - 1e-9)
            else:
                action = self._unlabelled(np.asarray(policy(table, history)))
            history.append(table.assign(action=self._labelled(action)))
            efforts.append(self._effort(action))

            mean = self.strength * self._payoff(self.truth, x, group, action[:, None])[:, 0]
            mean += 0.6 * self.baseline(x * [0, 1, 1], group)[:, 0] - self.burden * x[:, 0] + tide
            mean += self.late * efforts[step - self.lag] if step >= self.lag else 0
            reward = self._reward(mean + 0.5 * self.mortal, rng) - self.loss * (action > limit)
            done = self.mortal & (rng.random(count) < expit(1.2 * x[:, 0] - 3.5))
            results = {"reward": reward, "done": done, "propensity": propensity}
            yield history[-1].assign(episode=episode, **results)[alive]

            alive = alive & ~done & (step + 1 < cut)
            kept = np.array([self.memory, 0.7, 1])
            x = kept * x + np.sqrt(1 - kept**2) * rng.normal(size=(count, 3))
            x[:, 0] += self.push * efforts[-1]
            moved = rng.integers(len(self.groups), size=count)
            group = np.where(rng.random(count) < 0.2, moved, group)
