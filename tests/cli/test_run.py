import sys
import traceback
from pathlib import Path

import pytest

from fsee._cli import main

SOURCE = """
import gymnasium as gym

{module}

class Env(gym.Env):
    observation_space = action_space = gym.spaces.Discrete(2)

    def __init__(self):
        {init}

    def reset(self, *, seed=None, options=None):
        {reset}
        return 0, {{}}

    def action_masks(self):
        {masks}

    def step(self, action):
        {step}
        return 0, 0.5, False, False, {{}}

gym.registry.pop("Mine-v0", None)
gym.register("Mine-v0", Env)
"""
FAULTS = {"None + 1": TypeError, "{}[0]": KeyError, "open('no')": OSError, "import no": ImportError}
PLACES = "module", "init", "reset", "masks", "step"


@pytest.fixture
def write_env(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield lambda **code: Path("mine.py").write_text(
        SOURCE.format_map(dict.fromkeys(PLACES, "pass") | code)
    )
    sys.modules.pop("mine", None)


@pytest.mark.parametrize("name", ["mine:Env", "mine:Mine-v0"])
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("place", PLACES)
def test_an_error_in_the_environment_keeps_its_traceback(name, place, fault, write_env):
    write_env(**{place: fault})
    with pytest.raises(FAULTS[fault]) as caught:
        main(["run", name, "--steps", "5"])
    last = traceback.extract_tb(caught.tb)[-1]
    assert (Path(last.filename).name, last.line) == ("mine.py", fault)


@pytest.mark.parametrize(
    "line", ["mine:Env --env-set size=3", "mine:Absent", "absent:Env", "mine:Env --set discount=2"]
)
def test_bad_input_is_still_one_line(line, write_env, error_of):
    write_env()
    error = error_of(f"run {line}")
    assert error.startswith("Error: ")
    assert error.count("\n") == 1


def test_an_endless_environment_with_a_constant_reward(write_env, capsys):
    write_env()
    main(["run", "mine:Env", "--steps", "200", "--report", "run.html"])
    for text in (capsys.readouterr().out, Path("run.html").read_text()):
        assert "Without exploration: mean return 10 in 5 episodes" in text
        assert "each cut off at step 20; 0.5 a step" in text
        assert "The reward never varied: it was 0.5 on all 200 steps" in text


def test_the_json_gives_the_return_without_exploration(result_of):
    evaluation = result_of("run Taxi-v4")["evaluation"]
    assert evaluation["episodes"] == 20
    assert evaluation["mean_return"] > 6
    assert 0 < evaluation["standard_error"] < 1


def test_a_run_of_one_step_is_evaluated(result_of):
    assert result_of("run FrozenLake-v1 --steps 1")["evaluation"]["episodes"] == 2


@pytest.mark.parametrize("options", ["", "--distractors 2", "--bins 3"])
def test_real_actions_are_run_and_resumed(options, result_of, tmp_path):
    line = f"run Pendulum-v1 --steps 60 {options}"
    result_of(f"{line} --save {tmp_path}/agent.fsee")
    assert "9 levels" in result_of(f"{line} --resume {tmp_path}/agent.fsee")["notes"][0]
