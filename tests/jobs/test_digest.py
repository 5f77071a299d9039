import os
import subprocess
import sys

import pytest

from fsee._jobs.digest import digest

SCRIPT = """
import enum
from dataclasses import dataclass
class Size(enum.Enum):
    SMALL = 1
@dataclass
class Settings:
    rate: float = 0.5
def job(depth=2):
    class Inner:
        names = {"a", "b", "c", "d"}
    known = "a" in {"a", "b", "c", "d"}
    return job(depth - 1) if depth else dict(size=Size.SMALL, rate=Settings().rate)
"""


def digest_of(script, path):
    space = {"__name__": "__main__", "__file__": path}
    exec(compile(script, path, "exec"), space)
    return digest(space["job"])


def test_comments_and_the_scripts_place_are_no_part_of_the_key(tmp_path):
    printing = "from fsee._jobs.digest import digest\nprint(digest(job))"
    (tmp_path / "first.py").write_text(SCRIPT + printing)
    (tmp_path / "moved.py").write_text(SCRIPT.replace("\n", "  # why\n\n") + printing)
    first, moved = (
        subprocess.check_output([sys.executable, path], env=os.environ | {"PYTHONHASHSEED": seed})
        for path, seed in zip(tmp_path.iterdir(), "12", strict=True)
    )
    assert first == moved


@pytest.mark.parametrize(
    "change",
    [
        ("= 1", "= 2"),
        ("0.5", "0.6"),
        ("=2", "=3"),
        ("- 1", "+ 1"),
        ("size=", "kind="),
        ('"d"', '"e"'),
    ],
)
def test_any_change_of_code_changes_the_key(change):
    assert digest_of(SCRIPT, "a.py") == digest_of(SCRIPT, "b.py")
    assert digest_of(SCRIPT, "a.py") != digest_of(SCRIPT.replace(*change), "a.py")
