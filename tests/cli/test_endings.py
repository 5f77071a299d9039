"""However a command ends, it loses neither its files nor its result."""

import errno
import io
import json
import os
import sys
from pathlib import Path

import pytest

import fsee
from fsee._cli import main
from fsee._cli.output import require_outputs

RUN = "run fsee/Toggle-v0 --agent random --steps 20"
LOGS = "logs steps.csv --action action --reward reward"
RULES = "rules steps.csv --target x"
WRITERS = {
    f"{RUN} --save out.fsee": "out.fsee",
    f"{LOGS} --save out.fsee": "out.fsee",
    f"{LOGS} --dot out.dot": "out.dot",
    f"{RULES} --save out.fsee": "out.fsee",
    "select steps.csv --target x --report out.html": "out.html",
    "reproduce toggle --runs 2 --steps 20 --jobs 1 --output out.svg": "out.svg",
}


@pytest.fixture(autouse=True)
def _beside_a_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (f"{i % 2},{i // 2 % 2},{i % 2}\n" for i in range(80))
    Path("steps.csv").write_text("x,action,reward\n" + "".join(rows))


def fill_the_disk(monkeypatch):
    """The next file fails once it is written, and later ones do not."""

    def refuse(_):
        monkeypatch.setattr(os, "fsync", lambda _: None)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)


@pytest.mark.parametrize(("line", "name"), WRITERS.items())
def test_a_closed_pipe_loses_no_file(line, name, monkeypatch, capsys):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        with pytest.raises(SystemExit, match="141"):
            main(line.split())
    assert Path(name).stat().st_size
    assert "Error" not in capsys.readouterr().err


@pytest.mark.parametrize(("line", "name"), WRITERS.items())
def test_a_failed_write_is_named_and_the_result_printed(line, name, monkeypatch, capsys):
    fill_the_disk(monkeypatch)
    with pytest.raises(SystemExit, match=r"^2$"):
        main([*line.split(), "--json"])
    printed = capsys.readouterr()
    assert json.loads(printed.out)
    assert printed.err.endswith(f"Error: Cannot save to {name!r}: No space left on device.\n")
    assert os.listdir() == ["steps.csv"]


def test_a_failed_write_spares_the_other_files(monkeypatch, capsys):
    fill_the_disk(monkeypatch)
    with pytest.raises(SystemExit, match=r"^2$"):
        main(f"{RULES} --save out.fsee --report out.html".split())
    assert "saved" not in capsys.readouterr().out
    assert sorted(os.listdir()) == ["out.html", "steps.csv"]


def test_predictions_that_cannot_be_written_are_printed(monkeypatch, capsys):
    main(f"{RULES} --save model.fsee".split())
    fill_the_disk(monkeypatch)
    with pytest.raises(SystemExit, match=r"^2$"):
        main(["predict", "model.fsee", "steps.csv", "--output", "out.csv"])
    assert capsys.readouterr().out.endswith("   79  0\n   80  1\n")


def test_a_name_that_the_terminal_cannot_spell_is_escaped(monkeypatch):
    Path("steps.csv").write_text(Path("steps.csv").read_text().replace("reward", "土"), "utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), "ascii"))
    main(["select", "steps.csv", "--target", "x"])
    assert rb"\u571f" in printed.getvalue()


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_no_output_replaces_an_input_by_another_name(link):
    Path("parts/year=1").mkdir(parents=True)
    Path("parts/year=1/0.parquet").touch()
    link("steps.csv", "table")
    link("parts/year=1/0.parquet", "part")
    for output in ("table", "part", "parts/new.fsee", "parts/../steps.csv"):
        with pytest.raises(ValueError, match="this command reads"):
            require_outputs({"--save": Path(output)}, Path("steps.csv"), Path("parts"))
    require_outputs({"--save": Path("parts.fsee")}, Path("steps.csv"), Path("parts"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{RULES} --save a.html --report here/a.html", "--save writes there too"),
        (f"{RUN} --save a.html --report a.html", "--save writes there too"),
        ("run fsee/Toggle-v0 --resume agent.html --report agent.html", "this command reads it"),
        ("reproduce toggle --output a.png --cache a.png/runs", "--output writes there too"),
    ],
)
def test_no_output_replaces_another_file_of_the_command(line, cause, capsys):
    Path("here").symlink_to(".")
    fsee.save([], "agent.html")
    with pytest.raises(SystemExit, match=r"^2$"):
        main(line.split())
    assert cause in capsys.readouterr().err
