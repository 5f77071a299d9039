"""The whole machine's weights, refitted for every class at the end of a fit."""

import io

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split

import fsee
from fsee._tables.rule_fit import RuleFit

X, X_TEST, Y, Y_TEST = train_test_split(*load_digits(return_X_y=True), random_state=0)


def fitted(**settings):
    quick = {"n_clauses": 20, "n_epochs": 10, "independent": True, "random_state": 0}
    return fsee.TsetlinClassifier(**quick | settings).fit(X, Y)


def most_classes_of_a_clause(model):
    labels = {}
    for rule in model.rules_:
        labels.setdefault(rule.conditions, set()).add(rule.label)
    return max(map(len, labels.values()))


@pytest.fixture(scope="module")
def model():
    return fitted()


@pytest.fixture
def unrefitted(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(RuleFit, "_refits", False)
        return fitted()


def test_the_refit_beats_the_machines_own_weights(model, unrefitted):
    assert model.score(X_TEST, Y_TEST) > unrefitted.score(X_TEST, Y_TEST) + 0.02
    assert most_classes_of_a_clause(model) > 5
    assert {rule.conditions for rule in model.rules_} <= {r.conditions for r in unrefitted.rules_}


def test_the_stated_score_is_that_of_the_refit(model):
    stated = model.held_out_["log_loss"]
    assert log_loss(Y_TEST, model.predict_proba(X_TEST)) == pytest.approx(stated, abs=0.06)


def test_the_papers_pruning_keeps_its_own_weights():
    assert fitted(prune="sampled")._fitted.refit is None


def test_weights_that_held_out_rows_do_not_bear_out_are_not_taken():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 20))
    y = x[:, 0] + x[:, 1] * x[:, 2] + rng.logistic(size=len(x)) > 0
    assert fsee.TsetlinClassifier(random_state=0).fit(x, y)._fitted.refit is None


def test_more_training_returns_to_the_calibrated_machine_even_after_saving(model, unrefitted):
    fsee.save(model, file := io.BytesIO())
    loaded = fsee.load(io.BytesIO(file.getvalue()))
    np.testing.assert_array_equal(loaded.predict_proba(X_TEST), model.predict_proba(X_TEST))
    with pytest.warns(UserWarning, match="gives up the weights that fit refitted"):
        ours = loaded.partial_fit(X, Y).predict_proba(X_TEST)
    np.testing.assert_array_equal(ours, unrefitted.partial_fit(X, Y).predict_proba(X_TEST))


def test_the_threads_change_nothing(model):
    np.testing.assert_array_equal(fitted(n_jobs=2).class_sums(X_TEST), model.class_sums(X_TEST))
