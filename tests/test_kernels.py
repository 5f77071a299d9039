import math
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import fsee
from fsee import _core
from reference import kernels as naive
from reference.stress import byte_table, interrupted, together


def sample(arities, rows, classes=2, seed=0):
    """Features and an outcome, all independent."""
    rng = np.random.default_rng(seed)
    return rng.integers(0, arities, (rows, len(arities))), rng.integers(classes, size=rows)


def parity(X, features, noise, seed=1):
    return (X[:, features].sum(axis=1) + (np.random.default_rng(seed).random(len(X)) < noise)) % 2


def listed(result):
    return [tuple(subset) for subset in result.subsets.tolist()]


def assert_sweep_is_naive(X, y, order, given=(), tops=(1, 4)):
    """A long list scores every subset; a short one shows that the bit counts pick the best."""
    truth = naive.sweep(X, y, order, given)
    best_first = sorted(truth.values(), reverse=True)
    for top in (*tops, len(truth) + 1):
        found = fsee.sweep(X, y, order, top=top, given=given, rank_by="statistic")
        assert found.n_subsets == len(truth)
        assert len(set(listed(found))) == min(top, len(truth))
        assert_allclose(found.statistics, best_first[:top], atol=1e-5)
        assert_allclose(found.statistics, [truth[s] for s in listed(found)], atol=1e-5)


def python(program, **variables):
    command = [sys.executable, "-c", program]
    env = os.environ | variables
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


arity_lists = st.lists(st.sampled_from([1, 2, 2, 2, 3, 5, 16, 17, 300]), min_size=3, max_size=7)
seeds = st.integers(0, 2**32)


class TestContingency:
    @given(arity_lists, st.integers(1, 300), seeds, st.permutations(range(3)))
    def test_counts_with_axes_in_the_order_given(self, simd, arities, rows, seed, features):
        X, _ = sample(np.minimum(arities, 40), rows, seed=seed)
        assert_array_equal(fsee.contingency(X, features), naive.contingency(X, features))

    @pytest.mark.parametrize("dtype", [bool, np.int8, np.uint8, ">i4", np.uint64])
    def test_takes_any_integer_type_and_layout(self, dtype):
        X, _ = sample([2] * 4, 100)
        strided = np.asfortranarray(X.astype(dtype))[::-2]
        assert_array_equal(fsee.contingency(strided, [3, 0]), naive.contingency(X[::-2], [3, 0]))

    def test_takes_the_highest_code(self):
        counts = fsee.contingency([[65_534], [0], [65_534]], [0])
        assert (counts[0], counts[65_534], counts.sum()) == (1, 2, 3)

    def test_refuses_a_table_past_the_memory_budget(self):
        with pytest.raises(MemoryError):
            fsee.contingency(np.full((1, 3), 60_000), [0, 1, 2])


