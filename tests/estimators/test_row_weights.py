import numpy as np
import pandas as pd
import pytest

import fsee
from fsee import MarkovBoundarySelector as Selector


@pytest.fixture(scope="module")
def cells():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.integers(2, size=(10_000, 3)), columns=["a", "b", "c"])
    people["y"] = rng.random(10_000) < 0.3 + 0.4 * people.a + 0.06 * people.b
    return people.value_counts().reset_index()


def test_the_counts_of_a_contingency_table_are_so_many_rows(cells):
    X, y, counts = cells[["a", "b", "c"]], cells.y, cells["count"]
    assert Selector().fit(X, y, sample_weight=counts).selected_features_ == ["a", "b"]
    rules = fsee.TsetlinClassifier(max_rules="auto", random_state=0).fit(X, y, counts)
    assert rules.predict_proba(X)[:, 1] == pytest.approx(0.3 + 0.4 * X.a + 0.06 * X.b, abs=0.04)


@pytest.mark.parametrize("has_labels", [False, True])
def test_a_surveys_large_weights_are_no_more_evidence(has_labels):
    found = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        X = rng.integers(2, size=(500, 6)) if has_labels else rng.normal(size=(500, 6))
        weights = rng.integers(200, 3000, 500)
        found += bool(
            Selector().fit(X, rng.integers(2, size=500), sample_weight=weights).selected_features_
        )
    assert found <= 1


def test_weights_choose_whose_causes_count():
    rng = np.random.default_rng(1)
    X, is_first = rng.normal(size=(2000, 4)), rng.random(2000) < 0.5
    y = np.where(is_first, X[:, 0], X[:, 1]) + rng.normal(size=2000)
    weights = np.where(is_first, 1, 0.001)
    assert Selector().fit(X, y, sample_weight=weights).selected_features_ == ["x0"]


def test_rows_of_weight_zero_are_as_if_absent():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(300, 3)), rng.normal(50, 9, (900, 3))])
    y, weights = X[:, 0] * X[:, 1] > 0, np.arange(1200) < 300
    padded = fsee.TsetlinClassifier(random_state=0).fit(X, y, weights)
    alone = fsee.TsetlinClassifier(random_state=0).fit(X[:300], y[:300])
    assert np.array_equal(padded.predict_proba(X), alone.predict_proba(X))


def test_a_heavy_class_does_not_crowd_out_the_other():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 5))
    y = X[:, 0] + rng.normal(size=600) > 0
    assert Selector().fit(X, y, sample_weight=np.where(y, 300, 1)).selected_features_ == ["x0"]
