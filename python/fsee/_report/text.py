"""An explanation as lines of text."""

from collections import defaultdict

from fsee._evidence import Evidence, Explanation, strength

_MAX_LISTED = 4
_MAX_NAME = 40


def printable(line: str) -> str:
    """Escapes control characters, so that a name cannot drive a terminal or break a figure."""
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)


def shortened(name: str) -> str:
    """A name that fits beside a plot."""
    line = printable(name)
    return line if len(line) <= _MAX_NAME else f"{line[: _MAX_NAME - 9]}…{line[-8:]}"


def describe(explanation: Explanation) -> list[str]:
    """Kept features one by one, then dropped ones, of which many with one reason share a line."""
    kept = [item for item in explanation.evidence if item.kept]
    dropped: dict[str, list[Evidence]] = defaultdict(list)
    for item in explanation.evidence:
        if not item.kept:
            dropped[item.reason].append(item)
    lines = [f"Kept {len(kept)} of {len(explanation)} features", *map(_line, kept)]
    if dropped:
        lines.append(f"Dropped {len(explanation) - len(kept)}")
    for reason, items in dropped.items():
        if len(items) <= _MAX_LISTED:
            lines += map(_line, items)
        else:
            names = ", ".join(item.feature for item in items[: _MAX_LISTED - 1])
            lines.append(f"  {names} and {len(items) - _MAX_LISTED + 1} more: {reason}")
    return [*lines, *explanation.notes, *(f"Warning: {text}" for text in explanation.warnings)]


def _line(item: Evidence) -> str:
    return f"  {item.feature}: {item.reason}" + (f" ({test})" if (test := strength(item)) else "")
