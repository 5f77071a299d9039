import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from fsee import TsetlinClassifier
from reference.stress import byte_table, interrupted, together


def small(**settings):
    return TsetlinClassifier(**{"n_clauses": 20, "n_epochs": 10, "random_state": 0, **settings})


@pytest.fixture(scope="module")
def people():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "age": rng.integers(2, 8, 600) * 10,
            "job": rng.choice(["retired", "nurse", "cook"], 600),
            "income": np.where(rng.random(600) < 0.1, np.nan, rng.normal(50, 10, 600)),
        }
    )
    return X, np.where((X.age > 40) & (X.job == "retired"), "yes", "no")


@pytest.fixture(scope="module")
def model(people):
    return small().fit(*people)


def test_importing_fsee_leaves_scikit_learn_unloaded():
    code = "import sys, fsee; assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_large_table_is_predicted_alike_on_two_threads(people):
    X, y = people
    fitted, many = small().fit(X, y), pd.concat([X] * 250)
    expected = np.tile(fitted.predict(X), 250)
    assert np.array_equal(fitted.set_params(n_jobs=2).predict(many), expected)


def test_the_planted_rule_is_read_back(people):
    X, y = people[0][["age", "job"]], people[1]
    fitted = small(max_rules="auto").fit(X, y)
    assert fitted.score(X, y) == 1
    (rule,) = fitted.rules_
    assert (str(rule), rule.label) == ("age > 40 and job = retired", "yes")
    assert (rule.features, rule.precision, rule.coverage) == (
        ("age", "job"),
        1,
        np.mean(y == "yes"),
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_default_fit_prunes_the_irrelevant_column(people, seed):
    def weight_on_income(rules):
        weights = np.abs([rule.weight for rule in rules])
        return np.average(["income" in rule.features for rule in rules], weights=weights)

    pruned, unpruned = (
        TsetlinClassifier(prune=prune, random_state=seed).fit(*people) for prune in (True, False)
    )
    assert pruned.score(*people) == 1
    assert "age > 40 and job = retired" in map(str, pruned.rules_[:6])
    assert not any("income" in rule.features for rule in pruned.rules_[:6])
    assert weight_on_income(pruned.rules_) < 0.1 < 0.5 < weight_on_income(unpruned.rules_)


def test_each_rule_says_what_its_figures_count():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.normal(size=300), "b": rng.integers(-3, 3, 300)})
    y = (X.a + X.b + rng.normal(size=300) > 0).to_numpy()
    rules = small().fit(X, y).rules_
    assert len({(rule.label, str(rule)) for rule in rules}) == len(rules) > 10
    for rule in rules:
        covered = X.eval(str(rule).replace(" = ", " == ")).to_numpy()
        right = (y == rule.label) == (rule.weight > 0)
        assert rule.coverage == pytest.approx(covered.mean())
        assert rule.precision == pytest.approx(right[covered].sum() / max(covered.sum(), 1))


@pytest.mark.parametrize(("dtype", "kind"), [("boolean", "b"), ("Int64", "i")])
def test_nullable_targets_keep_their_type(people, dtype, kind):
    y = pd.Series(people[1] == "yes").astype(dtype)
    assert small(n_epochs=1).fit(people[0], y).classes_.dtype.kind == kind


def test_an_explanation_adds_up_to_the_class_sums(people, model):
    X = people[0][:20]
    for index, (sums, label) in enumerate(zip(model.class_sums(X), model.predict(X), strict=True)):
        decision = model.explain_prediction(X.iloc[index])
        assert decision.label == label
        for own, total in zip(model.classes_, sums, strict=True):
            assert sum(rule.weight for rule in decision.rules if rule.label == own) == total
    for row in (X[-1:], X.iloc[-1].tolist(), dict(X.iloc[-1, ::-1]), pl.from_pandas(X[-1:])):
        assert model.explain_prediction(row) == decision
    assert str(decision).startswith(f"Predicted {label}")


def test_threads_and_pickling_do_not_change_what_more_epochs_learn(people):
    whole, stepped = small(n_epochs=3, n_jobs=2).fit(*people), small(n_epochs=3).fit(*people)
    for _ in range(3):
        whole.partial_fit(*people)
        stepped = pickle.loads(pickle.dumps(stepped.partial_fit(*people)))
    assert stepped.rules_ == whole.rules_


