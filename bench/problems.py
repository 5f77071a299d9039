"""Problems with a planted answer."""

from pathlib import Path

import numpy as np


def parity(rows, arities, order, seed=0, classes=2):
    """y is the sum of `order` features modulo `classes`, changed in one row of twenty."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.integers(arity, size=rows, dtype=np.uint8) for arity in arities])
    planted = sorted(rng.choice(len(arities), order, replace=False).tolist())
    y = (X[:, planted].sum(axis=1) + (rng.random(rows) < 0.05)) % classes
    return X, y.astype(np.uint8), planted


def majority_with_hidden_pair(rows, features, seed=0):
    """y is the majority of two features and the parity of two more, with 5% noise."""
    rng = np.random.default_rng(seed)
    X = rng.integers(2, size=(rows, features), dtype=np.uint8)
    planted = rng.choice(features, 4, replace=False).tolist()
    a, b, c, d = X[:, planted].T
    return X, (a + b + (c ^ d) > 1) ^ (rng.random(rows) < 0.05), sorted(planted)


def linear(rows, features, relevant, seed=0):
    """Logistic regression on normal features, with weights from 0.3 to 1.5."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features))
    planted = rng.choice(features, relevant, replace=False).tolist()
    y = X[:, planted] @ np.linspace(0.3, 1.5, relevant) + rng.logistic(size=rows) > 0
    return X, y.astype(np.uint8), sorted(planted)


def correlated(
    rows: int, features: int, relevant: int, seed: int = 0
) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """A real y, linear in a few of a chain of normal features whose neighbours correlate by 0.9."""
    rng = np.random.default_rng(seed)
    planted = rng.choice(features, relevant, replace=False).tolist()
    places = np.arange(features)
    X = (
        rng.normal(size=(rows, features))
        @ np.linalg.cholesky(0.9 ** abs(places - places[:, None])).T
    )
    y = X[:, planted] @ np.linspace(0.5, 1.5, relevant) + rng.normal(scale=2, size=rows)
    return X, y, sorted(planted)


def stock_trading(sectors):
    import gymnasium

    return gymnasium.make("fsee:fsee/StockTrading-v0", sectors=sectors).unwrapped.mdp


def mnist(path, rows=None):
    """The first `rows` training images and all the test images, one byte a pixel."""
    with np.load(path) as file:
        return {
            "X": np.unpackbits(file["x_train"][:rows], axis=1),
            "y": file["y_train"][:rows].astype(np.uint32),
            "X_test": np.unpackbits(file["x_test"], axis=1),
            "y_test": file["y_test"].astype(np.uint32),
        }


def write_study(path: Path, people: int, snps: int, missing: float = 0) -> list[str]:
    """Writes a PLINK set and ten covariates. Returns the two SNPs that matter, only together."""
    rng = np.random.default_rng(0)
    frequencies = rng.uniform(0.05, 0.5, snps)
    frequencies[pair := [snps // 3, snps - 2]] = 0.5
    parity = np.zeros(people, int)
    with path.open("wb") as bed:
        bed.write(b"\x6c\x1b\x01")
        for snp, frequency in enumerate(frequencies):
            alleles = (rng.random((2, people), np.float32) < frequency).sum(axis=0)
            parity += alleles * (snp in pair)
            codes = np.array([3, 2, 0], np.uint8)[alleles]
            codes[rng.integers(people, size=round(missing * people))] = 1
            codes = np.pad(codes, (0, -people % 4))
            bed.write(sum(codes[i::4] << 2 * i for i in range(4)).tobytes())
    cases = (parity + (rng.random(people) < 0.35)) % 2
    places = (f"{1 + 22 * i // snps} rs{i} 0 {2000 * (i + 1)} A G\n" for i in range(snps))
    path.with_suffix(".bim").write_text("".join(places))
    lines = (f"f{i} p{i} 0 0 1 {1 + case}\n" for i, case in enumerate(cases))
    path.with_suffix(".fam").write_text("".join(lines))
    covariates = rng.normal(size=(people, 10)) + 0.3 * cases[:, None]
    lines = (f"f{i} p{i} {' '.join(map(str, own))}\n" for i, own in enumerate(covariates.round(3)))
    path.with_suffix(".cov").write_text("".join(lines))
    return [f"rs{snp}" for snp in pair]