class TestSweep:
    @pytest.mark.parametrize("order", [1, 2, 3, 4])
    @pytest.mark.parametrize(
        "arities",
        [[2] * 9, [3] * 7, [1, 2, 16, 17, 3, 1, 300, 2], [2, 2, 2, 2, 1], [400, 17, 250, 18]],
        ids=["binary", "ternary", "mixed", "constant last", "wide"],
    )
    def test_scores_every_subset(self, simd, arities, order):
        assert_sweep_is_naive(*sample(arities, 1500, classes=3), order)

    @pytest.mark.parametrize("rows", [1, 2, 31, 32, 33, 63, 64, 65, 255, 256, 257, 3968, 3969])
    def test_rows_around_word_boundaries(self, simd, rows):
        X, _ = sample([2, 3, 2, 2, 2, 2], rows + 32)
        y = (np.arange(rows + 32) < rows).astype(int)  # rows are packed one class at a time
        for order in (1, 2, 3):
            assert_sweep_is_naive(X, y, order)
        assert_sweep_is_naive(X[:rows], X[:rows, 0] * X[:rows, 1], 2)

    @pytest.mark.parametrize(("arities", "order"), [([2] * 600, 1), ([2, 16, 15] * 10, 2)])
    def test_more_than_256_planes(self, simd, arities, order):
        assert_sweep_is_naive(*sample(arities, 2000), order, tops=(1, 20))

    def test_finds_a_pair_that_spans_two_pages(self, simd):
        X, _ = sample([2] * 530, 400)
        assert listed(fsee.sweep(X, parity(X, [255, 513], 0.1), 2, top=1)) == [(255, 513)]

    @pytest.mark.parametrize("fixed", [(0,), (5, 2), (3,)])
    @pytest.mark.parametrize("order", [1, 2, 3])
    def test_sums_over_the_given_features(self, simd, order, fixed):
        assert_sweep_is_naive(*sample([2, 3, 4, 40, 2, 2, 5], 1200), order, fixed)

    @pytest.mark.parametrize("classes", [1, 17, 300])
    def test_any_number_of_classes(self, simd, classes):
        assert_sweep_is_naive(*sample([2, 3, 2, 20, 2], 3000, classes), 2)

    @pytest.mark.parametrize("order", [1, 2])
    def test_cells_above_65536_rows(self, simd, order):
        X, y = sample([2, 3, 2], 300_000)
        assert_sweep_is_naive(X, y | X[:, 0] & X[:, 2], order, tops=(1,))

    @given(arity_lists, st.integers(1, 400), st.integers(1, 5), st.integers(1, 3), seeds)
    def test_any_table(self, simd, arities, rows, classes, order, seed):
        assert_sweep_is_naive(*sample(arities, rows, classes, seed), order)

    @given(arity_lists, st.integers(1, 400), seeds)
    def test_row_order_and_class_names_do_not_matter(self, arities, rows, seed):
        X, y = sample(arities, rows, 3, seed)
        one, other = (fsee.sweep(*data, 2, top=99) for data in ((X, y), (X[::-1], 5 - y[::-1])))
        assert_allclose(one.log_p, other.log_p, atol=1e-6)

    @pytest.mark.parametrize("rank_by", ["significance", "statistic"])
    def test_identical_on_any_thread_count_and_path(self, use_simd_level, rank_by):
        X, y = sample([2, 3, 2, 17, 2, 4, 2], 900)
        X = np.hstack([X, X])  # copies make ties
        results = set()
        for level in _core.simd_levels():
            use_simd_level(level)
            for n_jobs in (1, 2, 7, -1):
                found = fsee.sweep(X, y, 3, top=25, n_jobs=n_jobs, rank_by=rank_by)
                results.add((*listed(found), *found.statistics, *found.log_p))
        assert len(results) == 1


class TestCalibration:
    @pytest.mark.parametrize(
        ("arities", "rows", "classes", "fixed"),
        [
            ([2, 2], 500, 2, ()),
            ([17, 20], 500, 2, ()),
            ([5, 5, 5, 5], 600, 5, ()),
            ([4, 4, 4, 4], 400, 3, (0, 1)),
            ([200], 300, 20, ()),
            ([3, 3], 20, 2, ()),
        ],
    )
    def test_p_is_not_too_small_under_the_null(self, arities, rows, classes, fixed):
        runs, order = 600, len(arities) - len(fixed)
        tables = (sample(arities, rows, classes, seed) for seed in range(runs))
        p = np.exp([fsee.sweep(X, y, order, given=fixed).log_p[0] for X, y in tables])
        for level in (0.01, 0.05, 0.25):
            assert (p <= level).sum() <= stats.binom.ppf(0.999, runs, level)
        assert 0.4 < p.mean() < 0.7

    def test_agrees_with_chi_squared_on_a_full_table(self):
        X, y = sample([3, 3], 50_000, classes=3)
        found = fsee.sweep(X, y, 2)
        assert found.log_p[0] == pytest.approx(stats.chi2.logsf(found.statistics[0], 16), abs=0.05)

    def test_keeps_its_power_on_a_sparse_table(self):
        tables = [sample([10, 10], 400, seed=seed)[0] for seed in range(50)]
        log_p = [fsee.sweep(X, parity(X, [0, 1], 0.25), 2).log_p[0] for X in tables]
        assert np.mean(np.less(log_p, math.log(0.001))) >= 0.9

    def test_a_true_parity_beats_wide_noise_with_a_higher_g(self):
        X, _ = sample([2, 2, 17, 20, 2], 1000)
        y = parity(X, [0, 1], 0.35)
        assert listed(fsee.sweep(X, y, 2, top=1, rank_by="statistic")) == [(2, 3)]
        found = fsee.sweep(X, y, 2)
        assert listed(found)[0] == (0, 1)
        assert_array_equal(found.log_p, np.sort(found.log_p))

    def test_log_p_does_not_underflow(self):
        X, _ = sample([2], 100_000)
        assert -np.inf < fsee.sweep(X, X[:, 0], 1).log_p[0] < -10_000


