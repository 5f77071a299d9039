"""`fsee predict` and `fsee rules` as a model goes into use."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import fsee
from fsee._cli import app


def run(line):
    done = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout) if "--json" in line else done.stdout


@pytest.fixture
def loans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    rate = rng.uniform(5, 25, 3000).round(1)
    table = pd.DataFrame({"id": [f"{i:05}" for i in range(3000)], "rate": rate})
    table["branch"] = rng.choice(list("abc"), 3000)
    table["state"] = np.where(rng.random(3000) < np.where(rate > 22, 0.3, 0.01), "bad", "good")
    table.to_csv("loans.csv", index=False)
    run("rules loans.csv --target state --save m.fsee --jobs 1")
    return table


def test_only_the_columns_that_are_read_are_needed(loans):
    loans[["rate"]].to_csv("new.csv", index=False)
    found = run("predict m.fsee new.csv --probabilities --json")
    assert "score" not in found
    assert (
        found["probabilities"]
        == run("predict m.fsee loans.csv --probabilities --json")["probabilities"]
    )


def test_an_id_is_kept_as_written_beside_each_rows_reasons(loans):
    loans.loc[1:2, "id"] = ["=1+1", "?"]
    loans.to_csv("new.csv", index=False)
    run("predict m.fsee new.csv --keep id --keep rate --reasons 1 --output out.csv")
    found = pd.read_csv("out.csv", dtype=str)
    assert list(found) == ["row", "id", "rate", "prediction", "reason 1"]
    assert found.id[:3].tolist() == ["00000", "'=1+1", "?"]
    assert found["reason 1"][loans.rate > 23].str.fullmatch(r"\d+ for bad: rate > 2\d.*").all()


def test_it_scores_itself_on_the_rows_with_a_known_target(loans):
    loans.loc[:9, "state"], loans.loc[10, "state"] = None, "lost"
    loans.to_csv("new.csv", index=False)
    found = run("predict m.fsee new.csv --json")
    assert found["score"]["rows"] == 2989
    assert found["score"]["accuracy"] == (loans.state[11:] == found["predictions"][11:]).mean()
    assert found["score"]["auc"] > 0.8
    assert any("leaves out 1 row" in warning for warning in found["warnings"])


def test_a_rare_class_leads_with_its_risk(loans):
    text = run("rules loans.csv --target state --jobs 1")
    assert text.index("The risk that state is bad") < text.index("base points")
    assert "Calibration of the chance that state is bad" in text


def test_the_sql_reads_the_table_that_the_file_is_named_for(loans):
    run("rules loans.csv --target state --sql m.sql --jobs 1")
    with closing(sqlite3.connect(":memory:")) as database:
        loans.to_sql("loans", database)
        found = pd.read_sql(Path("m.sql").read_text(), database)
    expected = run("predict m.fsee loans.csv --probabilities --json")["probabilities"]
    np.testing.assert_allclose(found.iloc[:, 1:], expected)


def test_a_real_target_is_regressed_unless_classes_are_asked_for(loans):
    loans.assign(cost=3 * loans.rate + np.random.default_rng(1).normal(0, 3, 3000)).to_csv(
        "c.csv", index=False
    )
    result = run("rules c.csv --target cost --save c.fsee --json --jobs 1")
    assert [line["feature"] for line in result["lines"]] == ["rate"]
    assert run("predict c.fsee c.csv --json")["score"]["rmse"] == pytest.approx(3, abs=0.2)
    assert not run("rules c.csv --target cost --no-lines --json --jobs 1")["lines"]
    assert (
        len(run("rules c.csv --target cost --classify --max-rules 3 --json --jobs 1")["classes"])
        == 8
    )


def test_a_fuzzy_model_predicts(loans):
    X = loans[["rate", "branch"]]
    fsee.save(model := fsee.FuzzyTsetlinClassifier(n_epochs=2).fit(X, loans.state), "f.fsee")
    found = run("predict f.fsee loans.csv --probabilities --json")
    np.testing.assert_allclose(found["probabilities"], model.predict_proba(X))


@pytest.mark.usefixtures("loans")
def test_learning_rules_does_not_import_scikit_learn():
    check = "import atexit, os, sys, _fsee_command\n"
    check += "atexit.register(lambda: os._exit(3) if 'sklearn' in sys.modules else None)\n"
    line = [sys.executable, "-c", check + "sys.exit(_fsee_command.main())", "rules", "loans.csv"]
    subprocess.run([*line, "--target", "state", "--jobs", "1"], check=True, capture_output=True)
