"""Sweeps. Rates are subsets times rows a second."""

import itertools
import math
from functools import partial

import numpy as np
from bench.measure import in_worker, timed
from bench.peers import race
from bench.peers.environments import python_of
from bench.problems import parity


def with_fsee(X, y, order):
    from fsee import sweep

    seconds, best = timed(lambda: sweep(X, y, order=order, top=10, n_jobs=1), repeats=3)
    return {"rate": best.n_subsets * len(y) / seconds, "best": best.subsets[0].tolist()}


def with_bincount(X, y, order):
    """Counts a sample of the subsets, each of which costs the same, and scores none."""
    columns, arity = X.T.copy(), int(X.max()) + 1
    subsets = list(itertools.islice(itertools.combinations(columns, order), 3000))

    def count():
        for subset in subsets:
            cells = y  # bytes are the quickest, and hold the 162 cells of the largest table here
            for column in subset:
                cells = cells * arity + column
            np.bincount(cells)

    return {"rate": len(subsets) * len(y) / timed(count, repeats=3)[0], "best": None}


def with_mdfs(X, y, order):
    from mdfs import compute_max_ig

    # Its entry for discrete data fails on a matrix in 1.5.2. This one cuts each column at the
    # median, which gives back all but a few of the bits once their ties are broken.
    values = np.asfortranarray(X + np.random.default_rng(0).random(X.shape) / 2)
    decision = y.astype(np.intc)
    seconds, result = timed(
        lambda: compute_max_ig(values, decision, dimensions=order, range_=0, seed=0)
    )
    best = sorted(np.argsort(result.max_igs)[-order:].tolist())
    return {"rate": math.comb(X.shape[1], order) * len(y) / seconds, "best": best}


def rows(options):
    python = python_of("general", options.envs)
    for peer, theirs, order, arity, features in (
        ("NumPy bincount", with_bincount, 4, 2, 100),
        ("NumPy bincount", with_bincount, 4, 3, 60),
        ("MDFS", with_mdfs, 3, 2, 80),
    ):
        size = features // 3 if options.quick else features
        X, y, planted = parity(16_384, [arity] * size, order, classes=2)
        run = partial(in_worker, data={"X": X, "y": y}, order=order)
        sides = race.take_turns(
            lambda _, run=run: run(with_fsee),
            lambda _, run=run, theirs=theirs: run(theirs, python=python),
            options.rounds,
        )
        result = "; ".join(_verdict(side[0].best, planted) for side in sides)
        yield race.row(
            f"Order-{order} sweep, {size} features of {arity} values", peer, sides, result
        )


def _verdict(best, planted):
    return "counts only" if best is None else "found" if best == planted else "missed"
