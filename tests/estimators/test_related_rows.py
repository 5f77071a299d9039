import re

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.metrics import r2_score

import fsee
from fsee import MarkovBoundarySelector as Selector

ROWS, WIDTH = 1000, 12


def noise(rng, rows=ROWS):
    """The last column is the target's error."""
    return rng.normal(size=(rows, WIDTH + 1))


def drifting(rng, rows=ROWS):
    return lfilter([0.3], [1, -0.95], noise(rng, rows), axis=0)


def visits(rng, rows=ROWS):
    """Even columns are a subject's traits, and so is half of the error's variance."""
    shares = np.append(np.arange(WIDTH) % 2 == 0, 0.5)
    own = noise(rng, rows)[rng.integers(rows // 8, size=rows)]
    return shares**0.5 * own + (1 - shares) ** 0.5 * noise(rng, rows)


def copies(rng, rows=ROWS):
    return noise(rng, rows)[rng.integers(rows // 5, size=rows)]


def jittered(rng, rows=ROWS):
    return copies(rng, rows) + 0.03 * noise(rng, rows)


def coarse(rng, rows=ROWS):
    values = visits(rng, rows)
    values[:, :-1:2] = values[:, :-1:2].round(1)
    return values


def walks(rng):
    return noise(rng).cumsum(axis=0)


def table(values):
    return pd.DataFrame(values[:, :-1]).add_prefix("x"), values[:, [0, 1, -1]].sum(axis=1)


KINDS = [
    (copies, "copies or blends of others"),
    (jittered, "their likeness"),
    (visits, "subjects, told apart by x"),
    (coarse, "subjects, told apart by x"),
    (drifting, "series"),
]


@pytest.mark.filterwarnings("ignore:Perhaps a leak")
@pytest.mark.parametrize(("draw", "said"), [*KINDS, (walks, "series")])
def test_related_rows_are_found_and_keep_false_columns_out(draw, said):
    false = unguarded = 0
    for seed in range(5):
        X, y = table(draw(np.random.default_rng(seed)))
        selector = Selector().fit(X, y)
        assert said in selector.relation_
        assert selector.relation_ in selector.explain().notes
        assert {"x0", "x1"} <= set(selector.selected_features_)
        false += len(selector.selected_features_) - 2
        unguarded += len(Selector(independent=True).fit(X, y).selected_features_) - 2
    assert false <= 1
    assert unguarded >= 10


@pytest.mark.parametrize("draw", [draw for draw, _ in KINDS])
def test_scores_on_related_rows_hold_on_fresh_ones(draw):
    rng = np.random.default_rng(0)
    (X, y), (new_X, new_y) = table(draw(rng)), table(draw(rng, 20_000))
    rules = fsee.TsetlinRegressor(max_rules="auto", random_state=0).fit(X, y)
    assert rules.held_out_["low"] < r2_score(new_y, rules.predict(new_X)) < rules.held_out_["high"]
    found = Selector().fit(X, y).cross_validate(X, y)
    assert found["low"] < 2 / 3 < found["high"] < found["low"] + 0.8


@pytest.mark.parametrize("kind", [fsee.TsetlinClassifier, fsee.FuzzyTsetlinClassifier])
def test_a_machine_cannot_score_by_memorising_subjects(kind):
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(150), 8)
    X, y = rng.normal(size=(150, 6))[patient], rng.integers(2, size=150)[patient]
    X[:, 0] = rng.normal(size=len(X))
    assert kind(independent=True, random_state=0).fit(X, y).held_out_["score"] > 0.85
    for groups in (None, patient):
        found = kind(random_state=0).fit(X, y, groups=groups).held_out_
        assert found["low"] < 0.55
        assert not found["beats_baseline"]


@pytest.mark.parametrize("key", ["nothing", "x0", "x5", "y", "class", "label"])
def test_independent_rows_lose_nothing_however_they_are_sorted(key):
    X, y = table(noise(rng := np.random.default_rng(0)))
    X["label"], y = rng.choice(list("abc"), ROWS), y > 0 if key == "class" else y
    order = np.argsort(X.assign(nothing=0, y=y, **{"class": y})[key].to_numpy(), kind="stable")
    selector = Selector().fit(X.iloc[order], y[order])
    assert (selector.relation_, selector.selected_features_) == (None, ["x0", "x1"])


def test_rows_that_are_equal_by_chance_are_no_copies():
    rng = np.random.default_rng(0)
    age = rng.integers(20, 70, 3000)
    for X in (rng.integers(2, size=(3000, 10)), np.column_stack([age, 2000 - age])):
        assert Selector().fit(X, X[:, 0] + rng.integers(4, size=3000)).relation_ is None


def test_a_shuffled_series_is_ordered_by_its_dates_or_by_a_given_time():
    X, y = table(drifting(rng := np.random.default_rng(0)))
    order = rng.permutation(ROWS)
    X, y = X.iloc[order], y[order]
    by_date = Selector().fit(X.assign(sold=np.datetime64("2020-01-01") + order), y)
    assert "in the order of sold" in by_date.relation_
    by_time = Selector().fit(X, y, time=order)
    assert by_date.selected_features_ == by_time.selected_features_ == ["x0", "x1"]


def test_series_that_take_turns_are_followed_apart():
    rng = np.random.default_rng(0)
    X, y = table(np.stack([drifting(rng, 400) for _ in "abc"], axis=1).reshape(1200, -1))
    selector = Selector().fit(X.assign(city=np.tile(list("abc"), 400)), y)
    assert "a series for each city" in selector.relation_
    assert selector.selected_features_ == ["x0", "x1"]


def test_a_trend_in_time_is_kept_though_the_errors_drift():
    values = drifting(np.random.default_rng(0))
    X = pd.DataFrame(values[:, :4]).add_prefix("x").assign(day=np.arange(ROWS))
    assert Selector().fit(X, X.day / 200 + values[:, -1]).selected_features_ == ["day"]


@pytest.mark.parametrize("sizes", [[200] * 5, [600] + [3] * 200])
def test_few_groups_or_a_huge_one_hide_no_column_that_varies_within_them(sizes):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    X = np.column_stack(
        [rng.normal(size=(len(groups), 5)), rng.normal(size=(len(sizes), 3))[groups]]
    )
    y = X[:, 0] / 2 + rng.normal(size=len(sizes))[groups] + rng.normal(size=len(groups))
    assert Selector().fit(X, y, groups).selected_features_ == ["x0"]


def test_the_name_of_subjects_is_left_out_and_need_not_be_known_to_predict():
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(100), 6)
    X, y = table(noise(rng, 100)[patient] + noise(rng, 600))
    X["who"] = [f"p{number}" for number in patient]
    with pytest.warns(UserWarning, match="naming subjects: who"):
        model = fsee.TsetlinRegressor(max_rules=5, random_state=0).fit(X, y)
    assert np.array_equal(model.predict(X), model.predict(X.assign(who="new")))


@pytest.mark.parametrize(
    ("time", "message"),
    [([1, 2], "time has 2"), (["a"] * ROWS, "are text"), ([None, *range(1, ROWS)], "in 1 row")],
)
def test_a_bad_time_is_refused(time, message):
    with pytest.raises(ValueError, match=message):
        Selector().fit(*table(noise(np.random.default_rng(0))), time=time)


def test_long_runs_of_near_copies_are_subjects_and_not_only_a_series():
    kept = 0
    for seed in range(5):
        rng, patient = np.random.default_rng(seed), np.repeat(np.arange(60), 25)
        X = rng.normal(size=(60, 6))[patient] + 0.1 * rng.normal(size=(1500, 6))
        selector = Selector().fit(X, rng.normal(size=60)[patient] + 0.3 * rng.normal(size=1500))
        assert re.search("6[0-3] subjects", selector.relation_)  # a stray row may count as one
        kept += len(selector.selected_features_)
    assert kept == 0


def test_subjects_are_found_by_many_coarse_traits():
    false = 0
    for seed in range(5):
        rng = np.random.default_rng(seed)
        patient = rng.integers(150, size=1200)
        X = np.column_stack(
            [rng.integers(3, size=(150, 10))[patient], rng.integers(2, size=(1200, 2))]
        )
        y = X[:, 0] + X[:, 10] + rng.normal(size=150)[patient] + rng.normal(size=1200) > 1.5
        selector = Selector().fit(X, y)
        assert "subjects" in selector.relation_
        false += len(set(selector.selected_features_) - {"x0", "x10"})
    assert false <= 1


def test_a_panel_that_lists_its_subjects_in_each_year_needs_no_names():
    rng = np.random.default_rng(0)
    X, y = table(np.tile(noise(rng, 100), (10, 1)) + noise(rng))
    selector = Selector().fit(X.assign(year=np.repeat(np.arange(2000, 2010), 100)), y)
    assert "100 subjects" in selector.relation_
    assert selector.selected_features_ == ["x0", "x1"]


def test_an_expanded_table_of_counts_is_no_series():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.integers(3, size=(3000, 3)), columns=["a", "b", "c"])
    counts = people.assign(y=rng.random(3000) < 0.3 + 0.15 * people.a).value_counts()
    rows = counts.index.repeat(counts).to_frame(index=False)
    selector = Selector().fit(rows[["a", "b", "c"]], rows.y)
    assert (selector.relation_, selector.selected_features_) == (None, ["a"])


def test_a_lookup_table_has_no_copies_and_a_few_doses_are_no_subjects():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"code": [f"c{i}" for i in rng.integers(40, size=2000)]})
    y = X.code.str[1:].astype(int) % 3
    assert fsee.TsetlinClassifier(random_state=0).fit(X, y).score(X, y) == 1
    X = np.column_stack([rng.integers(12, size=1000) / 4, rng.normal(size=1000)])
    selector = Selector().fit(X, np.sin(3 * X[:, 0]) + rng.normal(size=1000) / 2)
    assert (selector.relation_, selector.selected_features_) == (None, ["x0"])


