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
