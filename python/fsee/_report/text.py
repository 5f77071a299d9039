"""An explanation as lines of text."""

from collections import defaultdict

from fsee._evidence import Evidence, Explanation

_MAX_LISTED = 4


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
    return f"  {item.feature}: {item.reason}" + (f" ({item.strength})" if item.strength else "")
