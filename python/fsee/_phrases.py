"""Wording that the explanations share."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def listed(
    items: Sequence[Item], most: int, name: Callable[[Item], str] = str, last: str = "and"
) -> str:
    """Such as "a, b and 3 more". Only the items that are shown are named."""
    names = [name(item) for item in items[:most]]
    if len(items) > most:
        names.append(f"{len(items) - most:,} more")
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)
