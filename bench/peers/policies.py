"""Peers that learn a `policy(table, history)` from a log's `columns`, `action` and `reward`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

Array = NDArray[Any]
Policy = Callable[[pd.DataFrame, list[pd.DataFrame]], Array]

MAX_ACTIONS = 8


def binned(actions: pd.Series) -> tuple[Array, Callable[[pd.Series], Array]]:
    """The actions to choose from, and what numbers them. Many amounts give way to quantiles."""
    menu = np.unique(actions)
    if len(menu) <= MAX_ACTIONS:
        return menu, pd.Index(menu).get_indexer
    middles = (np.arange(MAX_ACTIONS) + 0.5) / MAX_ACTIONS
    menu = np.unique(np.quantile(actions, middles, method="nearest"))
    return menu, lambda taken: np.digitize(taken, (menu[1:] + menu[:-1]) / 2)


def boosted_fitted_q(
    log: pd.DataFrame, columns: list[str], horizon: int, lags: int, lookahead: int | None = None
) -> Policy:
    """On the columns and the last actions, with a model for each number of steps left.

    Each `episode` has its rows in order, and `done` may flag terminations. With more than
    `lookahead` steps left, the policy acts as if that many were.
    """
    log, lags = log.sort_values("episode", kind="stable"), min(lags, horizon - 1)
    menu, number = binned(log["action"])
    taken = pd.Series(number(log["action"]), log.index)
    earlier = [taken.groupby(log["episode"]).shift(lag) for lag in range(1, lags + 1)]
    labels = {name: sorted(set(log[name])) for name in columns if log[name].dtype.kind == "O"}

    def features(table: pd.DataFrame, actions: list[Any]) -> Array:
        coded = {name: pd.Categorical(table[name], own).codes for name, own in labels.items()}
        return np.column_stack([table[columns].assign(**coded), *actions[:lags]])

    def values(model: HistGradientBoostingRegressor, X: Array) -> Array:
        each = (np.column_stack([X, np.full(len(X), a)]) for a in range(len(menu)))
        return np.array(list(map(model.predict, each)))

    X, goes_on = features(log, earlier), log["episode"].duplicated(keep="last").to_numpy()
    known, later, models = goes_on | np.asarray(log.get("done", False)), np.zeros(len(log)), []
    for _ in range(min(horizon, lookahead or horizon)):
        targets = log["reward"].to_numpy() + goes_on * np.roll(later, -1)
        model = HistGradientBoostingRegressor(random_state=0)
        models.append(model.fit(np.column_stack([X, taken])[known], targets[known]))
        later = values(model, X).max(axis=0)

    def policy(table: pd.DataFrame, history: list[pd.DataFrame]) -> Array:
        actions = [number(step["action"]) for step in history[::-1][:lags]]
        X = features(table, actions + [np.full(len(table), np.nan)] * lags)
        return menu[values(models[: horizon - len(history)][-1], X).argmax(axis=0)]

    return policy


def dr_policy_tree(log: pd.DataFrame, columns: list[str]) -> Policy:
    """EconML's tree for one step, with boosted models of the reward and of the logger."""
    from econml.policy import DRPolicyTree

    menu, number = binned(log["action"])
    taken = number(log["action"])
    common = np.bincount(taken)[taken] >= 10  # Every fold needs every action.
    kept, taken = np.unique(taken[common], return_inverse=True)
    if len(kept) == 1:
        return lambda table, history: np.repeat(menu[kept], len(table))
    medians = pd.get_dummies(log[columns], dtype=float).median()

    def features(table: pd.DataFrame) -> Array:
        coded = pd.get_dummies(table[columns], dtype=float)
        return coded.reindex(columns=medians.index, fill_value=0).fillna(medians).to_numpy()

    tree = DRPolicyTree(
        model_regression=HistGradientBoostingRegressor(early_stopping=True, random_state=0),
        model_propensity=HistGradientBoostingClassifier(max_iter=40, max_depth=3, random_state=0),
        min_propensity=0.01,
        max_depth=4,
        min_samples_leaf=50,
        random_state=0,
    )
    tree.fit(log["reward"].to_numpy()[common], taken, X=features(log)[common])
    return lambda table, history: menu[kept[tree.predict(features(table))]]
