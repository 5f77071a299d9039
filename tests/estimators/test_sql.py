"""`to_sql` gives Python's predictions in SQLite, and in PostgreSQL where Debian's is installed."""

import io
import shutil
import sqlite3
import subprocess
import warnings

import numpy as np
import pandas as pd
import pytest

from fsee import TsetlinClassifier, TsetlinRegressor

TABLE = 'my "loans"; --'
TYPES = {'the "rate"': "DOUBLE PRECISION", "town": "TEXT", "shop": "TEXT", "grade": "TEXT"}
TYPES |= {"age": "INTEGER", "insured": "BOOLEAN"}


def loans(rows, seed):
    rng = np.random.default_rng(seed)
    shop, grade = rng.integers(60, size=rows), rng.integers(3, size=rows)
    X = pd.DataFrame(
        {
            'the "rate"': rng.uniform(5, 25, rows),
            "town": rng.choice(["O'Fallon", "Ely\\", "x'); DROP TABLE t; --"], rows),
            "shop": [f"shop {i}" for i in shop],
            "grade": pd.Categorical.from_codes(grade, ["low", "mid", "top"], ordered=True),
            "age": rng.integers(18, 70, rows).astype(float),
            "insured": rng.random(rows) < 0.4,
        }
    )
    signal = 0.2 * (X.iloc[:, 0] - 15) + 2 * (X.town == "O'Fallon") * (X.age > 40) + shop % 2
    X.loc[::9, "age"] = np.nan
    return X, signal + 1.5 * (grade == 2) - 1.5 * X.insured + 0.5 * rng.logistic(size=rows)


@pytest.fixture(scope="module")
def new():
    X = loans(200, 1)[0].astype({"grade": object, "insured": object})
    for step, column, value in [
        (7, 'the "rate"', np.nan),
        (11, "town", "Wells"),
        (13, "town", " O'FALLON"),
        (17, "town", None),
        (5, "shop", "new"),
        (6, "grade", None),
        (19, "grade", "unknown"),
        (8, "insured", None),
    ]:
        X.loc[::step, column] = value
    return X


MODELS = {
    "two classes": (TsetlinClassifier(max_rules="auto"), lambda y: y > 0.5),
    "three classes": (TsetlinClassifier(max_rules=12), lambda y: pd.qcut(y, 3, ["a'", 'b"', "c"])),
    "whole machine": (TsetlinClassifier(n_clauses=20), lambda y: (y > 0.5).astype(int)),
    "number": (TsetlinRegressor(max_rules="auto"), lambda y: y),
    "log scale": (TsetlinRegressor(max_rules=10, loss="poisson"), lambda y: np.exp(y / 3)),
}


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    (estimator, target), (X, y) = MODELS[request.param], loans(2500, 0)
    return estimator.set_params(random_state=0, independent=True).fit(X, target(y))


def quoted(text, mark):
    return mark + text.replace(mark, 2 * mark) + mark


def script_of(X):
    def literal(value):
        return (
            "NULL"
            if pd.isna(value)
            else quoted(value, "'")
            if isinstance(value, str)
            else str(value)
        )

    table = quoted(TABLE, '"')
    columns = ", ".join(f"{quoted(name, chr(34))} {kind}" for name, kind in TYPES.items())
    rows = ", ".join(f"({', '.join(map(literal, row))})" for row in X.itertuples(index=False))
    return f"CREATE TABLE {table} ({columns}); INSERT INTO {table} VALUES {rows};"


def in_sqlite(script, query):
    database = sqlite3.connect(":memory:")
    try:
        database.executescript(script)
        return pd.read_sql(query, database)
    finally:
        database.close()


def in_postgresql(script, query):
    if not (shutil.which("pg_virtualenv") and shutil.which("psql")):
        pytest.skip("PostgreSQL is not installed")
    command = ["pg_virtualenv", "-t", "psql", "--quiet", "--csv", "--set", "ON_ERROR_STOP=1"]
    done = subprocess.run(command, input=script + query, capture_output=True, text=True, check=True)
    lines = [line for line in done.stdout.splitlines() if " cluster " not in line]
    return pd.read_csv(io.StringIO("\n".join(lines)), true_values=["t"], false_values=["f"])


@pytest.mark.parametrize("run", [in_sqlite, in_postgresql])
def test_the_database_gives_the_same_answers(model, new, run):
    found = run(script_of(new), model.to_sql(TABLE))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Column .* has missing or unknown values")
        expected = model.predict(new)
        chances = model.predict_proba(new) if hasattr(model, "classes_") else None
    if chances is None:
        np.testing.assert_allclose(found.prediction, expected, rtol=1e-9, atol=1e-9)
        return
    assert found.prediction.tolist() == expected.tolist()
    assert list(found)[1:] == [f"probability {label}" for label in model.classes_.tolist()]
    np.testing.assert_allclose(found.iloc[:, 1:], chances, atol=1e-9)


def test_a_missing_column_is_an_error_and_not_text(model):
    with pytest.raises(pd.errors.DatabaseError, match="no such column"):
        in_sqlite("CREATE TABLE t (other TEXT);", model.to_sql("t"))


def test_a_date_is_refused_by_name():
    X = pd.DataFrame({"opened": pd.date_range("2020", periods=200)}).sample(frac=1, random_state=0)
    model = TsetlinClassifier(max_rules=1, independent=True).fit(X, X.opened > "2020-04")
    with pytest.raises(ValueError, match="'opened' holds date values"):
        model.to_sql("t")