class TestSupersetTest:
    @pytest.mark.parametrize("n_jobs", [1, 3])
    def test_only_the_true_parents_survive(self, simd, n_jobs):
        X, _ = sample([2] * 8, 2000)
        test = fsee.superset_test(X, parity(X, [2, 5], 0.1), 2, n_jobs=n_jobs)
        assert test.surviving == [(2, 5)]
        assert set(test.refuted) == set(combinations(range(8), 2)) - {(2, 5)}
        for parents, superset in test.refuted.items():
            assert len(superset) == 4
            assert {2, 5, *parents} <= set(superset)

    def test_none_survives_if_k_is_too_small(self):
        X, _ = sample([2] * 6, 2000)
        assert fsee.superset_test(X, X[:, 0] & X[:, 1], 1).surviving == []

    def test_supersets_are_clipped_to_the_features(self):
        X, _ = sample([2] * 3, 500)
        y = parity(X, [0, 1, 2], 0)
        assert set(fsee.superset_test(X, y, 2).refuted.values()) == {(0, 1, 2)}
        assert fsee.superset_test(X, y, 3).surviving == [(0, 1, 2)]

    @pytest.mark.parametrize("arity", [2, 4, 5])
    def test_true_parents_are_rarely_refuted_on_sparse_tables(self, arity):
        refuted = 0
        for seed in range(100):
            X, _ = sample([arity] * 6, 1000, seed=seed)
            y = parity(X, [0, 1], 0.3, seed + 100)
            refuted += (0, 1) in fsee.superset_test(X, y, 2, alpha=0.05).refuted
        assert refuted <= stats.binom.ppf(0.999, 100, 0.05)

    @pytest.mark.parametrize(("m", "epsilon"), [(1, 0.3123), (30, 0.1234), (999, 0.0123)])
    @pytest.mark.parametrize("k", [1, 2])
    def test_the_literal_rule(self, k, m, epsilon):
        X, _ = sample([2, 2, 3, 2, 2], 700)
        y = parity(X, [0, 3], 0.2)
        test = fsee.superset_test(X, y, k, m=m, epsilon=epsilon)
        for parents in combinations(range(5), k):
            refuting = [
                superset
                for superset in combinations(range(5), 2 * k)
                if set(parents) < set(superset)
                and naive.refutes_literally(X, y, parents, superset, m, epsilon)
            ]
            assert test.refuted[parents] in refuting if refuting else parents in test.surviving


