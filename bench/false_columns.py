"""How often the selector keeps a column that says nothing about the target. Prints Markdown."""

import argparse
import warnings
from collections.abc import Callable, Iterator

import numpy as np
from bench.measure import print_table

import fsee

ROWS, COLUMNS, CAUSES = 500, 30, 5
ALPHAS = 0.01, 0.1

# Each target is made from a sum of the causes and normal noise.
TARGETS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "Two classes": lambda total: total > 0,
    "A class in 5% of rows": lambda total: total > np.quantile(total, 0.95),
    "Five grades": lambda total: np.digitize(total / total.std(), [-1, -0.3, 0.3, 1]),
    "Normal": lambda total: total,
    "Log-normal": lambda total: np.exp(1.5 * total / total.std()),
}


def kept(target: str, causes: int, alpha: float, seed: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(ROWS, COLUMNS))
    y = TARGETS[target](X[:, :causes].sum(axis=1) / 2 + rng.normal(size=ROWS))
    return fsee.MarkovBoundarySelector(alpha=alpha).fit(X, y).get_support()


def cells(target: str, runs: int) -> Iterator[str]:
    for alpha in ALPHAS:
        yield f"{np.mean([kept(target, 0, alpha, seed).any() for seed in range(runs)]):.3f}"
    for alpha in ALPHAS:
        masks = [kept(target, CAUSES, alpha, seed) for seed in range(runs)]
        yield f"{np.mean([mask[CAUSES:].sum() / max(mask.sum(), 1) for mask in masks]):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.false_columns", description=__doc__)
    parser.add_argument("--runs", type=int, default=300, help="the tables behind each figure")
    runs = parser.parse_args().runs
    if runs < 1:
        parser.error("--runs must be at least 1.")
    warnings.simplefilter("ignore")
    header = [f"{what}, `alpha={alpha}`" for what in ("Noise", "Causes") for alpha in ALPHAS]
    print_table(("Target", *header), ((target, *cells(target, runs)) for target in TARGETS))


if __name__ == "__main__":
    main()
