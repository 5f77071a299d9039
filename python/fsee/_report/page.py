"""One self-contained HTML page, made of the sections that a command chooses."""

import base64
import io
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources

import jinja2
import matplotlib
from matplotlib.figure import Figure

from fsee._atomic import FilePath, replacing
from fsee._phrases import printable
from fsee._version import __version__

MAX_ROWS = 1000
"""Of one table. More would only slow the browser."""
MAX_OPEN_ROWS = 20
"""A longer table starts folded away."""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    numeric: Sequence[str] = ()
    """The headings of the columns to align on the right."""
    caption: str = ""
    total: int = 0
    """How many rows there are, if `rows` is only the first of them."""
    folded: bool = False


@dataclass(frozen=True)
class Plot:
    title: str
    figure: Figure
    caption: str = ""


@dataclass(frozen=True)
class Notes:
    title: str
    lines: Sequence[str]
    alarming: bool = False


Section = Table | Plot | Notes


def warned(lines: Sequence[str]) -> Notes:
    return Notes("Warnings", lines, alarming=True)


def how_read(lines: Sequence[str]) -> Notes:
    return Notes("How the file was read", lines)


def write_page(
    path: FilePath, title: str, facts: Mapping[str, object], sections: Iterable[Section]
) -> None:
    """`facts` are the few figures at the top. Tables and notes with nothing in them are skipped."""
    templates = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(str(value)),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["data_url"] = _data_url
    source = resources.files(__package__).joinpath("page.html").read_text("utf-8")
    page = templates.from_string(source).render(
        title=title, facts=facts, sections=sections, max_rows=MAX_ROWS, version=__version__
    )
    with replacing(path) as file:
        file.write(page.encode())


def _data_url(figure: Figure) -> str:
    """The browser sets the text, so a script that matplotlib's font lacks is still drawn."""
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "fsee"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(image := io.BytesIO(), format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
