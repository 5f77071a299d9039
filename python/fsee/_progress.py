"""The progress bar that every long job shows on standard error."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def track(items: Iterable[Item], total: int, label: str, shown: bool) -> Iterable[Item]:
    """Yields `items`, advancing a bar if `shown`."""
    if not shown:
        return items
    from rich import console, progress

    return progress.track(items, label, total, console=console.Console(stderr=True))
