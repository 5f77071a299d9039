import json

import pytest

import fsee
from fsee._cli import main
from fsee.envs._domains import ToggleEnv

RUN = ["run", "fsee/Toggle-v0", "--steps", "40", "--json"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_is_saved_and_resumed(capsys):
    main([*RUN, "--agent", "fsee-directed", "--save", "agent.fsee"])
    capsys.readouterr()
    main([*RUN, "--resume", "agent.fsee", "--save", "agent.fsee"])
    assert json.loads(capsys.readouterr().out)["agent"] == "fsee-directed"
    assert "after 80 steps" in str(fsee.load("agent.fsee").explain())


def test_ctrl_c_saves(monkeypatch):
    step, left = ToggleEnv.step, [None] * 25

    def until_interrupted(self, action):
        if not left:
            raise KeyboardInterrupt
        left.pop()
        return step(self, action)

    monkeypatch.setattr(ToggleEnv, "step", until_interrupted)
    with pytest.raises(SystemExit, match="130"):
        main([*RUN, "--agent", "fsee", "--save", "agent.fsee"])
    assert "after 25 steps" in str(fsee.load("agent.fsee").explain())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--save nowhere/agent.fsee", "Cannot save to 'nowhere/agent.fsee'"),
        ("--checkpoint 5", "needs --save"),
        ("--save new.fsee --checkpoint nan", "--checkpoint must be above 0"),
        ("--save .", "not a regular file"),
        ("--resume missing.fsee", "missing.fsee"),
        ("--resume list.fsee", "holds a list, not an agent"),
        ("--resume agent.fsee --distractors 2", "other features or actions"),
        ("--resume agent.fsee --set m=3", "keeps its kind and settings"),
    ],
)
def test_bad_files_are_refused_before_the_first_step(options, cause, capsys, monkeypatch):
    main([*RUN, "--agent", "random", "--save", "agent.fsee"])
    fsee.save([], "list.fsee")
    monkeypatch.setattr(ToggleEnv, "step", lambda *_: pytest.fail("it ran"))
    with pytest.raises(SystemExit, match="2"):
        main([*RUN, *options.split()])
    assert cause in capsys.readouterr().err


def test_real_values_are_binned_only_if_asked_or_resumed_so(tmp_path, capsys):
    path = str(tmp_path / "car.fsee")
    run = ["run", "MountainCar-v0", "--steps", "60", "--json", "--save", path]
    for flags, planner in ([], "grid"), (["--bins", "8"], "exact"):
        for more in (flags, ["--resume", path]):
            main([*run, *more])
            assert json.loads(capsys.readouterr().out)["planner"] == planner
