"""Picked rules, calibration, weights and regression."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.metrics import log_loss, recall_score, roc_auc_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from fsee import FuzzyTsetlinClassifier, TsetlinClassifier, TsetlinRegressor

SMALL = {"n_clauses": 20, "n_epochs": 10, "random_state": 0}


def table(rows, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 5)), columns=list("abcde"))


def chances(X):
    return expit(3 * ((X.a > 0.5) & (X.b > 0)) - 2 * (X.c > 0)).to_numpy()


def drawn(chance, seed=1):
    return np.random.default_rng(seed).random(len(chance)) < chance


def unlike_repeats(_):
    names = (f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse"))
    return dict.fromkeys(names, "repeated rows are drawn, and held out, one by one")


@pytest.mark.filterwarnings("ignore:.*copies the target")
@parametrize_with_checks(
    [
        TsetlinClassifier(**SMALL),
        TsetlinClassifier(max_rules=10, **SMALL),
        TsetlinRegressor(**SMALL),
        FuzzyTsetlinClassifier(n_epochs=5),
    ],
    expected_failed_checks=unlike_repeats,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("most", [None, 2, "auto"])
def test_probabilities_and_the_held_out_score_hold_on_new_rows(most):
    X, new = table(4000), table(20_000, seed=2)
    model = TsetlinClassifier(max_rules=most, random_state=0).fit(X, drawn(chances(X)))
    found = model.predict_proba(new)[:, 1]
    assert np.abs(found - chances(new)).mean() < (0.04 if most else 0.07)
    score = roc_auc_score(drawn(chances(new)), found)
    assert model.held_out_["score"] == pytest.approx(score, abs=0.03)
    if most:
        assert {rule.features for rule in model.rules_} == {("a", "b"), ("c",)}


@pytest.mark.parametrize("classes", [2, 3])
def test_a_picked_rule_votes_as_its_rows_lean_and_explains_a_prediction(classes):
    X = table(1500)
    y = pd.qcut(X.a + X.b * X.c + X.e, classes, labels=False).to_numpy()
    model = TsetlinClassifier(max_rules=12, lines=False, random_state=0).fit(X.drop(columns="e"), y)
    assert 5 < len(model.rules_) <= 12
    sums = np.tile(model.base_points_, (len(X), 1))
    for rule in model.rules_:
        holds = X.eval(str(rule)).to_numpy()
        assert (np.mean(y[holds] == rule.label) > np.mean(y == rule.label)) == (rule.weight > 0)
        sums[holds, rule.label] += rule.weight
    X = X.drop(columns="e")
    assert np.array_equal(sums, model.class_sums(X))
    assert list(model.explain_prediction(X.iloc[0]).class_sums.values()) == sums[0].tolist()
    assert not hasattr(model, "partial_fit")


def test_a_cut_can_take_the_top_few_percent():
    X = table(3000)
    (rule,) = TsetlinClassifier(max_rules="auto", random_state=0).fit(X, X.a > 1.75).rules_
    assert rule.features == ("a",)
    assert rule.precision > 0.95


@pytest.mark.parametrize(("bits", "noise"), [(2, 0.4), (5, 0.1)])
def test_the_defaults_learn_a_noisy_parity(bits, noise):
    X = np.random.default_rng(0).integers(2, size=(5000, 12))
    y = X[:, :bits].sum(axis=1) % 2
    model = TsetlinClassifier(random_state=0).fit(X, y ^ drawn(np.full(5000, noise)))
    assert model.score(X, y) > 0.95


@pytest.mark.parametrize("kind", [TsetlinClassifier, TsetlinRegressor])
def test_noise_gets_no_rules(kind):
    y = np.random.default_rng(1).integers(2, size=300)
    model = kind(max_rules="auto", random_state=0).fit(table(300), y)
    assert (model.rules_, model.held_out_["beats_baseline"]) == ([], False)
    assert len(set(model.predict(table(300)))) == 1


@pytest.mark.parametrize("most", [None, 5])
def test_weights_decide_which_rows_count(most):
    X = table(2000)
    first = np.arange(2000) < 1000
    y = np.where(first, X.a > 0, X.b > 0)
    model = TsetlinClassifier(max_rules=most, random_state=0)
    assert model.fit(X, y, first * 1.0).score(X, X.a > 0) > 0.97
    assert model.fit(X, y, np.where(first, 1, 50)).score(X, X.b > 0) > 0.97
    y = drawn(expit(1.5 * X.a - 4))
    assert recall_score(y, model.fit(X, y).predict(X)) < 0.4
    balanced = model.set_params(class_weight="balanced").fit(X, y).predict(X)
    assert recall_score(y, balanced, average=None).min() > 0.6


@pytest.mark.parametrize(
    ("weights", "message"),
    [([1, 2], "shape"), ([0] * 50, "not zero"), ([-1] * 50, "not negative"), ("a", "numbers")],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(ValueError, match=f"sample_weight .*{message}"):
        TsetlinClassifier().fit(table(50), [0, 1] * 25, weights)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_a_regression_finds_planted_steps_at_any_scale(scale):
    X = table(2000)
    y = scale * (100 + 8 * ((X.a > 0) & (X.b > 0)) - 4 * (X.c > 1) + X.e / 2)
    X = X.drop(columns="e")
    model = TsetlinRegressor(max_rules="auto", random_state=0).fit(X, y)
    steps = {rule.features: abs(rule.weight) * model.point_value_ / scale for rule in model.rules_}
    assert steps == pytest.approx({("a", "b"): 8, ("c",): 4}, rel=0.05)
    points = sum(rule.weight * X.eval(str(rule)) for rule in model.rules_)
    np.testing.assert_allclose(model.predict(X), model.intercept_ + model.point_value_ * points)
    assert model.explain_prediction(X.iloc[0]).label == model.predict(X)[0]
    assert model.held_out_["score"] > 0.9


@pytest.mark.parametrize("y", [[5.0], [2**-20] * 8, [0.1] * 300, [0.0] * 30])
def test_a_constant_target_is_predicted(y):
    model = TsetlinRegressor().fit(table(len(y)), y)
    assert model.predict(table(3)).tolist() == [y[0]] * 3
    assert not (model.held_out_ or {}).get("beats_baseline")


def test_rounding_to_points_keeps_the_held_out_error():
    X = table(3000) > 0
    y = X @ [2050, 149, 45, 35, 0] + table(3000, seed=1).a / 2
    model = TsetlinRegressor(random_state=0).fit(X, y)
    assert len(model.rules_) == 4
    assert np.std(model.predict(X) - y) == pytest.approx(model.held_out_["rmse"], rel=0.1)


@pytest.mark.parametrize("y", [[0, 1, 1, 0], [0, 0, 0, 1]])
@pytest.mark.parametrize("seed", range(3))
def test_a_truth_table_is_learned(y, seed):
    X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert TsetlinClassifier(random_state=seed).fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize("rare", [1, 2])
def test_a_tiny_class_under_balance_leaves_the_others_their_terms(rare):
    X = table(2000)
    y = np.where(X.index < rare, 2, X.a + X.b > 0)
    model = TsetlinClassifier(max_rules=15, class_weight="balanced", random_state=0).fit(X, y)
    assert model.held_out_["beats_baseline"]
    assert {line.feature for line in model.lines_} >= {"a", "b"}
    assert np.mean(model.predict_proba(X)[:, :2].argmax(axis=1) == y) > 0.85


def test_more_learning_drops_the_score_of_the_earlier_model():
    X = table(100)
    model = TsetlinClassifier(**SMALL).fit(X, X.a > 0)
    assert model.held_out_["score"] > 0.9
    assert model.partial_fit(X, X.a < 0).held_out_ is None


@pytest.mark.parametrize("most", [None, 3, "auto"])
def test_two_rows_are_fitted_but_not_scored(most):
    model = TsetlinClassifier(max_rules=most).fit([[0], [1]], ["a", "b"])
    assert model.held_out_ is None
    assert model.predict_proba([[0]]).sum() == pytest.approx(1)


def test_of_a_wide_sparse_table_only_the_telling_bits_are_read():
    X = sparse.random_array((400, 3000), density=0.02, random_state=0).tolil()
    X[:200, 1234] = 1
    model = TsetlinClassifier(max_rules=1, lines=False, **SMALL).fit(
        X.tocsr(), np.arange(400) < 200
    )
    assert model.rules_[0].features == ("x1234",)
    assert len(model._fitted.layout) == 1024


@pytest.mark.parametrize("kind", [TsetlinClassifier, TsetlinRegressor])
def test_threads_and_simd_paths_give_one_model(kind, use_simd_level):
    X = table(500)
    y = drawn(chances(X)).astype(int)
    first = kind(max_rules=6, **SMALL).fit(X, y)
    use_simd_level("portable")
    second = kind(max_rules=6, n_jobs=2, **SMALL).fit(X, y)
    assert (first.rules_, first.held_out_) == (second.rules_, second.held_out_)


@pytest.mark.parametrize("seed", range(6))
def test_a_short_list_for_three_classes_does_as_its_held_out_score_says(seed):
    X = table(1000, seed)
    leads = np.column_stack([3 * (X.a > 0.5), 2 * (X.b > 0) * (X.c > 0), X.d > 0])
    y = (leads + np.random.default_rng(seed + 9).gumbel(size=leads.shape)).argmax(axis=1)
    model = TsetlinClassifier(max_rules=3, **SMALL).fit(X, y)
    loss = log_loss(y, model.predict_proba(X))
    assert loss == pytest.approx(model.held_out_["log_loss"], abs=0.05)


def test_cuts_follow_a_skewed_target_into_its_tail():
    X = np.exp(table(3000)[["a"]])
    assert TsetlinRegressor(random_state=0).fit(X, X.a).score(X, X.a) > 0.93
