"""Discounted planning on Stock Trading, a chain and a grid. Rates are solutions a second."""

import functools

import numpy as np
from bench.measure import in_worker, timed
from bench.peers import race
from bench.peers.environments import python_of
from bench.problems import stock_trading

TOLERANCE = 1e-3


def with_fsee(problem, size, discount):
    from fsee import FactoredMDP, solve

    if problem == "stock":
        mdp = stock_trading(size)
    else:
        moves, reward = _walk(problem, size)
        mdp = FactoredMDP({"place": len(reward)}, actions=len(moves))
        for action, table in enumerate(moves):
            mdp.set_dynamics("place", ["place"], table, actions=action)
        mdp.add_reward(["place"], reward)
    seconds, plan = timed(lambda: solve(mdp, discount, tolerance=TOLERANCE), repeats=9)
    return {"rate": 1 / seconds, "values": plan.values.ravel().tolist(), "backups": plan.iterations}


def with_scipy(problem, size, discount):
    from scipy import sparse

    if problem == "stock":
        transitions, reward = _flat_stock_trading(size)
    else:
        moves, reward = _walk(problem, size)
        transitions = sparse.csr_array(np.concatenate(moves))
    future = discount / (1 - discount)

    def iterate():
        values, backups = np.zeros(len(reward)), 0
        while True:
            better = reward + discount * (transitions @ values).reshape(-1, len(reward)).max(axis=0)
            change, values, backups = better - values, better, backups + 1
            if future * np.ptp(change) <= TOLERANCE:  # MacQueen's bounds, as in fsee
                return values + future * (change.min() + change.max()) / 2, backups

    seconds, (values, backups) = timed(iterate, repeats=3 if problem == "stock" else 9)
    return {"rate": 1 / seconds, "values": values.tolist(), "backups": backups}


def _walk(problem, side):
    """Each action's table, and a reward in the last place. One move in five goes another way."""
    stay, places = np.eye(side), np.arange(side)
    moves = [stay[np.clip(places + step, 0, side - 1)] for step in (-1, 1)]
    if problem == "grid":
        moves = [np.kron(*axes) for move in moves for axes in ((move, stay), (stay, move))]
    slip = 0.2 / (len(moves) - 1)
    reward = np.arange(len(moves[0])) == len(moves[0]) - 1
    return [(0.8 - slip) * move + slip * sum(moves) for move in moves], reward.astype(float)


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
    sectors, side = (3, 10) if options.quick else (4, 40)
    yield _row(options, f"Stock Trading, {8**sectors:,} states", "stock", sectors, 0.95)
    yield _row(options, f"a chain of {25 * side:,} states", "chain", 25 * side, 0.99)
    yield _row(options, f"a grid of {side**2:,} states", "grid", side, 0.99)


def _row(options, title, problem, size, discount):
    python = python_of("general", options.envs)
    task = {"problem": problem, "size": size, "discount": discount}
    sides = race.take_turns(
        lambda _: in_worker(with_fsee, **task),
        lambda _: in_worker(with_scipy, python=python, **task),
        options.rounds,
    )
    ours, theirs = (side[0] for side in sides)
    gap = np.abs(np.subtract(ours.values, theirs.values)).max()
    assert gap <= TOLERANCE, f"the planners' values differ by {gap}"
    result = f"{ours.backups}; {theirs.backups} backups, values within {gap:.0e}"
    return race.row(f"Planning {title}", "SciPy sparse value iteration", sides, result)
