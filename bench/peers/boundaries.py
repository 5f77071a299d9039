"""Markov boundaries: each selector's F1 against the true boundary, and its CPU time."""

import os
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from bench.measure import in_worker, timed
from bench.peers import selectors
from bench.peers.environments import python_of
from bench.problems import linear, parity

HEADER = ("Problem", *(f"{name}: F1, seconds" for name in selectors.BY_NAME))


def select_in_each(name, count, full, **arrays):
    select = selectors.BY_NAME[name](full)  # imports, which are not timed
    runs = [
        timed(partial(select, arrays[f"X{i}"], arrays[f"y{i}"]), clock=time.process_time)
        for i in range(count)
    ]
    return {
        "seconds": [seconds for seconds, _ in runs],
        "found": [list(map(int, found)) for _, found in runs],
    }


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


def _network_problems(networks, rows, targets):
    rng = np.random.default_rng(0)
    for samples, parents in networks:
        table = np.array(samples, np.uint8)
        # RFECV's folds need two classes of a few rows each, even in the smallest sample.
        varied = [
            i for i, column in enumerate(table[:500].T) if (np.bincount(column) >= 5).sum() > 1
        ]
        for target in rng.permutation(varied)[:targets]:
            boundary = selectors.blanket(parents, target)
            yield (
                np.delete(table[:rows], target, axis=1),
                table[:rows, target],
                [i - (i > target) for i in boundary],
            )


def _problem_sets(options, python):
    if options.networks:
        paths = [str(path.resolve()) for path in options.networks]
        networks = in_worker(sample_networks, python=python, paths=paths, rows=5000).networks
        for rows in (500,) if options.quick else (500, 5000):
            problems = list(_network_problems(networks, rows, options.targets))
            yield f"{len(problems)} targets in {len(paths)} networks, {rows:,} rows", problems
    seeds = range(1 if options.quick else 3)
    rows, features = (500, 12) if options.quick else (2000, 50)
    size = f"of {features} features, {rows:,} rows"
    for order in (2, 3):
        yield f"Parity of {order} {size}", [parity(rows, [2] * features, order, s) for s in seeds]
    yield f"Linear in 10 {size}", [linear(rows, features, 10, s) for s in seeds]


def _cell(name, problems, python, full):
    data = {}
    for i, (X, y, _) in enumerate(problems):
        data |= {f"X{i}": X, f"y{i}": y}
    where = {} if name == "fsee" else {"python": python}
    run = in_worker(select_in_each, data, **where, name=name, count=len(problems), full=full)
    scores = [
        2 * len({*found} & {*true}) / (len(found) + len(true)) if found or true else 1
        for found, (_, _, true) in zip(run.found, problems, strict=True)
    ]
    return f"{np.mean(scores):.3f}, {np.mean(run.seconds):.3f}"


def rows(options):
    python = python_of("general", options.envs)
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # the times are CPU times
        cell = partial(pool.submit, _cell, python=python, full=options.full)
        table = [
            (title, [cell(name, problems) for name in selectors.BY_NAME])
            for title, problems in _problem_sets(options, python)
        ]
        for title, cells in table:
            yield (title, *(cell.result() for cell in cells))
