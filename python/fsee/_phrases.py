"""Small text helpers for errors and reports: lists, counts, p-values and printable names."""

import math
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")

# Unicode controls, line breaks, bidirectional overrides and isolates, surrogates, noncharacters.
_CONTROL = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufff9-\ufffb\ufffe\uffff]"
)
# Matches `repr`'s escapes of Unicode spaces and joiners, to undo them in names quoted by `repr`.
_QUOTED_SPACE = re.compile(
    r"(?<!\\)\\(?:x(a0|ad)|u(061c|1680|180e|200[0-9a-f]|202f|205f|2060|3000))"
)


def listed(
    items: Sequence[Item], most: int, name: Callable[[Item], str] = str, last: str = "and"
) -> str:
    """Joins items as in "a, b and 3 more". `name` is called only for the `most` that are shown."""
    names = [name(item) for item in items[:most]]
    if len(items) > most:
        names.append(f"{len(items) - most:,} more")
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def first_lines(items: Sequence[Item], most: int, rest: str) -> list[str]:
    """A line for each of the first `most` items, then "and N `rest`" if N items remain."""
    lines = list(map(str, items[:most]))
    return [*lines, f"and {len(items) - most:,} {rest}"] if len(items) > most else lines


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def p_value(log_p: float, digits: int = 1) -> str:
    return f"{math.exp(log_p):.{digits}g}" if log_p > math.log(1e-300) else "< 1e-300"


def sets_of(order: int) -> str:
    return {1: "single columns", 2: "pairs", 3: "triples"}.get(order, f"sets of {order}")


def printable(line: str) -> str:
    """Escapes control characters, so that a name cannot drive a terminal or break a figure.

    The spaces and joiners of every script stay as they are.
    """
    if line.isprintable() and "\\" not in line:
        return line
    line = _QUOTED_SPACE.sub(lambda found: chr(int(found[1] or found[2], 16)), line)
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], line)


def shortened(name: str, most: int = 40, tail: int = 8) -> str:
    """Shortens a name to `most` characters with an ellipsis, keeping its last `tail` characters."""
    line = printable(name)
    return line if len(line) <= most else f"{line[: most - tail - 1]}…{line[-tail:]}"
