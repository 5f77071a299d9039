"""The problems that the selectors are given."""

import re
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from bench.measure import in_worker
from bench.peers.environments import python_of
from bench.peers.selectors import Table, blanket
from bench.problems import correlated, linear, parity

FOLDS = 3


class Problem(NamedTuple):
    table: Table
    allowed: set[int]  # the columns that are not false: the boundary, if it is known


Group = tuple[str, list[Problem]]


def _read_network(path):
    """Renames the values first, since pyAgrum cannot parse such names as `Asy/Patch` or `<5`."""
    import pyagrum as gum

    def renamed(match):
        names = ("v" + name.strip().encode().hex() for name in match[2].split(","))
        return match[1] + ", ".join(names)

    text = re.sub(r"(\]\s*\{|^\s*\()([^})]*)", renamed, Path(path).read_text(), flags=re.MULTILINE)
    with tempfile.NamedTemporaryFile("w", suffix=".bif") as copy:
        print(text, file=copy, flush=True)
        return gum.loadBN(copy.name)


def sample_networks(paths, rows):
    """Each network's samples and parents. Columns are shuffled, since files list parents first."""
    import pyagrum as gum

    networks = []
    for path in paths:
        gum.initRandom(1)
        network = _read_network(path)
        frame, _ = gum.generateSample(network, rows, with_labels=False, random_order=False)
        names = np.random.default_rng(0).permutation(sorted(network.names())).tolist()
        column = {network.idFromName(name): i for i, name in enumerate(names)}
        parents = [[column[node] for node in network.parents(name)] for name in names]
        networks.append((frame[names].to_numpy(int).tolist(), parents))
    return {"networks": networks}


def _planted(X: np.ndarray, y: np.ndarray, boundary: list[int]) -> Problem:
    labels = np.full(X.shape[1], X.dtype.kind != "f")
    return Problem(Table(X.astype(float), y, labels), set(boundary))


def _network_problems(networks: list, rows: int, targets: int) -> Iterator[Problem]:
    rng = np.random.default_rng(0)
    for samples, parents in networks:
        table = np.array(samples, np.uint8)
        # Folds need two classes of a few rows each, even in the smallest sample.
        varied = [
            i for i, column in enumerate(table[:500].T) if (np.bincount(column) >= 5).sum() > 1
        ]
        for target in rng.permutation(varied)[:targets]:
            boundary = [i - (i > target) for i in blanket(parents, target)]
            yield _planted(np.delete(table[:rows], target, axis=1), table[:rows, target], boundary)


def _drawn(rows: int) -> int:
    """The rows to draw, so that each fold's selector sees `rows`."""
    return rows * FOLDS // (FOLDS - 1)


def known(options: Namespace) -> Iterator[Group]:
    """Problems whose boundary is known."""
    few, many, width = (100, 300, 12) if options.quick else (200, 2000, 50)
    for title, rows, make in (
        ("Linear, 10", few, lambda n: linear(n, width, 10)),
        ("Linear, 10", many, lambda n: linear(n, width, 10)),
        ("Correlated, 5", many // 4, lambda n: correlated(n, width, 5)),
        ("Parity, 3", many, lambda n: parity(n, [2] * width, 3)),
    ):
        yield f"{title} of {width}, {rows:,} rows", [_planted(*make(_drawn(rows)))]
    if options.networks:
        paths = [str(path.resolve()) for path in options.networks]
        python = python_of("general", options.envs)
        sampled = in_worker(sample_networks, python=python, paths=paths, rows=_drawn(5000))
        for rows in (500,) if options.quick else (500, 5000):
            problems = list(_network_problems(sampled.networks, _drawn(rows), options.targets))
            yield f"Networks, {len(problems)} targets, {rows:,} rows", problems


def table_of(frame, target: str) -> Table:
    """Text is read as labels, and so is a target of at most 20 values."""
    from pandas.api.types import is_numeric_dtype

    frame = frame.dropna(subset=target)
    y = frame.pop(target)
    is_real = is_numeric_dtype(y) and y.nunique() > 20
    y = y.to_numpy(float) if is_real else y.factorize(sort=True)[0]
    labels = [not is_numeric_dtype(x) for _, x in frame.items()]
    columns = [
        x.factorize(sort=True, use_na_sentinel=False)[0] if label else x.to_numpy(float)
        for (_, x), label in zip(frame.items(), labels, strict=True)
    ]
    return Table(np.column_stack(columns).astype(float), y, np.array(labels))


def _with_shuffled_copies(plain: Table) -> Problem:
    (X, y, labels), rng = plain, np.random.default_rng(0)
    X = np.hstack([X, rng.permuted(X, axis=0)])
    order = rng.permutation(X.shape[1])  # so that no tie goes to the original by its place
    table = Table(X[:, order], y, np.tile(labels, 2)[order])
    return Problem(table, set(np.flatnonzero(order < len(labels)).tolist()))


def read_csv(path: Path) -> Any:
    import pandas as pd

    return pd.read_csv(path, sep=None, engine="python")


def frames(options: Namespace) -> Iterator[tuple[str, Any, str]]:
    """The real tables, each with its name and its target's."""
    from sklearn.datasets import load_breast_cancer, load_diabetes

    for name, frame, target in (
        ("Breast cancer", load_breast_cancer(as_frame=True).frame, "target"),
        ("Diabetes", load_diabetes(as_frame=True).frame, "target"),
        *((path.name.split(".")[0], read_csv(path), target) for path, target in options.tables),
    ):
        if options.quick:
            frame = frame.sample(min(len(frame), 300), random_state=0)
        yield name, frame, target


def real(options: Namespace) -> Iterator[Group]:
    """Real tables, in which only the shuffled copy of each column is known to be false."""
    for name, frame, target in frames(options):
        problem = _with_shuffled_copies(table_of(frame, target))
        width = len(problem.allowed)
        yield f"{name}, {len(problem.table.y):,} rows, {width} + {width} columns", [problem]
