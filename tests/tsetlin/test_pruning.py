"""The results of Granmo et al., on the core's machine."""

import numpy as np
import pytest

from fsee import _core
from fsee._experiments import toy_network
from fsee._tables.tsetlin_settings import Settings

BITS = 300


def packed(X):
    samples = _core.Samples(X.shape[1])
    samples.append(X)
    return samples


@pytest.mark.parametrize(
    ("place", "negated"),
    [(0, 0), (31, 0), (32, 0), (255, 0), (256, 0), (0, 1), (191, 1), (192, 1), (BITS - 1, 1)],
)
@pytest.mark.parametrize(("gain", "margin"), [(0, 0.05), (0.1, 0.15), (0.1, 0.05), (0.2, 0.15)])
@pytest.mark.parametrize("judge", ["sampled", True])
def test_a_literal_stays_only_if_it_gains_more_than_the_margin(judge, gain, margin, place, negated):
    rng, rest = np.random.default_rng(0), 100
    X = rng.integers(2, size=(10_000, BITS), dtype=np.uint8)
    # P(Y | R) is 0.7, and P(Y | R, literal) is `gain` more.
    chance = np.where(X[:, rest], 0.7 + np.where(X[:, place] != negated, gain, -gain), 0.1)
    y = (rng.random(len(X)) < chance).astype(np.uint16)

    # Class 1 starts with "R and literal", and all else pruned. At this specificity nothing is
    # forgotten, so only CS-IA can remove a literal.
    machine = Settings(2, 1, 1e9, 1, margin, 200, prune=judge).machine(BITS, 2, seed=0)
    automata, cs_ia, weights, _ = machine.state()
    clause, literal = 2, place + negated * BITS
    automata = np.zeros_like(automata).reshape(4, -1)
    automata[clause, [rest, literal]] = 255
    cs_ia = np.where(automata, 0, 398 if judge == "sampled" else 65535).astype(
        cs_ia.dtype
    )  # top, bottom
    machine.restore(automata.ravel(), cs_ia.ravel(), weights, 0)
    samples = packed(X)
    for _ in range(4):
        machine.train_epoch(samples, y, 1)

    included = machine.state()[0].reshape(4, -1)[clause] >= 128
    assert included[rest]
    assert included[literal] == (gain > margin)


def test_the_toy_network_loses_x8():
    trace = toy_network.learn(toy_network.variants(100, 100)["with CS-IA"], seed=0)
    x1, *others, x8 = trace.shares[-1]
    assert x8 < min(others) <= max(others) < x1
    assert toy_network.bayes_accuracy() == pytest.approx(0.9052, abs=1e-4)
    assert trace.accuracy[-1] > toy_network.bayes_accuracy() - 0.01


@pytest.mark.parametrize("judge", ["sampled", True])
def test_every_simd_path_and_thread_count_gives_one_machine(use_simd_level, judge):
    X = np.random.default_rng(0).integers(2, size=(700, BITS), dtype=np.uint8)
    y, samples = (X[:, 0] + X[:, -1]).astype(np.uint16), packed(X)

    def trained(level, threads):
        use_simd_level(level)
        machine = Settings(260, 100, 5, 3, 0.05, 20, 12, judge).machine(BITS, 3, seed=0)
        for _ in range(3):
            machine.train_epoch(samples, y, threads)
        return (*machine.state(), machine.clauses().class_sums(samples, 3, threads))

    first, *rest = (trained(level, n) for level in _core.simd_levels() for n in (1, 2, 5))
    assert np.mean(first[-1].argmax(axis=1) == y) > 0.9
    for other in rest:
        assert all(map(np.array_equal, first, other))
