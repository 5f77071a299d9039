import base64
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from fsee._cli import main
from fsee._report.commands import explained
from fsee._report.evidence import Evidence, Explanation
from fsee._report.page import MAX_ROWS, write_page
from fsee._report.sections import Document

SCRIPT, MATH = "<script>alert(1)</script>", r"$\x$ 値"


class Page(HTMLParser):
    """A page's text and its figures' text. Reading it checks that it loads and runs nothing."""

    def __init__(self, path):
        super().__init__()
        self.texts, self.figures = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        assert tag != "script"
        for name, value in attributes:
            assert name not in ("src", "href") or value.startswith("data:")
            if name == "src":
                svg = ElementTree.fromstring(base64.b64decode(value.partition(",")[2]))
                self.figures.append([text.text for text in svg.findall(".//{*}text")])

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def page_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (400, 3)), None, [SCRIPT, MATH, 2])
    table["sold"] = np.where(table[SCRIPT] & table[MATH], "<b>", "=1+1")
    table.assign(same=1).to_csv("table.csv", index=False)

    def call(line):
        main([*line.split(), "--report", "page.html"])
        return Page(tmp_path / "page.html")

    return call


def test_select_shows_evidence_and_warnings_with_names_as_text(page_of, capsys):
    page = page_of("select table.csv --target sold --json")
    assert json.loads(capsys.readouterr().out)["selected_features"] == [SCRIPT, MATH]
    assert {SCRIPT, MATH, "2 of 4", "Left out as constant: same."} <= set(page.texts)
    assert f"adds to what {MATH} can tell of sold" in " ".join(page.texts)
    assert {SCRIPT, MATH} <= set(page.figures[0])


def test_rules_and_predictions_keep_labels_as_text(page_of):
    page = page_of("rules table.csv --target sold --save model.fsee")
    assert "sold: <b> (31.2% of rows)" in page.texts
    assert "Observed" in " ".join(page.figures[0])
    assert SCRIPT in page.figures[1]
    page = page_of("predict model.fsee table.csv")
    assert page.texts.count("<b>") + page.texts.count("=1+1") == 400
    assert {"<b>", "=1+1"} <= set(page.figures[0])


def test_the_terminal_and_the_page_tell_the_same(page_of, capsys):
    page = page_of("run fsee/Toggle-v0 --steps 300")
    printed = capsys.readouterr().out.splitlines()
    assert "in the last fifth" in printed[1]
    assert {line for line in printed if line and not line.startswith(" ")} <= set(page.texts)


@pytest.mark.parametrize(("agent", "has_network"), [("auto", True), ("random", False)])
def test_run_draws_the_curve_and_any_network(page_of, agent, has_network):
    page = page_of(f"run fsee/Toggle-v0 --steps 300 --agent {agent}")
    assert "Mean reward a step" in page.figures[0]
    assert ("Network" in page.texts) == has_network


def test_reproduce_shows_its_table_and_figure(page_of):
    page = page_of("reproduce toggle --runs 2 --steps 40 --jobs 1")
    assert "Exact optimum" in page.texts
    assert "Exact optimum" in page.figures[0]


@pytest.mark.parametrize(
    ("path", "cause"), [("absent/page.html", "Cannot save"), ("table.csv", "must end in .html")]
)
def test_a_bad_path_is_refused_before_the_work(page_of, capsys, path, cause):
    with pytest.raises(SystemExit, match="2"):
        main(["select", "table.csv", "--target", "sold", "--report", path])
    shown = capsys.readouterr()
    assert not shown.out
    assert cause in shown.err


def test_a_wide_table_gives_a_short_page_that_repeats(tmp_path):
    dropped = [Evidence(f"x{i}", False, "is noise") for i in range(20_000)]
    last = Evidence("twin", False, "is a substitute")
    explanation = Explanation((Evidence("a\x1bb", True, "matters", 9.0, -3.0), *dropped, last))
    for name in "first.html", "second.html":
        write_page(tmp_path / name, Document("Wide", {}, list(explained(explanation))))
    assert (tmp_path / "first.html").read_bytes() == (tmp_path / "second.html").read_bytes()
    page = Page(tmp_path / "first.html")
    assert page.texts.count("is noise") == MAX_ROWS - 1
    assert {"twin", r"a\x1bb"} <= set(page.texts)
    assert r"a\x1bb" in page.figures[0]
    assert repr(explanation).endswith("and 19,901 more dropped")
