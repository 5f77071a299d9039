"""What an experiment from the papers gives."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Outcome(NamedTuple):
    title: str
    summary: dict[str, Any]
    """For programs."""
    table: Sequence[Sequence[str]]
    """For people, with its header first."""
    figure: Any
