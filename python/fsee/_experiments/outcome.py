"""The result of a paper's experiment: a summary for JSON, a table and a figure."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Outcome(NamedTuple):
    title: str
    summary: dict[str, Any]
    table: Sequence[Sequence[str]]
    """The header is the first row."""
    figure: Any
