"""A `Document` as one self-contained HTML page. Slow to import, for jinja2 and matplotlib."""

import base64
import io
import warnings
from importlib import resources

import jinja2
import matplotlib
from matplotlib.figure import Figure

from fsee._atomic import FilePath, replacing
from fsee._phrases import printable
from fsee._report.sections import Document, Notes
from fsee._version import __version__

MAX_ROWS = 1000
"""The most rows shown of one table in the HTML page. More would only slow the browser."""
_PLACES = {"warnings": -1, "reading": 1}


def write_page(path: FilePath, document: Document) -> None:
    """Writes the document as an HTML file, skipping empty tables and notes."""
    title, facts, sections = document
    sections = sorted(sections, key=lambda s: _PLACES.get(s.kind, 0) if isinstance(s, Notes) else 0)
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
    """The figure as SVG. Text stays text, so the browser draws glyphs that matplotlib lacks."""
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "fsee"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(image := io.BytesIO(), format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
