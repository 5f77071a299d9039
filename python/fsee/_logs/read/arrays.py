"""Reads a log that comes as observations, actions, rewards, next observations and flags."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fsee._encode.schema import TableCodes
from fsee._logs.encoded import EncodedLog, Origins
from fsee._logs.read.features import kinds_of, text_kept_whole, without_index
from fsee._logs.read.next_states import aligned, encoded_alike, endings_of, recorded
from fsee._logs.read.resets import Chain, Mode
from fsee._logs.read.signals import ActionCodes, Flags, action_codes, flags_of, rewards_of
from fsee._logs.reals import RealValues
from fsee._logs.vectors import open_log
from fsee._read.cells import Cells
from fsee._read.nested import is_nested, leaves, rebuilt, stacked
from fsee._read.sources import open_column

_DONES = (
    "Every truncated step is also terminated, and was read as an end of the task. If `terminated` "
    "is stable-baselines3's dones, give dones * (1 - timeouts) in its place."
)
_FEWEST_UNFILLED = 32


def read_arrays(
    parts: list[Any], bins: int, categorical: list[str], mode: Mode | None
) -> EncodedLog:
    if parts[3] is None:
        raise ValueError("next_observations is None; for one row a step, use from_steps.")
    parts, n_envs = _one_row_a_step(list(map(_plain, parts)))
    whole = text_kept_whole(categorical)
    before, warnings = without_index(open_log(parts[0], whole))
    after = aligned(without_index(open_log(parts[3], whole))[0], before)
    _require_rows("next_observations", after.rows, before.rows)
    codes, labels, merged = _actions(parts[1], before.rows)
    paid = rewards_of(*_column("rewards", _summed(parts[2]), before.rows))
    never = np.zeros(before.rows, bool)
    over, cut = (
        never if part is None else flags_of(*_column(name, part, before.rows))
        for name, part in (("terminated", parts[4]), ("truncated", parts[5]))
    )

    known = recorded(after)
    kinds = kinds_of(categorical, before)
    schema, states, next_states, raw = encoded_alike(before, after, known, bins, kinds)
    chain = Chain(states, next_states, codes, paid, over, cut, last=never, environments=n_envs)
    resets = chain.resets(mode, guess=True)
    if resets.hide_final_states:
        known &= ~cut
    warnings += resets.warnings
    if cut.any() and over[cut].all():
        warnings.append(_DONES)
    blank = (paid == 0) & (codes == codes[-1]) & ~(over | cut)
    if (unfilled := _unfilled_rows(blank, states, next_states)) >= _FEWEST_UNFILLED:
        warnings.append(
            f"The last {unfilled:,} rows are all alike, with reward 0. If they are the unfilled "
            "part of a replay buffer, cut each array at the buffer's position."
        )
    places = np.arange(before.rows, dtype=np.int64)
    rows = np.delete(places, resets.rows)
    return EncodedLog(
        schema=schema,
        action_labels=labels,
        states=states,
        next_states=next_states,
        raw=raw,
        actions=codes,
        rewards=paid,
        endings=endings_of(over, known),
        rows=rows,
        warnings=tuple(warnings),
        action_names=(),
        following=chain.following(rows),
        reals=RealValues.of_pair(schema, before, after),
        origins=Origins(before.rows, places, merged_actions=merged),
        truncates=bool(cut.any()),
    )


def _plain(part: Any) -> Any:
    """Converts a deque to a list and a tensor to an array; returns anything else unchanged."""
    is_tensor = hasattr(part, "__array__") and getattr(part, "ndim", 0) > 1
    if is_tensor and not hasattr(part, "columns"):
        return np.asanyarray(part)
    return list(part) if isinstance(part, deque) else part


def _one_row_a_step(parts: list[Any]) -> tuple[list[Any], int | None]:
    """Flattens a log shaped (steps, environments, ...), and gives the number of environments."""
    rewards = parts[2]
    if not isinstance(rewards, np.ndarray | list | tuple) or not np.ndim(rewards[:1]) > 1:
        return parts, None
    lead = len(rewards), len(rewards[0])
    trees = [None if part is None else _as_arrays(part, lead) for part in parts]
    if any(tree is None and part is not None for tree, part in zip(trees, parts, strict=True)):
        return parts, None

    def flat(tree: Any) -> Any:
        arrays = [leaf.reshape(-1, *leaf.shape[2:]) for _, leaf in leaves(tree)]
        if isinstance(tree, tuple):  # a tuple of arrays would be taken for a list of rows
            return np.column_stack([a.reshape(len(a), -1) for a in arrays])
        return rebuilt(tree, iter(arrays))

    return [None if tree is None else flat(tree) for tree in trees], lead[1]


def _as_arrays(part: Any, lead: tuple[int, int]) -> Any:
    """`part` as an array or a nest of arrays, or None unless every shape starts with `lead`."""
    if not isinstance(part, np.ndarray | list | tuple | Mapping):
        return None
    if isinstance(part, Mapping) or len(part) == lead[0]:
        part = stacked(part) if is_nested(part) else part if hasattr(part, "shape") else list(part)
    try:
        arrays = [np.asanyarray(leaf) for _, leaf in leaves(part)]
    except ValueError:
        return None
    return rebuilt(part, iter(arrays)) if all(a.shape[:2] == lead for a in arrays) else None


def _actions(given: Any, rows: int) -> ActionCodes:
    if not np.iterable(given) and not hasattr(given, "columns"):
        raise ValueError("actions must hold one action for each step.")
    if isinstance(given, list | tuple | np.ndarray):
        _require_rows("actions", len(given), rows)
    parts = open_log(given, lambda _: True)
    _require_rows("actions", parts.rows, rows)
    if parts.names is None:
        names = [f"actions[{i}]" for i in range(parts.width)] if parts.width > 1 else ["actions"]
        parts = replace(parts, names=tuple(names))
    found = action_codes(parts)
    if not is_nested(given):
        return found
    tree = stacked(given)  # nested actions keep their form, as the environment takes them
    arrays = [np.asarray(leaf) for _, leaf in leaves(tree)]
    firsts = np.unique(found.codes, return_index=True)[1]
    labels = tuple(
        rebuilt(tree, (a[row].copy() if a.ndim > 1 else a.item(row) for a in arrays))
        for row in firsts
    )
    return found._replace(labels=labels)


def _unfilled_rows(blank: Flags, states: TableCodes, next_states: TableCodes) -> int:
    """How many trailing rows are flagged `blank` and share one state, as in an unfilled buffer."""
    count = int(np.argmin(blank[::-1]))
    tail = slice(len(blank) - count, None)
    alike = (states[tail] == states[-1]).all(axis=1) & (next_states[tail] == states[-1]).all(axis=1)
    return count if alike.all() else int(np.argmin(alike[::-1]))


def _summed(rewards: Any) -> Any:
    """Sums each step's reward components, if `rewards` has a column for each."""
    is_table = isinstance(rewards, np.ndarray) and rewards.ndim == 2 and rewards.dtype.kind in "fiu"
    return rewards.sum(axis=1) if is_table else rewards


def _column(name: str, given: Any, rows: int) -> tuple[str, Cells]:
    _, cells = open_column(given, name)
    _require_rows(name, len(cells.numbers), rows)
    return name, cells


def _require_rows(name: str, found: int, rows: int) -> None:
    if found != rows:
        raise ValueError(f"observations has {rows:,} rows, but {name} has {found:,}.")
