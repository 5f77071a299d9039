"""Validates and encodes a log's actions, rewards, propensities and flags."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee._encode.actions import MAX_ACTIONS
from fsee._encode.codes import Codes, as_codes
from fsee._encode.column import fit_column
from fsee._read.cells import Cells
from fsee._read.sources import Source

Flags = NDArray[np.bool_]

_FLAG_WORDS = {"true": 1, "yes": 1, "y": 1, "t": 1, "1": 1}
_FLAG_WORDS |= {"false": 0, "no": 0, "n": 0, "f": 0, "0": 0}


class ActionCodes(NamedTuple):
    codes: Codes
    labels: tuple[Any, ...]
    """The user's action for each code: a tuple, if the action has parts."""
    merged: bool = False
    """Whether nearby values of a continuous action share a code."""


def action_codes(parts: Source) -> ActionCodes:
    if parts.width == 1:
        return _amounts(parts.name(0), parts.column(0)) or _choices(parts.name(0), parts.column(0))
    each = [_choices(parts.name(i), parts.column(i)) for i in range(parts.width)]
    joint = np.zeros(parts.rows, np.int64)
    for codes, values, _ in each:
        _, firsts, joint = np.unique(
            joint * len(values) + codes, return_index=True, return_inverse=True
        )
    if len(firsts) > MAX_ACTIONS:
        raise ValueError(
            f"The {parts.width:,} parts of the action have {len(firsts):,} different combinations; "
            f"actions must be one amount, or a few repeated choices, at most {MAX_ACTIONS:,}."
        )
    labels = tuple(tuple(part.labels[part.codes[row]] for part in each) for row in firsts)
    return ActionCodes(as_codes(joint), labels)


def _amounts(name: str, cells: Cells) -> ActionCodes | None:
    """Codes for a continuous action, rounded to at most MAX_ACTIONS quantiles; None if discrete."""
    require_present(name, cells)
    if cells.content != "number" or cells.has_long_integers:
        return None
    column = fit_column(name, cells, 2)
    if not column.binned or column.identifier:
        return None
    levels = np.unique(cells.numbers)
    if merged := len(levels) > MAX_ACTIONS:
        ranks = np.linspace(0, len(cells.numbers) - 1, MAX_ACTIONS).astype(np.intp)
        levels = np.unique(np.sort(cells.numbers)[ranks])
    labels = tuple(map(cells.value, levels.tolist()))
    return ActionCodes(as_codes(nearest_places(levels, cells.numbers)), labels, merged)


def nearest_places(levels: NDArray[Any], numbers: NDArray[Any]) -> NDArray[np.intp]:
    """For each number, the index of the nearest of the ascending `levels`."""
    halves = levels.astype(np.float64) / 2
    return np.searchsorted(halves[:-1] + halves[1:], numbers)


def _choices(name: str, cells: Cells) -> ActionCodes:
    require_present(name, cells)
    column = fit_column(name, cells, 2, "category")
    if column.arity > MAX_ACTIONS or column.identifier:
        raise ValueError(
            f"{name!r} has {column.arity:,} different actions in {len(cells.numbers):,} steps; "
            f"actions must be one amount, or a few repeated choices, at most {MAX_ACTIONS:,}."
        )
    return ActionCodes(column.encode(cells), tuple(column.values))


def rewards_of(name: str, cells: Cells, needed: Flags | bool = True) -> NDArray[np.float64]:
    if cells.content not in ("number", "boolean"):
        raise ValueError(f"{name!r} must hold numbers, but it holds {_sample(cells)}.")
    require_present(name, cells, needed)
    rewards: NDArray[np.float64] = np.nan_to_num(cells.numbers.astype(float))
    if (huge := np.abs(rewards) >= 1e100).any():
        raise ValueError(f"{name!r} must be below 1e100 in size, unlike row {huge.argmax():,}.")
    return rewards


def propensities_of(name: str, cells: Cells, needed: Flags, densities: bool) -> NDArray[np.float64]:
    """Validates propensities. `densities` are scaled to at most 1, as only their ratios matter."""
    chances = rewards_of(name, cells, needed)
    if densities:
        chances /= max(chances[needed].max(), 1)
    if (odd := needed & ((chances <= 0) | (chances > 1))).any():
        raise ValueError(
            f"{name!r} must hold the chance of the action taken, above 0 and at most 1, but is "
            f"{chances[odd.argmax()]:g} in row {odd.argmax():,} (counting from 0)."
        )
    return chances


def flags_of(name: str, cells: Cells, needed: Flags | bool = True) -> Flags:
    require_present(name, cells, needed)
    words = [_FLAG_WORDS.get(text.strip().casefold()) for text in cells.levels]
    if words and None not in words:
        places = np.nan_to_num(cells.numbers, nan=-1).astype(np.intp)
        cells = Cells(np.array([*words, np.nan])[places], "boolean")
    odd = ~np.isin(cells.numbers, (0, 1)) & ~np.isnan(cells.numbers)
    if cells.content not in ("number", "boolean") or odd.any():
        found = cells.take(odd) if odd.any() else cells
        raise ValueError(
            f"{name!r} must be true or false, yes or no, or 1 or 0, but holds {_sample(found)}."
        )
    flags: Flags = cells.numbers == 1
    return flags


def ranks_of(columns: Mapping[str, Cells], rows: int, ordered: bool = False) -> NDArray[np.int64]:
    """Each row's dense lexicographic rank by `columns`. If `ordered`, refuses unordered text."""
    ranks = np.zeros(rows, np.int64)
    for name, cells in columns.items():
        require_present(name, cells)
        if ordered and cells.content == "text" and not cells.ranked:
            raise ValueError(f"{name!r} holds text, which does not put steps in order.")
        found, places = np.unique(cells.sortable, return_inverse=True)
        joint = ranks * len(found) + places
        ranks = np.unique(joint, return_inverse=True)[1] if ranks.any() else places
    return ranks


def require_present(name: str, cells: Cells, needed: Flags | bool = True) -> None:
    if (missing := np.isnan(cells.numbers) & needed).any():
        raise ValueError(f"{name!r} has no value in row {missing.argmax():,} (counting from 0).")


def _sample(cells: Cells) -> str:
    if cells.content in ("date", "duration"):
        return f"{cells.content}s"
    if words := [text for text in cells.levels if not re.fullmatch(r"[-+]?\d*\.?\d+", text)]:
        return repr(min(words, key=lambda word: word.casefold() in _FLAG_WORDS))
    return repr(cells.value(np.nanmax(cells.numbers).item()))
