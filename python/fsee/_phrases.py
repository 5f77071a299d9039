"""The small pieces of wording that errors and reports share."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_MAX_NAME = 40


def listed(
    items: Sequence[Item], most: int, name: Callable[[Item], str] = str, last: str = "and"
) -> str:
    """Such as "a, b and 3 more". Only the items that are shown are named."""
    names = [name(item) for item in items[:most]]
    if len(items) > most:
        names.append(f"{len(items) - most:,} more")
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def first_lines(items: Sequence[Item], most: int, rest: str) -> list[str]:
    """A line for each of the first items, then one such as "and 3 more `rest`"."""
    lines = list(map(str, items[:most]))
    return lines + [f"and {len(items) - most:,} {rest}"] * (len(items) > most)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def sets_of(order: int) -> str:
    return {1: "single columns", 2: "pairs", 3: "triples"}.get(order, f"sets of {order}")


def printable(line: str) -> str:
    """Escapes control characters, so that a name cannot drive a terminal or break a figure."""
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)


def shortened(name: str) -> str:
    """A name that fits beside a plot."""
    line = printable(name)
    return line if len(line) <= _MAX_NAME else f"{line[: _MAX_NAME - 9]}…{line[-8:]}"
