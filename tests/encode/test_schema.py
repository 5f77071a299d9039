import dataclasses
import datetime
import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from fsee._encode.dataset import Dataset, Target
from fsee._encode.schema import Schema
from fsee._read.sources import open_table

DAYS = [datetime.date(2024, 1, day) for day in (3, 1, 2)]
MIXED = {
    "job": ["nurse", None, "<b>", "nurse"],
    "smoker": [True, False, None, True],
    "debt": [-5, 100, 7, -5],
    "share": [0.5, float("nan"), None, 0.25],
    "day": [*DAYS, None],
}
MIXED_ROWS = [list(row) for row in zip(*MIXED.values(), strict=True)]


def fitted(values, **settings):
    X = np.asarray(values)[:, None]
    schema = Schema.fit(X, **settings)
    return schema.columns[0], schema.encode(X)[:, 0]


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame(MIXED),
        pd.DataFrame(MIXED).convert_dtypes(),
        pd.DataFrame(MIXED).astype({"job": "category", "day": "datetime64[ns]"}),
        pl.DataFrame(MIXED),
        pl.DataFrame(MIXED).cast({"job": pl.Categorical}),
        pa.table(MIXED),
        MIXED_ROWS,
        np.array(MIXED_ROWS, object),
    ],
)
def test_mixed_tables_keep_the_users_labels(X):
    schema = Schema.fit(X)
    codes = schema.encode(X)
    assert [[c.labels[code] for code in codes[:, i]] for i, c in enumerate(schema.columns)] == [
        ["nurse", "(missing)", "<b>", "nurse"],
        ["True", "False", "(missing)", "True"],
        ["-5", "100", "7", "-5"],
        ["0.5", "(missing)", "(missing)", "0.25"],
        ["2024-01-03", "2024-01-01", "2024-01-02", "(missing)"],
    ]
    assert [c.kind for c in schema.columns] == ["category", "boolean", *["ordered"] * 3]
    json.dumps(dataclasses.asdict(schema))


def test_ordered_categoricals_keep_their_order():
    sizes = ["small", "medium", "large"]
    for X in (
        pd.DataFrame({"size": pd.Categorical(sizes[::-1], sizes, ordered=True)}),
        pl.DataFrame({"size": pl.Series(sizes[::-1], dtype=pl.Enum(sizes))}),
    ):
        (column,) = Schema.fit(X).columns
        assert (column.kind, column.labels) == ("ordered", tuple(sizes))


def test_a_moment_is_the_same_in_every_time_zone():
    X = pd.DataFrame({"at": pd.date_range("2024-01-01", periods=6, freq="h", tz="UTC")})
    moved = X.assign(at=X["at"].dt.tz_convert("Asia/Tokyo"))
    assert Schema.fit(X).encode(moved)[:, 0].tolist() == list(range(6))


@pytest.mark.parametrize("dtype", [bool, np.uint8])
def test_plain_codes_are_not_copied(dtype):
    X = np.random.default_rng(0).integers(3, size=(300, 4)).astype(dtype)
    codes = Schema.fit(X).encode(X)
    assert np.shares_memory(codes, X)
    assert codes.dtype == np.uint8


@pytest.mark.parametrize("convert", [np.uint8, np.int64, np.float32, sparse.csr_array])
def test_whole_arrays_agree_with_single_columns(convert):
    X = np.random.default_rng(0).integers([1, 2, 5, 9, 30, 200], size=(600, 6)) * [1, 1, 1, 3, 1, 1]
    X[-1, 2] = 7
    schema, slow = Schema.fit(convert(X)), Schema.fit(X.astype(object))
    assert schema == slow
    assert np.array_equal(
        schema.encode(convert(X[::-1] + 1)), slow.encode(X.astype(object)[::-1] + 1)
    )


def test_sparse_real_values_equal_dense_ones():
    X = sparse.coo_array(np.random.default_rng(0).normal(size=(80, 3)).clip(0))
    assert np.array_equal(*(Schema.fit(x).encode(x) for x in (X, X.toarray())))


