"""Signals and errors, in the midst of a command."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import fsee
from fsee._cli import main
from fsee.envs._domains import ToggleEnv

RUN = ["run", "fsee/Toggle-v0", "--steps", "40", "--save", "agent.fsee"]
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
START = "import _fsee_command; _fsee_command.main()"


@pytest.fixture(autouse=True)
def _in_an_empty_folder_with_no_signal_ignored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = {number: signal.signal(number, signal.default_int_handler) for number in SIGNALS}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.fixture
def in_step(monkeypatch):
    """Calls a function in the midst of the environment's step of that number."""

    def arrange(number, function):
        step, calls = ToggleEnv.step, iter(range(1, 10**6))

        def with_a_call(self, action):
            if next(calls) == number:
                function()
            return step(self, action)

        monkeypatch.setattr(ToggleEnv, "step", with_a_call)

    return arrange


def saved_steps():
    return fsee.load("agent.fsee")._log.steps


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_lets_the_step_end_and_saves(number, in_step, capsys, monkeypatch):
    monkeypatch.setattr("fsee._cli.checkpoints._GRACE", 300)
    in_step(25, lambda: signal.raise_signal(number))
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(number))  # again, in the save
    with pytest.raises(SystemExit, match=str(128 + number)):
        main(RUN)
    assert (saved_steps(), os.listdir()) == (25, ["agent.fsee"])
    assert "Stopped at step 25 and saved." in capsys.readouterr().err


def test_a_signal_stops_an_environment_that_hangs(in_step):
    in_step(25, lambda: (signal.raise_signal(signal.SIGTERM), time.sleep(300)))
    with pytest.raises(SystemExit, match="143"):
        main(RUN)
    assert saved_steps() == 24


def test_a_run_under_nohup_goes_on(in_step):
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    in_step(25, lambda: signal.raise_signal(signal.SIGHUP))
    main(RUN)
    assert saved_steps() == 40


@pytest.mark.parametrize(("step", "saved"), [(25, 24), (1, 40)])
def test_an_error_in_the_environment_saves_what_was_learned_if_anything(step, saved, in_step):
    main(RUN)
    in_step(step, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        main(RUN)
    assert saved_steps() == saved


def test_checkpoints_are_on_disk_and_change_nothing(in_step, result_of):
    plain, found = result_of(" ".join(RUN)), []
    in_step(25, lambda: found.append(saved_steps()))
    assert result_of(" ".join([*RUN, "--checkpoint", "1e-9"])) == plain
    assert found == [24]


def test_a_failed_checkpoint_is_told_once_and_the_run_goes_on(in_step, capsys):
    in_step(1, Path("agent.fsee").mkdir)
    in_step(9, Path("agent.fsee").rmdir)
    main([*RUN, "--checkpoint", "1e-9"])
    assert capsys.readouterr().err.count("Warning: Cannot save to 'agent.fsee'") == 1
    assert saved_steps() == 40


def test_a_run_outlives_its_standard_error(monkeypatch, capsys):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", pipe)
        main(RUN)
    assert "Total reward" in capsys.readouterr().out


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_that_a_library_rewords_is_quiet(number, monkeypatch, capsys):
    def read(*_, **__):
        try:
            signal.raise_signal(number)
        except BaseException:
            raise RuntimeError("Interrupted") from None

    monkeypatch.setattr(sys.modules["fsee._cli.select"], "read_dataset", read)
    with pytest.raises(SystemExit, match=str(128 + number)):
        main(["select", "table.csv", "--target", "y"])
    assert capsys.readouterr() == ("", "")


def test_ctrl_c_while_fsee_is_imported_is_quiet():
    interrupt = (
        "import signal, sys\n"
        "sys.addaudithook(lambda event, what: "
        "event == 'import' and what[0] == 'numpy' and signal.raise_signal(signal.SIGINT))\n"
    )
    done = python(interrupt + START, "--version")
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        ("os.killpg(0, signal.SIGINT)", 130),
        ("os.kill(os.getppid(), signal.SIGTERM)", 143),
        ("os.kill(os.getppid(), signal.SIGKILL)", -9),
    ],
)
def test_no_worker_outlives_its_command(stop, status):
    """A worker that lived on would hold the command's pipes open."""
    script = f"""
import os, signal, time
from fsee._cli.signals import signals_exit
from fsee._jobs import run_jobs
with signals_exit():
    run_jobs([lambda: ({stop}, time.sleep(600))], n_jobs=2)
"""
    done = python(script, start_new_session=True)
    assert done.returncode == status
    assert status < 0 or not done.stderr


def test_select_starts_without_the_slow_libraries():
    Path("table.csv").write_text("x,z,y\n" + "a,0.5,1\nb,1.5,0\n" * 30)
    slow = "{'sklearn', 'scipy', 'matplotlib', 'pandas'}"
    listing = f"; import sys; print(sorted({slow} & set(sys.modules)))"
    done = python(START + listing, "select", "table.csv", "--target", "y")
    assert done.stdout.endswith("\n[]\n")
