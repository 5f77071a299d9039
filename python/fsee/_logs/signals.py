"""A log's actions, rewards and flags, checked. Rows are counted from 0."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._encode.actions import MAX_ACTIONS
from fsee._encode.codes import Codes, as_codes
from fsee._encode.column import fit_column
from fsee._read.cells import Cells
from fsee._read.sources import Source

Flags = NDArray[np.bool_]


def action_codes(parts: Source) -> tuple[Codes, tuple[Any, ...]]:
    """Each step's action, and the user's own label for each code: a tuple, if it has parts."""
    each = [_choices(parts.name(i), parts.column(i)) for i in range(parts.width)]
    if len(each) == 1:
        return each[0]
    joint = np.zeros(parts.rows, np.int64)
    for codes, values in each:
        _, firsts, joint = np.unique(
            joint * len(values) + codes, return_index=True, return_inverse=True
        )
    if len(firsts) > MAX_ACTIONS:
        raise ValueError(
            f"The {parts.width:,} parts of the action have {len(firsts):,} different combinations; "
            f"actions must be a few repeated choices, at most {MAX_ACTIONS:,}."
        )
    return as_codes(joint), tuple(tuple(v[codes[row]] for codes, v in each) for row in firsts)


def _choices(name: str, cells: Cells) -> tuple[Codes, tuple[Any, ...]]:
    require_present(name, cells)
    column = fit_column(name, cells, 2, "category")
    if column.arity > MAX_ACTIONS or column.identifier:
        raise ValueError(
            f"{name!r} has {column.arity:,} different actions in {len(cells.numbers):,} steps; "
            f"actions must be a few repeated choices, at most {MAX_ACTIONS:,}."
        )
    return column.encode(cells), tuple(column.values)


def rewards_of(name: str, cells: Cells, needed: Flags | bool = True) -> NDArray[np.float64]:
    if cells.content not in ("number", "boolean"):
        raise ValueError(f"{name!r} must hold numbers, but it holds {_sample(cells)}.")
    require_present(name, cells, needed)
    rewards: NDArray[np.float64] = np.nan_to_num(cells.numbers.astype(float))
    if (huge := np.abs(rewards) >= 1e100).any():
        raise ValueError(f"{name!r} must be below 1e100 in size, unlike row {huge.argmax():,}.")
    return rewards


def propensities_of(name: str, cells: Cells, needed: Flags) -> NDArray[np.float64]:
    chances = rewards_of(name, cells, needed)
    if (odd := needed & ((chances <= 0) | (chances > 1))).any():
        raise ValueError(
            f"{name!r} must hold the chance of the action taken, above 0 and at most 1, but is "
            f"{chances[odd.argmax()]:g} in row {odd.argmax():,} (counting from 0)."
        )
    return chances


def flags_of(name: str, cells: Cells, needed: Flags | bool = True) -> Flags:
    require_present(name, cells, needed)
    odd = ~np.isin(cells.numbers, (0, 1)) & ~np.isnan(cells.numbers)
    if cells.content not in ("number", "boolean") or odd.any():
        found = cells.take(odd) if odd.any() else cells
        raise ValueError(f"{name!r} must be true or false, or 1 or 0, but holds {_sample(found)}.")
    flags: Flags = cells.numbers == 1
    return flags


def require_present(name: str, cells: Cells, needed: Flags | bool = True) -> None:
    if (missing := np.isnan(cells.numbers) & needed).any():
        raise ValueError(f"{name!r} has no value in row {missing.argmax():,} (counting from 0).")


def _sample(cells: Cells) -> str:
    if cells.content in ("date", "duration"):
        return f"{cells.content}s"
    if words := [text for text in cells.levels if not re.fullmatch(r"[-+]?\d*\.?\d+", text)]:
        return repr(words[0])
    return repr(cells.value(np.nanmax(cells.numbers).item()))