def test_rows_that_smote_made_count_with_their_sources():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(1000, 10))
    y = 1.5 * X[:, 0] + rng.logistic(size=1000) > 3.5
    rare, first = X[y], rng.integers(y.sum(), size=800)
    nearest = np.linalg.norm(rare[:, None] - rare, axis=2).argsort()[first, rng.integers(1, 6, 800)]
    blends = rare[first] + rng.random((800, 1)) * (rare[nearest] - rare[first])
    selector = Selector().fit(np.vstack([X, blends]).round(4), np.append(y, [True] * 800))
    assert int(selector.relation_.split()[2]) == pytest.approx(800, abs=40)
    assert selector.selected_features_ == Selector().fit(X, y).selected_features_


def test_rules_find_the_few_unnamed_sites_that_the_selector_finds():
    rng = np.random.default_rng(0)
    values = noise(rng, 25)[rng.integers(25, size=ROWS)]
    values[:, 1::2], values[:, -1] = noise(rng)[:, 1::2], values[:, -1] + rng.normal(size=ROWS)
    X, y = table(values)
    for model in (Selector(), fsee.TsetlinRegressor(max_rules=3, random_state=0)):
        assert "25 subjects" in model.fit(X, y).relation_


@pytest.mark.parametrize("is_missing", [False, True])
def test_a_class_that_lies_in_a_plane_has_no_blends(is_missing):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(2000, 3)), rng.random(2000) < 0.3
    X[~y, 2] = np.where(X[~y, 0] > 0, np.nan, X[~y, 2]) if is_missing else X[~y, 0] - X[~y, 1]
    assert Selector().fit(X, y).relation_ is None


def test_a_long_series_that_is_sorted_by_class_is_scored_on_both():
    X, y = drifting(np.random.default_rng(0), 60_000)[:, :3], np.repeat([0, 1], 30_000)
    X[:, 0] += y
    assert Selector().fit(X, y).cross_validate(X, y)["score"] == pytest.approx(0.77, abs=0.04)


def test_many_distinct_classes_are_no_subjects():
    rng = np.random.default_rng(1)
    y = rng.integers(40, size=1000)
    X = np.column_stack([rng.integers(2, size=(40, 12))[y], rng.integers(2, size=(1000, 5))])
    assert Selector().fit(X, y).cross_validate(X, y)["score"] > 0.95
