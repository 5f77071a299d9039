"""The selector on real values, and on rows that come in groups."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from fsee import MarkovBoundarySelector as Selector


def normal(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def noise(rows, seed=100):
    return np.random.default_rng(seed).normal(size=rows)


def kept(X, y, groups=None, **settings):
    return Selector(**settings).fit(X, y, groups).get_support(indices=True).tolist()


@pytest.mark.parametrize(
    ("target", "causes"),
    [
        (lambda X, e: X[:, :10].sum(axis=1) + e, range(10)),
        (lambda X, e: X[:, :5].sum(axis=1) + e > 0, range(5)),
        (lambda X, e: np.digitize(X[:, :5].sum(axis=1) + e, [-3, -1, 1, 3]), range(5)),
        (lambda X, e: np.sin(2 * X[:, 0]) + X[:, 1] ** 2 + e / 2, range(2)),
        (lambda X, e: X[:, 0] + 2 * np.sign(X[:, 1:4]).prod(axis=1) + e, range(4)),
        (lambda X, e: X[:, 0] + e * np.exp(X[:, 1] / 2), range(2)),
    ],
    ids=["sum", "classes", "grades", "curves", "parity", "spread"],
)
def test_the_causes_are_found(target, causes):
    X = normal(500, 30)
    assert kept(X, target(X, noise(500)), alpha=0.001) == list(causes)


def test_correlates_do_not_stand_in_for_a_curve_or_a_product():
    X = normal(3000, 9)
    X[:, 3:] = np.tile(X[:, :3], 2) + X[:, 3:] / 2
    assert kept(X, X[:, 0] * X[:, 1] + np.abs(X[:, 2]) + noise(3000) / 2) == [0, 1, 2]


@pytest.mark.parametrize("target", [lambda e: e, lambda e: e > 0, np.exp])
def test_noise_is_rarely_kept(target):
    runs = [kept(normal(150, 12, seed), target(noise(150, seed + 100))) for seed in range(60)]
    assert sum(map(bool, runs)) <= 4


def test_a_higher_alpha_keeps_fainter_columns():
    X = normal(200, 20)
    y = X[:, :10].sum(axis=1) / 5 + noise(200)
    assert len(kept(X, y, alpha=0.5)) >= len(kept(X, y)) + 3


def test_units_and_threads_change_nothing():
    X = normal(600, 8)
    y = X[:, 1] - X[:, 5] ** 2 + noise(600)
    assert kept(X * 1e-9 + 1, y * 1e30) == kept(X, y) == [1, 5]
    assert Selector(n_jobs=2).fit(X, y).explain() == Selector().fit(X, y).explain()


def test_a_few_extreme_targets_do_not_decide():
    X = normal(500, 8)
    y = X[:, 2] + noise(500)
    y[:3] = 1e6
    selector = Selector().fit(X, y)
    assert selector.selected_features_ == ["x2"]
    assert any(note.startswith("Ranks:") for note in selector.explain().notes)


def test_being_missing_may_be_all_that_matters():
    X = normal(500, 4)
    gone = noise(500, 1) > 0.5
    X[gone, 3] = np.nan
    assert kept(X, gone + noise(500) / 2) == [3]


def test_clauses_propose_interactions_of_real_columns():
    X = normal(3000, 12)
    y = X[:, 0] + 3 * np.sign(X[:, 4] * X[:, 9]) + noise(3000) > 0
    assert kept(X, y, method="tsetlin") == [0, 4, 9]


@pytest.fixture
def visits():
    """Of 120 patients. Only the first column, which changes between visits, matters."""
    patient = np.repeat(np.arange(120), 12)
    X = normal(120, 15)[patient]
    X[:, 0] = noise(len(X))
    return X, X[:, 0] + 6 * noise(120, 1)[patient] > 0, patient


def test_groups_keep_a_subjects_traits_out(visits):
    X, y, patient = visits
    assert len(Selector(independent=True).fit(X, y).selected_features_) > 4
    assert kept(X, y) == [0]
    selector = Selector().fit(X, y, [f"patient {number}" for number in patient])
    assert selector.selected_features_ == ["x0"]
    assert selector.explain()["x0"].test == "grouped score"


def test_a_pipeline_passes_groups_on(visits):
    X, y, patient = visits
    pipeline = make_pipeline(Selector(), LogisticRegression())
    assert pipeline.fit(X, y, markovboundaryselector__groups=patient)[0].selected_features_ == [
        "x0"
    ]


def test_groups_follow_the_rows_that_have_a_target(visits):
    X, y, patient = visits
    with pytest.warns(UserWarning, match="Dropped 30"):
        assert kept(X, pd.Series(y, dtype=float).mask(np.arange(len(y)) < 30), patient) == [0]


@pytest.mark.parametrize("spoil", [lambda g: g[1:], lambda g: np.where(g == 3, np.nan, g)])
def test_bad_groups_are_refused(visits, spoil):
    X, y, patient = visits
    with pytest.raises(ValueError, match="group"):
        kept(X, y, spoil(patient))


def test_a_subjects_classes_are_not_separate_evidence():
    """Some subjects are always of the last class, which moves every equation of the chain."""
    patient = np.repeat(np.arange(120), 12)
    found = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        y = rng.choice(list("abcdef"), len(patient))
        y[rng.random(120)[patient] < 0.12] = "g"
        found += bool(kept(rng.normal(size=(120, 10))[patient], y, patient))
    assert found <= 2


def test_what_sets_the_size_of_a_rare_claim_is_found():
    X = normal(6000, 10)
    claims = noise(6000) + X[:, 0] > 2.3
    assert kept(X, claims * np.exp(X[:, 1] / 2 + noise(6000, 101))) == [0, 1]


def test_a_column_of_many_labels_makes_what_describes_them_needless():
    rng = np.random.default_rng(0)
    shop, sales = rng.integers(200, size=4000), rng.normal(size=200)
    X = pd.DataFrame({"shop": [f"s{i}" for i in shop], "size": (sales + noise(200))[shop]})
    assert kept(X, sales[shop] + noise(4000) / 2) == [0]


def test_labels_past_the_limit_are_warned_of():
    rng = np.random.default_rng(0)
    shop = rng.integers(700, size=7000)
    X = pd.DataFrame({"shop": [f"s{i}" for i in shop]})
    with pytest.warns(UserWarning, match="Too many labels: only the commonest of shop"):
        assert kept(X, noise(700)[shop] + noise(7000, 101)) == [0]


def test_a_wide_table_of_two_labels_is_found_beside_a_real_column():
    rng = np.random.default_rng(0)
    a, b = rng.integers(15, size=(2, 6000))
    X = pd.DataFrame({"a": [f"a{i}" for i in a], "b": [f"b{i}" for i in b], "x": noise(6000)})
    assert kept(X, 2 * ((a + b) % 15 < 7) + X.x + noise(6000, 101)) == [0, 1, 2]