class TestMeteorologists:
    def test_speaks_after_m_samples_and_goes_on_refining(self):
        learner = fsee.Meteorologists([2], 3, k=1, m=4)
        for outcome in (0, 0, 2, 1):
            assert learner.predict([1]) is None
            learner.update([1], outcome)
        assert_allclose(learner.predict([1]), [0.5, 0.25, 0.25])
        assert learner.predict([0]) is None
        learner.update([1], 2)
        assert_allclose(learner.predict([1]), [0.4, 0.2, 0.4])

    @pytest.mark.parametrize(("epsilon", "expected"), [(0.4, None), (0.6, [0.75, 0.25])])
    def test_gives_the_midpoint_only_if_the_experts_agree(self, epsilon, expected):
        learner = fsee.Meteorologists([2, 2], 2, k=1, m=2, epsilon=epsilon)
        for x, outcome in [([0, 1], 0), ([0, 1], 0), ([1, 0], 0), ([1, 0], 1)]:
            learner.update(x, outcome)
        assert learner.predict([0, 0]) == (expected and pytest.approx(expected))

    @pytest.mark.parametrize("seed", range(3))
    def test_finds_the_parents(self, seed):
        X, _ = sample([2, 3, 2, 2, 2], 3000, seed=seed)
        learner = fsee.Meteorologists([2, 3, 2, 2, 2], 2, k=2, m=30)
        assert learner.candidates == list(combinations(range(5), 2))
        for x, outcome in zip(X, parity(X, [1, 4], 0.1, seed + 9), strict=True):
            learner.update(x, outcome)
        assert learner.candidates == [(1, 4)]
        assert_allclose(learner.predict([0, 2, 0, 0, 1]), [0.1, 0.9], atol=0.05)

    @pytest.mark.parametrize(
        ("x", "outcome"), [([0, 2], 0), ([0], 0), ([0, 0], 2), ([0, 0.5], 0), ([0, 65_536], 0)]
    )
    def test_a_bad_sample_teaches_nothing(self, x, outcome):
        learner = fsee.Meteorologists([2, 2], 2, k=1, m=1)
        learner.update([0, 0], 1)
        with pytest.raises((ValueError, TypeError)):
            learner.update(x, outcome)
        assert_array_equal(learner.predict([0, 0]), [0, 1])

    def test_refuses_tables_past_the_memory_budget(self):
        with pytest.raises(MemoryError):
            fsee.Meteorologists([2] * 200, 2, k=8)


class TestClauses:
    @pytest.mark.parametrize("rows", [0, 1, 31, 32, 33, 255, 256, 257, 600])
    @pytest.mark.parametrize("features", [1, 31, 32, 33, 300])
    def test_sizes_around_word_boundaries(self, simd, rows, features):
        rng = np.random.default_rng(0)
        X, include = rng.random((rows, features)) < 0.5, rng.random((40, 2 * features))
        include = include < 1 / (features + 1)
        assert_array_equal(fsee.evaluate_clauses(include, X), naive.evaluate_clauses(include, X))

    @given(st.integers(0, 70), st.integers(1, 70), st.floats(0, 0.2), seeds)
    def test_any_clauses(self, simd, clauses, features, density, seed):
        rng = np.random.default_rng(seed)
        X, include = rng.random((90, features)) < 0.5, rng.random((clauses, 2 * features)) < density
        assert_array_equal(fsee.evaluate_clauses(include, X), naive.evaluate_clauses(include, X))

    def test_an_empty_clause_holds_and_a_contradiction_does_not(self, simd):
        holds = fsee.evaluate_clauses([[0, 0], [1, 1], [0, 1]], [[0], [1]])
        assert holds.dtype == bool
        assert holds.tolist() == [[True, False, True], [True, False, False]]


