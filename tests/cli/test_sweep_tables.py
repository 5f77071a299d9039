"""What `fsee sweep` finds in tables of real numbers, counts and labels."""

import numpy as np
import pandas as pd
import pytest

ROWS = 2000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def X(rng):
    return pd.DataFrame(rng.normal(size=(ROWS, 8))).add_prefix("x")


@pytest.fixture
def found(tmp_path, monkeypatch, result_of):
    monkeypatch.chdir(tmp_path)

    def significant(X, y, options=""):
        X.assign(y=y).to_csv("t.csv", index=False)
        sets = result_of(f"sweep t.csv --target y {options}")["sets"]
        return sorted(each["features"] for each in sets if each["corrected_p"] <= 0.05)

    return significant


def test_curves_of_correlated_columns_only_add_up(rng, X, found):
    X["x1"] = X.x0 + 0.5 * X.x1
    y = 3 * X.x0**2 + 3 * np.sin(2 * X.x1) + 0.3 * X.x4 * X.x5 + rng.normal(size=ROWS)
    assert found(X, y) == [["x4", "x5"]]


def test_errors_of_unequal_size_are_no_interaction(rng, X, found):
    X = (X > 1.3).astype(int)
    for _ in range(5):
        assert found(X, rng.normal(size=ROWS) * (1 + 9 * X.x0 * X.x1)) == []


def test_correlated_columns_can_each_interact_but_a_proxy_does_not(rng, X, found):
    X["x1"], X["x2"] = X.x0 + X.x1, X.x0 + 0.3 * X.x2
    assert found(X, X.x7 * (X.x0 + X.x1) + rng.normal(size=ROWS)) == [["x0", "x7"], ["x1", "x7"]]


def test_a_covariate_sharpens_the_test_and_is_not_searched(rng, X, found):
    y = 20 * X.x0 + X.x0 * X.x1 + 0.3 * X.x4 * X.x5 + rng.normal(size=ROWS)
    assert found(X, y, "--covariate x0") == [["x4", "x5"]]


def test_whole_numbers_are_tried_as_amounts_and_as_labels(rng, found):
    X = pd.DataFrame(rng.integers(12, size=(ROWS, 60))).add_prefix("x")
    y = (X.x0 + X.x1) % 2 + 0.015 * (X.x2 - 5.5) * (X.x3 - 5.5) + rng.normal(size=ROWS)
    assert found(X, y) == [["x0", "x1"], ["x2", "x3"]]


def test_columns_with_too_many_labels_to_fit_are_tested_by_their_table(rng, found):
    codes = rng.integers(30, size=(ROWS, 5))
    X = pd.DataFrame(codes).add_prefix("x").map("label {}".format)
    y = (
        rng.normal(size=(30, 30))[codes[:, 1], codes[:, 2]]
        + codes[:, 3] % 2
        + rng.normal(size=ROWS)
    )
    assert found(X, y) == [["x1", "x2"]]


def test_a_target_of_several_classes(rng, X, found):
    scores = np.c_[X.x0 + X.x1, X.x2 * X.x3, np.zeros(ROWS)] + rng.gumbel(size=(ROWS, 3))
    assert found(X, np.array(["a", "b", "c"])[scores.argmax(axis=1)]) == [["x2", "x3"]]


def test_visits_of_one_subject_are_not_new_evidence(rng, X, found):
    subjects = np.arange(ROWS) // 20
    visits = X.iloc[subjects].reset_index(drop=True) + 0.1 * rng.normal(size=X.shape)
    y = rng.normal(size=ROWS)[subjects] + 0.3 * rng.normal(size=ROWS)
    assert found(visits, y) == []
    assert found(visits, y, "--independent")


def test_a_sum_without_noise_has_no_interaction(X, found):
    assert found(X, X.x0 + 2 * X.x1) == []
    assert found(X, X.x0 * X.x1) == [["x0", "x1"]]


def test_a_target_that_is_mostly_zero_fills_no_thin_cell(rng, found):
    X = pd.DataFrame(rng.binomial(2, rng.uniform(0.05, 0.3, 100), (ROWS, 100))).add_prefix("x")
    studies = [found(X, (rng.random(ROWS) < 0.05) * rng.exponential(size=ROWS)) for _ in range(10)]
    assert sum(map(bool, studies)) <= 1


@pytest.mark.parametrize(("order", "noise"), [(7, 0.1), (8, 0)])
def test_a_parity_of_many_bits_is_found_once(order, noise, rng, found):
    X = pd.DataFrame(rng.integers(2, size=(4000, 10))).add_prefix("x")
    y = (X.iloc[:, :order].sum(axis=1) + (rng.random(len(X)) < noise)) % 2
    assert found(X, y, f"--order {order}") == [list(X.columns[:order])]


def test_noise_in_many_classes_raises_no_alarm(rng, found, result_of):
    X = pd.DataFrame(rng.integers(3, size=(ROWS, 40))).add_prefix("x")
    assert found(X, rng.choice(list("abcdefgh"), ROWS)) == []
    result = result_of("sweep t.csv --target y --top 300")
    assert (result["warnings"], len(result["sets"])) == ([], 300)


def test_a_single_effect_may_differ_among_the_given_values(rng, X, found, result_of):
    X["site"] = rng.integers(2, size=ROWS)
    found(X, (2 * X.site - 1) * X.x0 + rng.normal(size=ROWS))
    assert result_of("sweep t.csv --target y --given site")["strong_features"] == ["x0"]


def test_the_effect_of_skewed_columns_is_not_cut_back(rng, X, found, result_of):
    X = np.exp(X)
    found(X, X.x0 * X.x1 + 0.1 * rng.normal(size=ROWS))
    assert result_of("sweep t.csv --target y")["sets"][0]["effect"] == pytest.approx(1, abs=0.01)


def test_a_pair_of_strong_columns_is_found_where_the_target_is_rare(rng, found):
    X = pd.DataFrame(rng.integers(2, size=(2 * ROWS, 80))).add_prefix("x")
    assert found(X, rng.random(len(X)) < np.where(X.x0 & X.x1, 0.5, 0.008)) == [["x0", "x1"]]
