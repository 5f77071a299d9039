"""`fsee logs --evaluate`, and `fsee predict` with a policy."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fsee
from fsee._cli import main
from reference.logs import trial

LOGS = "logs log.csv --action action --reward reward"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_column_of_actions_is_judged_and_is_no_feature(result_of, error_of):
    table = trial(effect=lambda t: t["y"]).rename(columns={"y": "<i>"})
    table.assign(mine=1 * (table["<i>"] > 0)).to_csv("log.csv", index=False)
    result = result_of(f"{LOGS} --evaluate mine --report page.html --save verdict.fsee")
    assert result["verdict"] == fsee.load("verdict.fsee").verdict == "better"
    assert result["gain"]["low"] < 0.4 < result["gain"]["high"]
    assert result["best_constant"]["lead"]["low"] > 0
    assert "mine" not in [item["feature"] for item in result["evidence"]]
    page = Path("page.html").read_text("utf-8")
    assert "over the logged ones" in page
    assert "<i>" not in page
    assert "--evaluate" in error_of(f"{LOGS} --evaluate mine --dot state.dot")


@pytest.mark.parametrize("words", [("yes", "no"), ("Y", "N"), ("TRUE", "false")])
def test_flags_in_words(result_of, words):
    table = trial(400)
    table.assign(over=np.where(table.index % 4 == 3, *words)).to_csv("log.csv", index=False)
    result = result_of(f"{LOGS} --terminated over")
    assert result["logged_return"] == pytest.approx(4 * table["reward"].mean())


def test_a_policy_needs_only_the_columns_that_it_reads(result_of):
    table = trial()
    table["code"] = np.where(table["y"] > 0, "007", "7")
    table["reward"] += table["action"] * np.where(table["code"] == "7", -2, 2)
    table["action"] = np.where(table["action"], "=on", "off")
    table.drop(columns="y").to_csv("log.csv", index=False)
    result_of(f"{LOGS} --categorical code --save policy.fsee")
    Path("new.csv").write_text("code,x\n7,0\n007,0.5\n")
    result = result_of("predict policy.fsee new.csv --output out.csv")
    assert result["predictions"] == ["off", "=on"]
    assert Path("out.csv").read_text().split() == ["row,prediction", "1,off", "2,'=on"]


def test_a_policy_that_remembers_reads_each_episodes_earlier_rows(result_of, error_of):
    table = trial(6000).assign(who=lambda t: t.index // 10, t=lambda t: t.index % 10)
    last = table.groupby("who")["action"].shift(fill_value=0)
    table["reward"] += table["action"] * (1 - 4 * last)
    table.to_csv("log.csv", index=False)
    result_of(f"{LOGS} --episode who --time t --save policy.fsee")
    assert "Give --episode" in error_of("predict policy.fsee log.csv")

    new = table[:30].astype({"action": float})
    new.loc[new["t"] == 9, "action"] = np.nan  # yet to be chosen
    state, rows = fsee.load("policy.fsee"), new.to_dict("records")
    expected = pd.Series([state.act(r, history=rows[i - i % 10 : i]) for i, r in enumerate(rows)])
    assert set(expected) == {0, 1}
    (shuffled := new.sample(frac=1, random_state=0)).to_csv("new.csv", index=False)
    result = result_of("predict policy.fsee new.csv --episode who --time t")
    assert result["predictions"] == expected[shuffled.index].tolist()
    new.drop(columns="who").assign(over=new["t"] == 9).to_csv("new.csv", index=False)
    assert (
        result_of("predict policy.fsee new.csv --truncated over")["predictions"]
        == expected.tolist()
    )


def test_vectors_in_text_and_actions_with_parts():
    bits = np.random.default_rng(0).integers(2, size=(1500, 4))
    table = pd.DataFrame({"obs": bits[:, :2].tolist(), "action": bits[:, 2], "hand": bits[:, 3]})
    table.assign(reward=(bits[:, :2] == bits[:, 2:]).sum(axis=1)).to_csv("log.csv", index=False)
    main(f"{LOGS} --action hand --save policy.fsee --report page.html".split())
    Path("new.csv").write_text('obs\n"[0, 1]"\n"[1, 0]"\n')
    main(["predict", "policy.fsee", "new.csv", "--output", "out.csv", "--report", "new.html"])
    assert pd.read_csv("out.csv")["prediction"].tolist() == ["[0, 1]", "[1, 0]"]
