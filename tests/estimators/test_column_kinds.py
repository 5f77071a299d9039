import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import fsee
from fsee import MarkovBoundarySelector as Selector


def frame(rng, rows, width=6):
    return pd.DataFrame(rng.normal(size=(rows, width))).add_prefix("x")


def test_consecutive_numbers_are_a_column_unless_their_name_or_a_sorted_target_marks_them():
    X = frame(rng := np.random.default_rng(0), 80).assign(heat=rng.permutation(80) + 20)
    y = X.heat / 20 + rng.normal(size=80) / 2
    assert Selector().fit(X, y).selected_features_ == ["heat"]
    for table, target in ((X.rename(columns={"heat": "PassengerId"}), y), (X, X.heat > 50)):
        with pytest.warns(UserWarning, match="Left out as ID-like"):
            assert not Selector().fit(table, target).selected_features_


def test_store_numbers_are_read_as_labels_and_ages_are_not():
    X = frame(rng := np.random.default_rng(0), 2000)
    X["store"], X["age"] = 3 * rng.integers(60, size=2000), rng.integers(20, 80, 2000)
    y = rng.normal(size=180)[X.store] / 2 + (X.age >= 65) + rng.normal(size=2000)
    selector = Selector().fit(X, y)
    assert selector.selected_features_ == ["store", "age"]
    assert any("neighbouring values of store have" in note for note in selector.explain().notes)
    assert selector.cross_validate(X, y)["score"] > 0.2


def test_many_equal_causes_are_found_in_few_rows():
    for seed in range(5):
        X = frame(rng := np.random.default_rng(seed), 40, 12)
        y = X.iloc[:, :10].sum(axis=1) + rng.normal(size=40) / 3
        assert Selector().fit(X, y).selected_features_ == list(X.columns[:10])


def test_spellings_of_a_word_are_one_label():
    rng = np.random.default_rng(0)
    soil = rng.choice(["clay", "Clay", "clay ", "sand"], 600, p=[0.3, 0.1, 0.1, 0.5])
    X, is_wet = frame(rng, 600, 1).assign(soil=soil), (soil != "sand") ^ (rng.random(600) < 0.1)
    y = np.where(is_wet, "yes", np.where(X.x0 > 1, "No", "no"))
    assert Selector().fit(X, y).selected_features_ == ["soil"]
    model = fsee.TsetlinClassifier(max_rules="auto", random_state=0).fit(X, y)
    assert model.classes_.tolist() == ["no", "yes"]
    assert model.score(X.assign(soil=X.soil.str.upper()), np.char.upper(y)) > 0.85


@pytest.mark.filterwarnings("ignore:.*They are kept apart")
@pytest.mark.parametrize("pair", [("AA", "Aa"), ("AABBCC", "AaBbCc"), ("ab3X", "aB3x")])
def test_case_tells_codes_apart(pair):
    bits = np.random.default_rng(0).integers(2, size=200)
    y = bits ^ (np.arange(200) % 10 == 0)
    assert Selector().fit(pd.DataFrame({"code": np.take(pair, bits)}), y).selected_features_


def test_rules_leave_out_a_copy_of_the_target_unless_nothing_else_predicts():
    X = frame(rng := np.random.default_rng(0), 500, 3)
    model = fsee.TsetlinClassifier(max_rules="auto", random_state=0)
    y = 2 * X.x0 + rng.logistic(size=500) > 0
    with pytest.warns(UserWarning, match="'left' copies the target"):
        model.fit(X.assign(left=np.where(y, "gone", "here")), y)
    read = {name for rule in model.rules_ for name in rule.features}
    assert (read | {line.feature for line in model.lines_}) & {"left", "x0"} == {"x0"}
    y = rng.integers(2, size=500)
    assert model.fit(X.assign(flag=y), y).score(X.assign(flag=y), y) == 1


def test_an_effect_is_averaged_over_rows_that_could_have_the_value():
    rng = np.random.default_rng(0)
    day = rng.uniform(0, 100, 3000)
    shop = np.where((day > 95) & (rng.random(3000) < 0.8), "new", rng.choice(["a", "b"], 3000))
    price = 50 + (shop == "a") * day / 5 + (shop == "new") * 8 * (day - 97) + rng.normal(size=3000)
    found = Selector().fit(pd.DataFrame({"day": day, "shop": shop}), price)._fitted
    shown = [
        value for each in found.effects for value in each.predictions + each.lower + each.upper
    ]
    assert price.min() < min(shown)
    assert max(shown) < price.max()


def test_only_columns_without_an_effect_alone_are_said_to_have_none():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(2000, 8))
    y = 10 * X[:, 0] + 3 * (X[:, :3].sum(axis=1) % 2) + rng.normal(size=2000)
    note = "Interaction: x0, x1 and x2 act together. Alone, x1 and x2 showed nothing."
    assert note in Selector().fit(X, y).explain().notes


def test_max_features_gives_the_best_so_many_and_says_which_may_be_chance():
    X = frame(rng := np.random.default_rng(0), 1000, 30)
    logit = X.iloc[:, :4] @ [2, 1, 0.5, 0.2]
    y = logit + rng.logistic(size=1000) > 0
    assert Selector(max_features=2).fit(X, y).selected_features_ == ["x0", "x1"]
    selector = Selector(max_features=8).fit(X, y)
    assert len(selector.selected_features_) == 8
    assert sum("may be chance" in each.reason for each in selector.explain().values()) >= 4
    assert selector.cross_validate(X, y)["score"] > roc_auc_score(y, logit) - 0.03
    assert len(Selector(max_features=99).fit(X.iloc[:, :5], y).selected_features_) == 5
    with pytest.raises(ValueError, match="max_features"):
        Selector(max_features=0).fit(X, y)


def test_max_features_keeps_a_column_of_the_spread_before_one_of_chance():
    X = frame(rng := np.random.default_rng(0), 1500, 20)
    y = X.x0 + rng.normal(size=1500) * np.exp(0.4 * X.x2)
    assert Selector(max_features=2).fit(X, y).selected_features_ == ["x0", "x2"]


def test_row_numbers_do_not_leak_a_target_that_is_nearly_sorted():
    X = frame(np.random.default_rng(0), 600).assign(patient=np.arange(1001, 1601))
    with pytest.warns(UserWarning, match="Left out as ID-like: patient"):
        selector = Selector().fit(X, (np.arange(600) % 300 > 150) ^ (np.arange(600) % 97 == 0))
    assert not selector.selected_features_