GOOD, Y = [[0, 1], [1, 0]], [0, 1]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: fsee.sweep([[0.5, 1], [1, 0]], Y, 1), TypeError, "X must hold integer codes"),
        (lambda: fsee.sweep(GOOD, ["a", "b"], 1), TypeError, "y must hold integer codes"),
        (lambda: fsee.sweep(Y, Y, 1), ValueError, "X must have 2 dimensions"),
        (lambda: fsee.sweep(GOOD, [0], 1), ValueError, "X has 2 rows, but y has 1"),
        (lambda: fsee.sweep(np.zeros((0, 2), int), np.zeros(0, int), 1), ValueError, "no rows"),
        (lambda: fsee.sweep([[0, -1], [1, 0]], Y, 1), ValueError, r"X\[0, 1\] is -1"),
        (lambda: fsee.sweep(np.int8([[0], [-1]]), Y, 1), ValueError, r"X\[1, 0\] is -1"),
        (lambda: fsee.sweep(GOOD, [0, 65_536], 1), ValueError, r"y\[1\] is 65536"),
        (lambda: fsee.sweep(GOOD, Y, 3), ValueError, "order"),
        (lambda: fsee.sweep(GOOD, Y, 1.0), TypeError, "order"),
        (lambda: fsee.sweep(GOOD, Y, 1, top=0), ValueError, "top"),
        (lambda: fsee.sweep(GOOD, Y, 1, given=[2]), ValueError, "given"),
        (lambda: fsee.sweep(GOOD, Y, 1, n_jobs=0), ValueError, "n_jobs"),
        (lambda: fsee.sweep(GOOD, Y, 1, rank_by="p"), ValueError, "rank_by"),
        (lambda: fsee.sweep(np.eye(2, 999, dtype=int), Y, 9), ValueError, "past the limit"),
        (lambda: fsee.contingency(GOOD, [0, 0]), ValueError, "twice"),
        (lambda: fsee.contingency(GOOD, [-1]), ValueError, "features"),
        (lambda: fsee.superset_test(GOOD, Y, 3), ValueError, "k must"),
        (lambda: fsee.superset_test(GOOD, Y, 1, alpha=math.nan), ValueError, "alpha"),
        (lambda: fsee.superset_test(np.eye(2, 999, dtype=int), Y, 3), ValueError, "past the limit"),
        (lambda: fsee.evaluate_clauses([[0, 1, 0]], GOOD), ValueError, "include"),
        (lambda: fsee.evaluate_clauses([[0, 1]], [[256]]), ValueError, "from 0 to 1"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


class TestProcess:
    REPORT = "import fsee; print(fsee.simd_level())"

    @pytest.mark.parametrize("level", ["", *_core.simd_levels()])
    def test_the_environment_chooses_the_path(self, level):
        chosen = python(self.REPORT, FSEE_SIMD=level).stdout.strip()
        assert chosen == (level or _core.simd_levels()[0])

    def test_an_unknown_path_is_refused(self):
        assert "FSEE_SIMD is 'mmx', but" in python(self.REPORT, FSEE_SIMD="mmx").stderr

    def test_threads_work_after_a_fork(self):
        program = """if True:
            import os, signal, numpy as np, fsee
            X = np.random.default_rng(0).integers(2, size=(500, 12))
            best = lambda: fsee.sweep(X, X[:, 3] ^ X[:, 7], 2, top=1, n_jobs=4).subsets.tolist()
            print(best(), flush=True)
            if os.fork():
                os.wait()
            else:
                signal.alarm(60)
                print(best())
        """
        assert python(program).stdout.splitlines() == ["[[3, 7]]"] * 2

    def test_sweeps_may_run_side_by_side(self):
        tables = [sample([2, 3, 20] * 5, 2000, seed=seed) for seed in range(8)]
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(lambda table: listed(fsee.sweep(*table, 3)), tables))
        assert together == [listed(fsee.sweep(*table, 3)) for table in tables]

    @pytest.mark.parametrize("n_jobs", [1, 2])
    def test_an_endless_sweep_releases_the_gil_and_stops_on_ctrl_c(self, n_jobs):
        # The announcing thread is woken as the core is entered, and needs the GIL to speak.
        program = f"""if True:
            import signal, sys, threading, numpy as np, fsee
            signal.signal(signal.SIGINT, signal.default_int_handler)
            sys.setswitchinterval(1000)
            X = np.random.default_rng(0).integers(2, size=(5000, 300))
            entered, compiled = threading.Event(), fsee._core.screen
            announce = lambda: entered.wait() and print("sweeping", flush=True)
            threading.Thread(target=announce, daemon=True).start()
            fsee._core.screen = lambda *arguments: entered.set() or compiled(*arguments)
            signal.alarm(60)
            try:
                fsee.sweep(X[:, 1:], X[:, 0], 7, n_jobs={n_jobs})
            except KeyboardInterrupt:
                print(fsee.sweep(X, X[:, 5], 1, top=1).subsets.tolist())
        """
        command = [sys.executable, "-c", program]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
            assert child.stdout.readline() == "sweeping\n"
            child.send_signal(signal.SIGINT)
            assert child.stdout.read() == "[[5]]\n"
        assert child.returncode == 0


def test_after_ctrl_c_the_superset_test_stops():
    with interrupted():
        fsee.superset_test(byte_table(5000, 100), byte_table(5000, 1, 5)[:, 0], 3)


def test_meteorologists_lose_no_sample():
    learner = fsee.Meteorologists([2, 2], 2, k=1, m=400)
    together(*[lambda o=o: [learner.update([0, 0], o) for _ in range(200)] for o in (0, 1)])
    assert learner.predict([0, 0]).tolist() == [0.5, 0.5]
