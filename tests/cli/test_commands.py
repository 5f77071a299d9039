import subprocess
import sys

import pytest

import fsee
from fsee._cli import main
from fsee._cli.options import parse_settings
from fsee._cli.output import finish
from fsee._report.commands import explained
from fsee._report.evidence import Evidence, Explanation
from fsee._report.sections import Document


def test_run_drops_what_toggle_does_not_need(result_of):
    result = result_of("run fsee/Toggle-v0 --agent fsee --steps 1900")
    assert (result["selected_features"], result["steps"]) == (["f1"], 1900)
    assert result == result_of("run fsee/Toggle-v0 --agent fsee --steps 1900")


@pytest.mark.parametrize(
    "agent",
    ["auto", "fsee", "fsee-directed", "met-rmax", "lse-rmax", "flat-rmax", "q-learning", "random"],
)
def test_every_agent_runs_and_explains(agent, capsys):
    main(["run", "FrozenLake-v1", "--agent", agent, "--steps", "100", "--distractors", "1"])
    printed = capsys.readouterr().out
    assert all(name in printed for name in ("row", "column", "distractor[0]"))


@pytest.mark.parametrize(
    ("line", "features"),
    [
        ("fsee/Toggle-v0 --env-set pairs=2", 5),
        ("gymnasium.envs.toy_text:TaxiEnv", 4),
        ("MountainCar-v0 --bins 3", 2),
        ("CartPole-v1 --edges x1=-1,0,1 --edges x3=0", 4),
    ],
)
def test_run_opens_other_environments(result_of, line, features):
    assert len(result_of(f"run {line} --agent random --steps 20")["evidence"]) == features


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run Nowhere-v0", "Nowhere"),
        ("run no_such_module:make", "no_such_module"),
        ("run FrozenLake-v1 --agent best", "choose from"),
        ("run FrozenLake-v1 --set n=3", "no setting 'n'"),
        ("run FrozenLake-v1 --set m", "KEY=VALUE"),
        ("run FrozenLake-v1 --steps 0", "--steps"),
        ("run CartPole-v1 --bins 8", "--edges"),
        ("reproduce everything", "toggle"),
        ("reproduce toggle --output absent/figure.png", "No such file or directory"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(line, cause, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(line.split())
    out, err = capsys.readouterr()
    assert (stopped.value.code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(("name", "gain", "agents"), [("toggle", 0.05, 4), ("stock", 1.737149, 6)])
def test_reproduce_draws_a_figure(result_of, tmp_path, monkeypatch, name, gain, agents):
    monkeypatch.chdir(tmp_path)
    result = result_of(f"reproduce {name} --runs 2 --steps 40 --jobs 1")
    assert result["best_gain"] == pytest.approx(gain, abs=1e-6)
    assert len(result["agents"]) == agents
    assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_help_imports_no_heavy_library():
    script = (
        "import sys; from fsee._cli import main; main(['--help']);"
        "assert not {'matplotlib', 'jinja2', 'joblib', 'rich'} & set(sys.modules)"
    )
    assert b"reproduce" in subprocess.check_output([sys.executable, "-c", script])


def test_settings_are_literals_or_text():
    parsed = parse_settings("--set", ["a=false", "b=0.5", "c=8x8", "d=None"])
    assert parsed == {"a": False, "b": 0.5, "c": "8x8", "d": None}


def test_dropped_features_are_grouped_and_names_stay_text(capsys):
    dropped = [Evidence(f"d{i}", False, "no effect") for i in range(9)]
    sections = explained(Explanation((*dropped, Evidence("\x1b[2J", True, "pays"))))
    finish(False, {}, Document("", {}, list(sections)), None)
    assert capsys.readouterr().out.splitlines() == [
        "Kept 1 of 10 features",
        r"  \x1b[2J: pays",
        "",
        "Dropped 9",
        "  d0, d1, d2 and 6 more: no effect",
    ]


def test_version(capsys):
    main(["--version"])
    assert capsys.readouterr().out.startswith(f"fsee {fsee.__version__} (")
