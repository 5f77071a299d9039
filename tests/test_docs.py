"""The manual's snippets run, its links lead somewhere, and its indexes are whole."""

import importlib.util
import re
import runpy
from pathlib import Path

import pytest
import typer

import fsee
from fsee._cli import app

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
BLOCK = re.compile(
    r"^(?:<!-- (?:(?P<skipped>not run): [^\n]+|needs: (?P<needs>\w+)) -->\n+)?"
    r"```(?P<language>\w*)\n(?P<code>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)

every_page = pytest.mark.parametrize("page", [README, *DOCS], ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def snippets(page):
    """The blocks to run, padded so that a traceback gives the page's own line numbers."""
    text = read(page)
    for block in BLOCK.finditer(text):
        is_missing = block["needs"] and not importlib.util.find_spec(block["needs"])
        if block["language"] in ("python", "py") and not (block["skipped"] or is_missing):
            yield "\n" * text.count("\n", 0, block.start("code")) + block["code"]


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", BLOCK.sub("", read(page)))
    return [target for target in targets if "://" not in target]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", BLOCK.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for code in snippets(page):
        exec(compile(code, page, "exec"), names)


def test_examples_without_a_test_of_their_own_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tests = "".join(map(read, (ROOT / "tests").rglob("test_*.py")))
    examples = sorted((ROOT / "examples").glob("*.py"))
    assert examples
    for example in examples:
        if example.name not in tests:
            runpy.run_path(str(example), run_name="__main__")


def test_only_marked_blocks_are_skipped(tmp_path):
    marks = ["", "<!-- not run: slow -->\n", "<!-- needs: fsee -->\n\n", "<!-- needs: absent -->\n"]
    page = tmp_path / "page.md"
    page.write_text("".join(f"{mark}```python\n{n}\n```\n" for n, mark in enumerate(marks)))
    assert [code.strip() for code in snippets(page)] == ["0", "2"]


@every_page
def test_links_lead_somewhere(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in DOCS} <= set(links(README))


def test_the_api_page_lists_every_public_name_and_command():
    text = read(ROOT / "docs" / "api.md")
    names = [*fsee.__all__, *fsee.agents.__all__, *fsee.envs.__all__]
    assert [name for name in names if not re.search(rf"`(fsee\.)?{name}`", text)] == []
    commands = typer.main.get_command(app).commands
    assert [name for name in commands if f"`fsee {name} " not in text] == []
