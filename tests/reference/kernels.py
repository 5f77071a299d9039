"""The kernels as their definitions read, with no regard for speed."""

from itertools import combinations

import numpy as np


def contingency(X, features):
    columns = X[:, features].astype(int)
    counts = np.zeros(columns.max(axis=0) + 1, int)
    np.add.at(counts, tuple(columns.T), 1)
    return counts


def cells(X, features):
    """Numbers each row by its joint value of `features`."""
    number = np.zeros(len(X), int)
    for feature in features:
        number = np.unique(number * 2**16 + X[:, feature], return_inverse=True)[1]
    return number


def g_statistic(X, y, features, given=()):
    """2 * sum(O * ln(O / E)), taken one row at a time."""
    table, outcome = np.column_stack([X[:, [*features, *given]], y]), [-1]
    both, stratum = list(range(table.shape[1] - 1)), list(range(len(features), table.shape[1] - 1))

    def alike(columns):
        number = cells(table, columns)
        return np.bincount(number)[number]

    expected = alike(both) * alike(stratum + outcome) / alike(stratum)
    return 2 * np.log(alike(both + outcome) / expected).sum()


def sweep(X, y, order, given=()):
    free = [f for f in range(X.shape[1]) if f not in given]
    return {subset: g_statistic(X, y, subset, given) for subset in combinations(free, order)}


def refutes_literally(X, y, parents, superset, m, epsilon):
    one_hot, coarse, fine = np.eye(y.max() + 1)[y], cells(X, parents), cells(X, superset)
    for cell in np.flatnonzero(np.bincount(fine) >= m):
        rows = fine == cell
        gap = one_hot[rows].mean(axis=0) - one_hot[coarse == coarse[rows][0]].mean(axis=0)
        if np.abs(gap).max() > epsilon:
            return True
    return False


def evaluate_clauses(include, X):
    literals = np.hstack([X, ~X])
    return (literals[:, None, :] | ~include[None, :, :]).all(axis=2)
