"""Labels of columns, of categories and of classes keep their meaning."""

import numpy as np
import pandas as pd
import pytest

from fsee import MarkovBoundarySelector, TsetlinClassifier
from fsee._encode.schema import Schema

BITS = np.random.default_rng(0).integers(2, size=(1000, 6))


def classifier():
    return TsetlinClassifier(20, n_epochs=5, random_state=0)


def test_many_whole_numbers_are_classes_only_if_they_recur():
    selector = MarkovBoundarySelector().fit(BITS, BITS[:, :5] @ [1, 2, 4, 8, 16])
    assert selector.selected_features_ == ["x0", "x1", "x2", "x3", "x4"]
    assert "read as classes" in " ".join(selector.explain().notes)
    prices = 1000 * BITS[:, 0] + np.random.default_rng(1).integers(500, size=1000)
    assert selector.fit(BITS, prices).explain()["x0"].effect.startswith("The mean y is")


@pytest.mark.parametrize("fitted", [slice(None), slice(None, None, -1)])
def test_integer_column_labels_are_matched_in_any_order(fitted):
    X = pd.DataFrame(BITS)
    y = X[0] & X[1]
    model, selector = (
        e.fit(X.iloc[:, fitted], y) for e in (classifier(), MarkovBoundarySelector())
    )
    for later in (X, X.iloc[:, ::-1], X[[3, 1, 0, 2, 5, 4]]):
        assert model.score(later, y) == 1
        assert set(selector.transform(later).columns) == {0, 1}


@pytest.mark.parametrize("labels", [[1, "1"], ["none", 2.5], [2**60, 2**60 + 1], ["a", "z" * 2000]])
def test_classes_come_back_as_given(labels):
    y = [labels[bit] for bit in BITS[:, 0]]
    model = classifier().fit(BITS, y)
    assert model.predict(BITS).tolist() == y
    assert model.predict(BITS).itemsize == 8
    assert model.partial_fit(BITS, y, classes=labels).score(BITS, y) == 1


@pytest.mark.parametrize("dtype", ["Int64", "UInt64", object])
def test_long_codes_stay_apart_beside_a_missing_one(dtype):
    codes = pd.DataFrame({"code": pd.Series([None, *(10**18 + BITS[1:, 0]).tolist()], dtype=dtype)})
    assert classifier().fit(codes, BITS[:, 0]).score(codes[1:], BITS[1:, 0]) == 1


@pytest.mark.parametrize("pair", [("AA", "Aa"), ("A1", "\uff21\uff11"), (">50K", ">50K.")])
def test_labels_that_look_alike_are_named_and_kept_apart(pair):
    X = pd.DataFrame({"soil": np.take(pair, BITS[:, 0]), "x": BITS[:, 1]})
    with pytest.warns(UserWarning, match=f"'soil' has both {pair[0]!r} and {pair[1]!r}"):
        assert classifier().fit(X, BITS[:, 0]).score(X, BITS[:, 0]) == 1
    with pytest.warns(UserWarning, match="'soil' has both"):
        MarkovBoundarySelector().fit(X, BITS[:, 0] & BITS[:, 1])


def test_a_category_of_a_later_batch_is_named():
    model = classifier().partial_fit(pd.DataFrame({"shop": ["a", "b"]}), [0, 1])
    with pytest.warns(UserWarning, match="'shop' has 1 value that .* never saw, such as 'c'"):
        model.partial_fit(pd.DataFrame({"shop": ["a", "c"]}), [0, 1])


def test_periods_and_times_of_day_are_ordered():
    steps = np.arange(200)
    months = pd.period_range("2000-01", periods=200, freq="M")
    clock = pd.date_range("2000", periods=200, freq="7min").time
    for values in (months, clock):
        X = pd.DataFrame({"when": values})
        with pytest.warns(UserWarning, match="Perhaps a leak"):
            assert MarkovBoundarySelector().fit(X, steps > 99).selected_features_ == ["when"]


def test_periods_match_a_column_that_was_fitted_on_text():
    X = pd.DataFrame({"when": pd.period_range("2000", periods=4, freq="Q").repeat(50)})
    y = np.arange(200) // 50 % 2
    assert classifier().fit(X.astype(str), y).score(X, y) == 1


@pytest.mark.parametrize(
    "values",
    [
        pd.period_range("2000", periods=3, freq="Q-MAR"),
        pd.period_range("2000", periods=3, freq="W"),
        pd.date_range("2000", periods=3, freq="7min").time,
        pd.date_range("2000", periods=3, freq="7min", tz="UTC").timetz,
        pd.date_range("2000", periods=3, freq="7min").to_pydatetime(),
        pd.timedelta_range("1h", periods=3, freq="h").to_pytimedelta(),
    ],
)
def test_a_text_label_matches_the_object_that_prints_it(values):
    first, second, unseen = values
    schema = Schema.fit([[str(first)], [str(second)], [None]])
    rows = np.array([[second], [None], [unseen], [first]], object)
    assert schema.encode(rows).ravel().tolist() == [1, 2, 3, 0]


def test_record_arrays_and_a_frames_old_index():
    rows = np.random.default_rng(0).choice(9000, 1000, replace=False)
    X = pd.DataFrame({"Unnamed: 0": rows, "a": BITS[:, 0], "b": BITS[:, 1]}).to_records(index=False)
    with pytest.warns(UserWarning, match="ID-like: Unnamed: 0"):
        selector = MarkovBoundarySelector().fit(X, (rows > 4500) & (BITS[:, 0] > 0))
    assert selector.transform(X).dtype.names == ("a",)
