"""What picked models have besides plain rules: lines, sets of labels, a log scale and blanks."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score, roc_auc_score

import fsee
from fsee import TsetlinClassifier, TsetlinRegressor

AUTO = {"max_rules": "auto", "independent": True, "random_state": 0}


def normal(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x"), rng


def test_a_slope_and_a_hinge_are_lines_and_a_step_is_a_rule():
    X, rng = normal(3000, 5)
    mean = 4 * X.x0 + 6 * X.x1.clip(lower=0) + 5 * (X.x2 > 1)
    model = TsetlinRegressor(**AUTO).fit(X, mean + rng.normal(size=len(X)))
    slopes = {line.feature: line.points * model.point_value_ for line in model.lines_}
    assert slopes == pytest.approx({"x0": 4, "x1": 6}, abs=0.15)
    assert {rule.features for rule in model.rules_} == {("x2",)}
    assert np.abs(model.predict(X) - mean).median() < 0.15
    far = X[:2].assign(x0=[50, 1e300], x1=0, x2=0)
    assert np.ptp(model.predict(far)) == 0


def test_the_documented_sum_gives_the_prediction_also_after_saving():
    X, rng = normal(2000, 3)
    y = X.x0 - X.x1 + 2 * (X.x2 > 0) + rng.logistic(size=len(X)) > 1
    fsee.save(TsetlinClassifier(**AUTO).fit(X, y), file := io.BytesIO())
    model = fsee.load(io.BytesIO(file.getvalue()))
    sums = np.tile(model.base_points_.astype(float), (len(X), 1))
    for rule in model.rules_:
        sums[:, int(rule.label)] += rule.weight * X.eval(str(rule))
    for line in model.lines_:
        units = X[line.feature].clip(line.low, line.high) - line.low
        sums[:, int(line.label)] += line.points * units
    assert len(model.lines_) >= 2
    np.testing.assert_allclose(model.class_sums(X), sums)
    decision = model.explain_prediction(X.iloc[0])
    total = sum(rule.weight for rule in decision.rules) + sum(p for _, p in decision.lines)
    assert total == pytest.approx(sums[0].sum())


def test_a_contrast_of_near_twins_is_found():
    X, rng = normal(300, 30)
    X = 0.02 * X + 3 * rng.normal(size=(300, 1)) * np.linspace(1, 1.01, 30)
    y = 50 * (X.x3 - X.x4) + X.x3 + 0.1 * rng.normal(size=300)
    model = TsetlinRegressor(**AUTO).fit(X[:200], y[:200])
    assert r2_score(y[200:], model.predict(X[200:])) > 0.95


def test_lines_count_towards_the_limit_and_can_be_turned_off():
    X, rng = normal(1000, 6)
    y = X.sum(axis=1) + rng.normal(size=1000)
    few = TsetlinRegressor(**AUTO | {"max_rules": 3}).fit(X, y)
    assert len(few.lines_) + len(few.rules_) == 3
    assert not TsetlinRegressor(lines=False, **AUTO).fit(X, y).lines_
    assert not TsetlinClassifier(random_state=0).fit(X, y > 0).lines_


def test_many_labels_make_a_few_sets_and_an_unseen_one_is_average():
    rng = np.random.default_rng(0)
    shop, noise = rng.integers(300, size=(2, 12_000))
    X = pd.DataFrame({"shop": [f"s{i}" for i in shop], "noise": [f"n{i}" for i in noise]})
    X.loc[::50, "shop"] = None
    y = 2 * (shop % 3 - 1) + rng.logistic(size=len(X)) > 0
    model = TsetlinClassifier(**AUTO).fit(X[:9000], y[:9000])
    score = roc_auc_score(y[9000:], model.predict_proba(X[9000:])[:, 1])
    assert score > 0.8
    assert model.held_out_["score"] == pytest.approx(score, abs=0.03)
    assert len(model.rules_) <= 5
    assert {name for rule in model.rules_ for name in rule.features} == {"shop"}
    for rule in model.rules_:
        (test,) = rule.tests
        holds = X.shop[:9000].isin(test["value"]) == (test["operator"] == "in")
        assert holds.where(X.shop[:9000].notna(), test["missing"]).mean() == rule.coverage
    new = pd.DataFrame({"shop": ["unseen"], "noise": ["n1"]})
    assert model.predict_proba(new)[0, 1] == pytest.approx(0.5, abs=0.2)


def test_auto_is_short_where_every_column_matters_a_little():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(6000, 120))
    model = TsetlinClassifier(**AUTO).fit(X, X.sum(axis=1) > 60)
    assert 20 < sum(len(rule.conditions) for rule in model.rules_) <= 50


def test_counts_multiply_and_are_never_negative():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(4000, 5))
    mean = 0.2 * 3.0 ** X[:, :3].sum(axis=1)
    model = TsetlinRegressor(**AUTO).fit(X, rng.poisson(mean))
    assert model.loss_ == "poisson"
    np.testing.assert_allclose(model.predict(X), mean, rtol=0.15)


def test_zeros_that_are_a_sum_of_steps_stay_on_their_own_scale():
    X = np.random.default_rng(0).integers(2, size=(1000, 4))
    y = 5 * X[:, 0] * X[:, 1] + 3 * X[:, 2]
    model = TsetlinRegressor(**AUTO).fit(X, y)
    assert model.loss_ == "squared"
    np.testing.assert_allclose(model.predict(X), y, atol=0.05)


def test_claims_show_a_doubled_risk_and_keep_their_total():
    X, rng = normal(20_000, 3)
    X["young"] = rng.integers(2, size=len(X))
    y = (rng.random(len(X)) < 0.04 * 2.0**X.young) * rng.lognormal(7, 1.5, len(X))
    model = TsetlinRegressor(**AUTO).fit(X, y)
    predicted = model.predict(X)
    assert model.loss_ == "tweedie"
    assert predicted.mean() == pytest.approx(y.mean(), rel=0.05)
    assert predicted[X.young == 1].mean() / predicted[X.young == 0].mean() == pytest.approx(
        2, abs=0.5
    )


@pytest.mark.parametrize("seed", range(6))
def test_rare_claims_are_not_wild(seed):
    X, rng = normal(4000, 2, seed)
    y = (rng.random(len(X)) < 0.012) * rng.gamma(1, 5000, len(X))
    assert TsetlinRegressor(**AUTO).fit(X, y).predict(X).mean() == pytest.approx(y.mean(), rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_a_line_runs_through_a_long_tail(seed):
    X, rng = normal(3000, 3, seed)
    X["x0"] = np.exp(1.5 * X.x0)
    y = 3 * X.x0 + rng.normal(size=len(X))
    assert TsetlinRegressor(**AUTO).fit(X, y).score(X, y) > 0.99


def test_a_log_loss_refuses_a_negative_target():
    X, _ = normal(100, 2)
    with pytest.raises(ValueError, match=r"needs 'x0' to be 0 or more"):
        TsetlinRegressor(loss="poisson").fit(X, X.x0)


@pytest.mark.parametrize(("wild", "times"), [(1, 100), (15, 100), (2, -50)])
def test_wild_targets_lose_their_pull_and_are_named(wild, times):
    X, rng = normal(2000, 4)
    mean = 100.0 + 30 * (X.x0 > 0)
    y = mean + rng.normal(0, 5, len(X))
    y[6 : 6 + wild] *= times
    with pytest.warns(UserWarning, match=r"far beyond its other values in \d+ rows? \(7"):
        model = TsetlinRegressor(**AUTO).fit(X, y)
    assert np.abs(model.predict(X) - mean).median() < 1


def test_a_rare_true_effect_is_not_wild():
    X, rng = normal(3000, 3)
    X["fire"] = np.arange(len(X)) % 150 == 0
    model = TsetlinRegressor(**AUTO).fit(X, X.x0 + 500 * X.fire + rng.normal(size=len(X)))
    assert model.predict(X[X.fire]).mean() == pytest.approx(500, rel=0.05)


@pytest.mark.parametrize("max_rules", ["auto", None])
def test_a_blank_unseen_in_training_gets_the_columns_mean_points(max_rules):
    X, rng = normal(2000, 2)
    y = rng.random(len(X)) < np.where(X.x0 < -0.8, 0.9, 0.05 + 0.2 * (X.x1 > 0))
    model = TsetlinClassifier(**AUTO | {"max_rules": max_rules}).fit(X, y)
    with pytest.warns(UserWarning, match="they get its mean points"):
        blank = model.decision_function(X[:1].assign(x0=np.nan, x1=1.0))
    assert blank[0] == pytest.approx(model.decision_function(X.assign(x1=1.0)).mean(), abs=0.01)