def test_every_form_of_boolean_input_gives_one_model():
    X = np.random.default_rng(0).integers(2, size=(200, 5))
    forms = (X, X.astype(bool), np.asfortranarray(X, float), sparse.csr_array(X), X.tolist())
    sums = [small().fit(form, X[:, 0] ^ X[:, 1]).class_sums(form) for form in forms]
    assert all(np.array_equal(found, sums[0]) for found in sums)


def test_unseen_values_do_not_fail_a_prediction(people, model):
    X = people[0][:10]
    assert set(model.predict(X.assign(job="pilot"))) <= {"yes", "no"}
    with pytest.warns(UserWarning, match="'age' has missing"):
        model.predict(X.assign(age=np.nan))


def test_identifiers_and_rows_without_a_target_are_named(people):
    X, y = people
    with pytest.warns(UserWarning, match="'id' looks like an identifier"):
        fitted = small().fit(X.assign(id=X.index.astype(str)), y)
    assert not any("id" in rule.features for rule in fitted.rules_)
    with pytest.warns(UserWarning, match="Dropped 2 of 600"):
        assert small().fit(X, [None, None, *y[2:]]).classes_.tolist() == ["no", "yes"]


@pytest.mark.parametrize(
    "setting",
    [
        {"n_clauses": 7},
        {"threshold": 0},
        {"specificity": 0.5},
        {"max_literals": 0},
        {"prune": "no"},
        {"prune_margin": 1},
        {"prune_states": 40_000},
        {"n_epochs": "many"},
        {"n_bins": 1},
        {"max_rules": 0},
        {"max_rules": "few"},
        {"class_weight": "equal"},
        {"class_weight": {"maybe": 2}},
        {"class_weight": {"yes": -1}},
    ],
)
def test_impossible_settings_are_named(people, setting):
    with pytest.raises((TypeError, ValueError), match=next(iter(setting))):
        small(**setting).fit(*people)


def test_bad_data_is_refused_and_loses_nothing(people, model):
    X, y = people
    before = model.class_sums(X)
    for call, message in [
        (lambda: model.fit(X, ["no"] * len(X)), "only one class, 'no'"),
        (lambda: model.fit(X, y[1:]), "600 rows"),
        (lambda: model.partial_fit(X, ["maybe"] * len(X)), "'maybe'"),
        (lambda: model.predict(X.drop(columns="job")), "lacks the column 'job'"),
        (lambda: model.explain_prediction(X), "one row"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    assert np.array_equal(model.class_sums(X), before)


@pytest.mark.parametrize("value", [0, 5.5, "same"])
def test_constant_columns_give_the_commonest_class(value):
    X, y = np.full((20, 2), value), ["a"] * 9 + ["b"] * 11
    model = pickle.loads(pickle.dumps(TsetlinClassifier().fit(X, y)))
    assert model.predict(X[:1]).tolist() == [model.explain_prediction(X[0]).label] == ["b"]
    assert model.predict_proba(X[:1]).tolist() == [[0.45, 0.55]]
    assert model.rules_ == []
    assert model.partial_fit(X[:3], ["a"] * 3).predict(X[:1]).tolist() == ["a"]


def test_row_numbers_are_in_no_rule():
    y = np.arange(100) >= 50
    with pytest.warns(UserWarning, match="'x0' looks like an identifier"):
        model = TsetlinClassifier(random_state=0).fit(np.c_[np.arange(100), y], y)
    assert {name for rule in model.rules_ for name in rule.features} == {"x1"}


def test_after_ctrl_c_a_classifier_keeps_what_it_learned():
    X = byte_table(300, 5)
    model = TsetlinClassifier(10, n_epochs=1, random_state=0).fit(X, X[:, 1])
    with interrupted():
        model.set_params(n_epochs=10**9).fit(X, X[:, 2])
    loaded = pickle.loads(pickle.dumps(model))
    assert loaded.rules_ == model.rules_
    assert loaded.predict(X).tolist() == model.predict(X).tolist()


def test_a_classifier_learns_predicts_and_saves_at_once():
    X = byte_table(1000, 20)
    y = X[:, 0] ^ X[:, 1]
    model, alone = (TsetlinClassifier(40, random_state=0).partial_fit(X, y) for _ in range(2))

    def learn(learner=model):
        for _ in range(10):
            learner.partial_fit(X, y)

    def use():
        for _ in range(10):
            assert model.predict(X).shape == y.shape
            assert pickle.loads(pickle.dumps(model)).rules_

    together(learn, learn, use)
    learn(alone)
    learn(alone)
    assert model.rules_ == alone.rules_
