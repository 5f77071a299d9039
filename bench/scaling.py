"""How fsee's time and memory grow with threads, rows, subsets and states. Prints Markdown."""

import argparse
import math
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from bench.measure import add_common_options, in_worker, print_table, timed
from bench.problems import linear, majority_with_hidden_pair, mnist, parity, stock_trading

import fsee

ROWS = (500, 5000, 50_000, 1_000_000)
SHAPES = (  # arities, classes and order
    ((2,), 2, 4),
    ((2,), 10, 4),
    ((3,), 2, 3),
    ((3,), 10, 3),
    ((2, 3, 4, 5), 2, 3),
    ((2, 3, 4, 5), 10, 3),
    ((2, 2, 3, 5, 20), 2, 3),
    ((2, 2, 3, 5, 20), 10, 3),
)


def _speedup(title, work, rounds):
    """`work(n_jobs)` returns its seconds and an array, which must not depend on `n_jobs`."""
    times = []
    for _ in range(rounds):
        (one, expected), (two, result) = work(1), work(2)
        assert np.array_equal(result, expected), f"{title}: two threads change the result"
        times.append((one, two, one / two))
    one, two, ratio = map(median, zip(*times, strict=True))
    return title, f"{one:.3f}", f"{two:.3f}", f"**{ratio:.2f}x**"


def _sweep_on(X, y, n_jobs):
    seconds, best = timed(lambda: fsee.sweep(X, y, order=4, n_jobs=n_jobs))
    return seconds, np.column_stack([best.subsets, best.statistics, best.log_p])


def _tsetlin_speedups(data, clauses, rounds):
    X, y = data["X"], data["y"]
    model = fsee.TsetlinClassifier(clauses, clauses * 5 // 2, 10, n_epochs=2, random_state=0)

    def train(n_jobs):
        seconds, _ = timed(lambda: model.set_params(n_jobs=n_jobs).fit(X, y))
        return seconds, model.class_sums(data["X_test"])

    def predict(n_jobs):
        return timed(lambda: model.set_params(n_jobs=n_jobs).class_sums(X), repeats=3)

    size = f"{clauses:,} clauses a class, {len(y):,} images"
    yield _speedup(f"Training for two epochs, {size}", train, rounds)
    yield _speedup(f"Prediction, {size}", predict, rounds)


def threads(options):
    def rows():
        rounds = 1 if options.quick else 5
        for arity, features in ((2, 100), (3, 50)):
            X, y, _ = parity(2000 if options.quick else 16_384, [arity] * features, 4)
            title = f"Order-4 sweep, {features} features of {arity} values"
            yield _speedup(title, partial(_sweep_on, X, y), rounds)
        for clauses, images in ((200, 60_000), (2000, 5000)):
            data = mnist(options.mnist, images // 20 if options.quick else images)
            yield from _tsetlin_speedups(data, clauses, rounds)

    print_table(("Work", "One thread, s", "Two threads, s", "Ratio"), rows())


def _sweep_rate(rows, arities, classes, order, seconds):
    """Adds features until the sweep is long enough to time."""
    rng = np.random.default_rng(0)
    y, features = rng.integers(classes, size=rows, dtype=np.uint8), 10
    while True:
        X = rng.integers(np.resize(arities, features), size=(rows, features), dtype=np.uint8)
        taken, best = timed(partial(fsee.sweep, X, y, order=order))
        if taken >= seconds:
            return f"{best.n_subsets * rows / taken:.1e} ({features})"
        features = math.ceil(features * min(1.5 * seconds / taken, 16) ** (1 / order))


def shapes(options):
    sizes, seconds = (ROWS[:2], 0.01) if options.quick else (ROWS, 0.25)
    print_table(
        ("Values", "Classes", "Order", *(f"{rows:,} rows" for rows in sizes)),
        (
            (
                *(", ".join(map(str, arities)), classes, order),
                *(
                    _sweep_rate(rows, arities, classes, order, seconds * (1 + rows / 1e5))
                    for rows in sizes
                ),
            )
            for arities, classes, order in SHAPES
        ),
    )


def sweep_once(X, y, order):
    sweep = fsee.sweep  # the import is not timed
    return {"seconds": timed(lambda: sweep(X, y, order=order))[0]}


def memory(options):
    def rows():
        for features, order in ((25, 4), (50, 4), (100, 4), (200, 4), (100, 2), (100, 3), (100, 5)):
            size = features // 4 if options.quick else features
            X, y, _ = parity(2000, [2] * size, order)
            run = in_worker(sweep_once, {"X": X, "y": y}, order=order)
            subsets = f"{math.comb(size, order):,}"
            yield size, order, subsets, f"{run.seconds:.3f}", f"{run.megabytes:.0f}"

    print_table(("Binary features", "Order", "Subsets", "Seconds", "Peak MB"), rows())


def solve_once(sectors):
    mdp, solve = stock_trading(sectors), fsee.solve
    seconds, plan = timed(lambda: solve(mdp, discount=0.95, tolerance=1e-3))
    return {"seconds": seconds, "states": plan.values.size, "backups": plan.iterations}


def planner(options):
    def rows():
        for sectors in (4, 5) if options.quick else (5, 6, 7):
            run = in_worker(solve_once, sectors=sectors)
            yield (
                sectors,
                f"{run.states:,}",
                run.backups,
                f"{run.seconds:.2f}",
                f"{run.megabytes:.0f}",
            )

    print_table(("Sectors", "States", "Backups", "Seconds", "Peak MB"), rows())


def select_once(X, y):
    selector = fsee.MarkovBoundarySelector(random_state=0)
    seconds, _ = timed(lambda: selector.fit(X, y))
    return {"seconds": seconds, "found": selector.get_support(indices=True).tolist()}


def _selector_problems(quick):
    shrink = 5 if quick else 1
    yield "Four-way parity", parity(5000, [2] * (100 // shrink), 4)
    for rows in (100_000, 1_000_000):
        yield "Majority with a hidden pair", majority_with_hidden_pair(rows // shrink**2, 50)
    for rows, width in (
        (10_000, 50),
        (100_000, 50),
        (1_000_000, 50),
        (10_000, 500),
        (10_000, 5000),
    ):
        yield "Logistic in 10 real columns", linear(rows // shrink**2, width, 10)


def selector(options):
    def rows():
        for title, (X, y, planted) in _selector_problems(options.quick):
            run = in_worker(select_once, {"X": X, "y": y})
            exact = "yes" if run.found == planted else "no"
            yield (
                title,
                f"{len(y):,}",
                X.shape[1],
                exact,
                f"{run.seconds:.2f}",
                f"{run.megabytes:.0f}",
            )

    print_table(("Problem", "Rows", "Features", "Exact", "Seconds", "Peak MB"), rows())


def main():
    parts = {part.__name__: part for part in (threads, shapes, memory, planner, selector)}
    parser = argparse.ArgumentParser("python -m bench.scaling", description=__doc__)
    add_common_options(parser, parts)
    parser.add_argument("--mnist", type=Path, help="an .npz file of packed bits, for threads")
    options = parser.parse_args()
    if "threads" in options.only and not (options.mnist and options.mnist.is_file()):
        parser.error("the threads part needs a file as --mnist; --only chooses other parts.")
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
