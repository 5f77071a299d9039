import numpy as np
import pandas as pd
import pytest

import fsee
from fsee._cli import main

STEPS = "--action a --reward r"


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(np.random.default_rng(0).integers(2, size=(400, 4)), columns=[*"xzab"])
    return table.assign(r=(table.x == table.a) * 1.0)


def test_several_action_columns(log, result_of):
    log.to_csv("steps.csv")
    result = result_of(f"logs steps.csv {STEPS} --action B --save state.fsee")
    assert [column["name"] for column in result["columns"]] == ["x", "z"]
    assert fsee.load("state.fsee").act({"x": 1})[0] == 1


def test_vectors_and_next_states_as_text(log, result_of):
    vectors = list(log[["x", "z"]].to_numpy(float))
    table = log[["a", "r"]].assign(obs=vectors, next_obs=[*vectors[1:], None])
    table.to_csv("steps.csv", index=False)
    assert result_of(f"logs steps.csv {STEPS}")["selected_features"] == ["obs[0]"]
    assert result_of(f"logs steps.csv {STEPS} --categorical obs")["selected_features"] == ["obs"]


def test_the_autoreset_mode(log, result_of, capsys):
    place = np.arange(400) % 4
    log.assign(end=place == 2, r=log.r * (place != 3)).to_csv("steps.csv", index=False)
    line = f"logs steps.csv {STEPS} --terminated end"
    flags = ["--autoreset", "--autoreset-mode next_step", "--autoreset-mode same_step"]
    assert [result_of(f"{line} {flag}")["steps"] for flag in flags] == [300, 300, 400]
    with pytest.raises(SystemExit, match="2"):
        main(f"{line} --autoreset --autoreset-mode disabled".split())
    assert "contradicts" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["steps.parquet", "steps.jsonl"])
def test_vectors_in_typed_files(log, result_of, name):
    states, actions = (log[list(names)].to_numpy().tolist() for names in ("xz", "ab"))
    table = pd.DataFrame({"obs": states, "a": actions, "r": log.r})
    table = table.assign(next_obs=[*states[1:], None], t=1_700_000_000 * 10**9 + log.index)
    if name.endswith("parquet"):
        table.to_parquet(name)
    else:
        table.to_json(name, orient="records", lines=True)
    result = result_of(f"logs {name} {STEPS} --time t --save state.fsee")
    assert [column["name"] for column in result["columns"]] == ["obs[0]", "obs[1]"]
    assert fsee.load("state.fsee").act({"obs": [1, 0]})[0] == 1


def test_options_on_a_column_hold_for_its_next_values(log, result_of):
    codes = log.x.map("00{}".format)
    log.assign(x=codes, next_x=codes.shift(-1)).to_csv("steps.csv", index=False)
    for name in ("x", "next_x"):
        result = result_of(f"logs steps.csv {STEPS} --categorical {name}")
        assert result["columns"][0]["values"] == ["000", "001"]
    result = result_of(f"logs steps.csv {STEPS} --ignore x")
    assert [column["name"] for column in result["columns"]] == ["z", "b"]
    assert "Left out 'next_x'" in result["read_as"][-1]


def test_episodes_that_are_numbered_within_environments(log, result_of):
    log.assign(env=log.index % 2, ep=log.index // 100).to_csv("steps.csv", index=False)
    result = result_of(f"logs steps.csv {STEPS} --episode env --episode ep")
    assert "The next state is unknown for 8," in " ".join(result["notes"])


def test_actions_that_are_records_come_back_as_dicts(log, result_of):
    log[["x", "r"]].assign(a=log[["a", "b"]].to_dict("records")).to_parquet("steps.parquet")
    result_of(f"logs steps.parquet {STEPS} --save state.fsee")
    assert fsee.load("state.fsee").act({"x": 1})["a"] == 1
