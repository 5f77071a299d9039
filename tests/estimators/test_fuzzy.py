from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import load_digits
from sklearn.metrics import log_loss, recall_score

from fsee import FuzzyTsetlinClassifier

Fuzzy = partial(FuzzyTsetlinClassifier, random_state=0)


def logistic(rows, seed, shift=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 6))
    chances = expit(1.5 * X[:, 0] - X[:, 1] + shift)
    return X, rng.random(rows) < chances, chances


def test_digits_are_learned_alike_on_any_threads():
    X, y = load_digits(return_X_y=True)
    one, two = (Fuzzy(n_jobs=jobs).fit(X[::2], y[::2]) for jobs in (1, 2))
    assert one.score(X[1::2], y[1::2]) > 0.95
    assert np.array_equal(one.decision_function(X), two.decision_function(X))


def test_a_frame_with_labels_and_gaps_is_learned():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"job": rng.choice(["cook", "nurse", None], 900), "pay": rng.normal(size=900)})
    y = np.where((X.job == "cook") ^ (X.pay > 0.3), "yes", "no")
    model = Fuzzy().fit(X[:600], y[:600])
    assert model.score(X[600:], y[600:]) > 0.95
    assert model.held_out_["beats_baseline"]


def test_probabilities_are_calibrated():
    X, y, chances = logistic(5000, seed=1)
    model = Fuzzy().fit(*logistic(2000, seed=0)[:2])
    assert log_loss(y, model.predict_proba(X)) < log_loss(y, chances) + 0.03


def test_noise_gets_the_base_rate_and_says_so():
    X, y, _ = logistic(600, seed=0)
    model = Fuzzy().fit(X[:, 2:], y)
    assert not model.held_out_["beats_baseline"]
    assert model.predict_proba(X[:, 2:])[:, 1] == pytest.approx(np.full(600, y.mean()), abs=0.15)


def test_class_weights_move_the_decision():
    (X, y, _), (later, truth, _) = logistic(2000, 0, shift=-3), logistic(2000, 1, shift=-3)
    plain, balanced = (Fuzzy(class_weight=own).fit(X, y) for own in (None, "balanced"))
    assert recall_score(truth, plain.predict(later)) < 0.5
    assert recall_score(truth, balanced.predict(later)) > 0.65


@pytest.mark.parametrize("setting", [{"n_clauses": 600}, {"n_clauses": 10**6}, {"n_epochs": 0}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        Fuzzy(**setting).fit(*logistic(50, 0)[:2])


@pytest.mark.parametrize("width", [1, 2])
def test_a_signal_in_a_few_of_many_bits_is_learned(width):
    X = np.random.default_rng(0).integers(2, size=(2000, 300))
    y = X[:, :width].sum(axis=1) % 2
    model = FuzzyTsetlinClassifier(random_state=0).fit(X[:1000], y[:1000])
    assert model.score(X[1000:], y[1000:]) == 1