def test_bins_are_even_short_and_free_of_row_order():
    values = np.random.default_rng(0).normal(50, 10, 4000)
    column, codes = fitted(values)
    assert np.abs(np.bincount(codes) - 500).max() <= 50
    assert all(len(str(edge)) <= 4 for edge in column.edges)
    assert np.array_equal(codes, (values[:, None] > column.edges).sum(axis=1))
    assert fitted(np.sort(values))[0] == column


def test_a_heavy_value_has_its_own_bin_and_the_rest_is_split():
    rng = np.random.default_rng(0)
    values = np.where(rng.random(2000) < 0.9, 0, rng.normal(size=2000))
    column, codes = fitted(values)
    assert np.array_equal(codes == codes[values == 0][0], values == 0)
    assert column.arity >= 7


@pytest.mark.parametrize("bins", [2, 8])
@pytest.mark.parametrize(
    "values",
    [
        1 + np.arange(40) * 2.0**-52,
        2**62 + np.arange(40),
        np.arange(40) * 5e-324,
        np.linspace(-1, 1, 40) * 1.7e308,
        np.r_[np.zeros(999), 1e-9],
        np.arange(40, dtype=np.float32) / 10,
    ],
)
def test_binning_never_makes_a_column_constant(values, bins):
    column, codes = fitted(values, bins=bins)
    assert len(np.unique(codes)) == column.arity > 1


def test_identifiers_and_constants_are_flagged():
    rows = np.arange(66_000)
    X = pl.DataFrame({"id": rows.astype(str), "row": rows, "one": rows * 0 + 1, "x": rows % 50})
    schema = Schema.fit(X)
    assert [c.name for c in schema.columns if c.identifier] == ["id", "row"]
    assert [c.name for c in schema.columns if c.constant] == ["one"]
    assert (schema.encode(X).max(axis=0) < schema.arities).all()


def test_unseen_values_get_the_code_past_the_last():
    schema = Schema.fit([["a", 1.5, 7], ["b", 2.5, 9]], kinds={"x2": "category"})
    assert schema.encode([["c", None, 8], ["b", 99, "7"]]).tolist() == [[2, 2, 2], [1, 1, 0]]


def test_frames_are_matched_by_name():
    X = pd.DataFrame({"a": [0, 1, 2], "b": [5, 3, 3]})
    schema = Schema.fit(X)
    assert np.array_equal(schema.encode(X[["b", "a"]]), schema.encode(X))
    for changed, message in [
        (X[["a"]], "lacks the column 'b'"),
        (X.assign(c=1), "has the column 'c'"),
        (X.assign(b="text"), "'b' held number values"),
        (np.zeros((1, 3)), "has 3 features"),
    ]:
        with pytest.raises(ValueError, match=message):
            schema.encode(changed)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.zeros((0, 2)), "no rows"),
        ([[1, 2], [3]], "unequal lengths"),
        ([[1, 2], [3, np.inf]], "'x1' holds an infinity in row 1"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "repeats.*'a'"),
        (sparse.csr_array((100_000, 100_000)), "past the limit"),
    ],
)
def test_bad_tables_are_refused(X, message):
    with pytest.raises(ValueError, match=message):
        Schema.fit(X)


def test_targets():
    target = Target.of(pd.Series(["yes", None, "no"], name="sold"), rows=3)
    assert (target.column.name, target.column.labels) == ("sold", ("no", "yes"))
    assert (target.codes.tolist(), target.present.tolist()) == ([1, 0], [True, False, True])
    assert target.dropped == 1
    assert np.bincount(Target.of(np.arange(100) / 7, 100, bins=4).codes).min() >= 23
    for y, message in [([None] * 2, "no values"), ([1], "has 2 rows")]:
        with pytest.raises(ValueError, match=message):
            Target.of(y, rows=2)


def test_the_core_keeps_the_values_of_a_binned_column():
    X = np.random.default_rng(0).normal(size=(50, 2))
    X[:, 1] = X[:, 1] > 0
    table = Dataset.of(open_table(X), Target.of([None, *[0, 1] * 24, 1], 50), bins=4).table
    assert table.arities == [4, 2]
    assert table.values(0).tolist() == X[1:, 0].tolist()
    assert table.values(1) is None
