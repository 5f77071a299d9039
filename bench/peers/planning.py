"""Discounted planning on Stock Trading. Rates are solutions a second."""

import functools

import numpy as np
from bench.measure import in_worker, timed
from bench.peers import race
from bench.peers.environments import python_of
from bench.problems import stock_trading

DISCOUNT, TOLERANCE = 0.95, 1e-3


def with_fsee(sectors):
    from fsee import solve

    mdp = stock_trading(sectors)
    seconds, plan = timed(lambda: solve(mdp, DISCOUNT, tolerance=TOLERANCE), repeats=9)
    return {"rate": 1 / seconds, "values": plan.values.ravel().tolist(), "backups": plan.iterations}


def with_scipy(sectors):
    transitions, reward = _flat_stock_trading(sectors)
    future = DISCOUNT / (1 - DISCOUNT)

    def iterate():
        values, backups = np.zeros(len(reward)), 0
        while True:
            better = reward + DISCOUNT * (transitions @ values).reshape(-1, len(reward)).max(axis=0)
            change, values, backups = better - values, better, backups + 1
            if future * np.ptp(change) <= TOLERANCE:  # MacQueen's bounds, as in fsee
                return values + future * (change.min() + change.max()) / 2, backups

    seconds, (values, backups) = timed(iterate, repeats=3)
    return {"rate": 1 / seconds, "values": values.tolist(), "backups": backups}


def _flat_stock_trading(sectors):
    """One CSR matrix with a row for each action and state, and each state's reward."""
    from scipy import sparse

    rising = np.array([0, 1, 1, 2])  # of a sector's two stocks
    market = np.array([np.kron([1 - p, p], [1 - p, p]) for p in 0.1 + 0.4 * rising])
    hold, buy, sell = (
        sparse.csr_array(np.kron(owned, market))
        for owned in (np.eye(2), [[0, 1], [0, 1]], [[1, 0], [1, 0]])
    )
    actions = [(hold, 0), *((trade, at) for trade in (buy, sell) for at in range(sectors))]
    product = functools.partial(sparse.kron, format="csr")
    matrices = [
        functools.reduce(product, [trade if i == at else hold for i in range(sectors)])
        for trade, at in actions
    ]
    reward = functools.reduce(np.add.outer, [np.kron([0, 1], 2 * rising - 2)] * sectors)
    return sparse.vstack(matrices, format="csr"), reward.ravel()


def rows(options):
    python, sectors = python_of("general", options.envs), 3 if options.quick else 4
    sides = race.take_turns(
        lambda _: in_worker(with_fsee, sectors=sectors),
        lambda _: in_worker(with_scipy, python=python, sectors=sectors),
        options.rounds,
    )
    ours, theirs = (side[0] for side in sides)
    gap = np.abs(np.subtract(ours.values, theirs.values)).max()
    assert gap <= TOLERANCE, f"the planners' values differ by {gap}"
    result = f"{ours.backups}; {theirs.backups} backups, values within {gap:.0e}"
    work = f"Planning Stock Trading, {8**sectors:,} states"
    yield race.row(work, "SciPy sparse value iteration", sides, result)
