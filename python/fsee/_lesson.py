"""What a Tsetlin estimator learns from: the table and its rows, less what would mislead it."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from fsee import _core
from fsee._encode.dataset import Dataset, Target
from fsee._report.labels import lookalike_warnings, subjects_warning
from fsee._tables.examples import Examples
from fsee._tables.related import Given, Rows
from fsee._tables.scales import Loss, tamed
from fsee._tables.weights import Floats

_MOST_COUNTED_ROWS = 100_000
"""Counts are scaled down to this many rows, since no more are used to fit the weights of rules."""


class Lesson(NamedTuple):
    data: Dataset
    examples: Examples
    relation: str | None


def lesson_of(
    data: Dataset,
    given: Given,
    examples_of: Callable[[Target, Floats], Examples],
    loss: Loss = "auto",
) -> Lesson:
    """Finds how the rows are related, and warns of the columns that are left out."""
    rows = Rows.of(data, given, _MOST_COUNTED_ROWS)
    data, relation = rows.data, rows.relation
    weights = rows.weights if rows.copies is None else rows.weights * rows.copies
    examples = examples_of(data.target, weights)
    examples = replace(examples, blocks=relation.blocks, in_order=relation.in_order)
    table, target = data.table, data.target.core()
    copies = _core.target_copies(table, target, data.usable)
    others = sorted(set(data.usable) - set(copies))
    is_needed = bool(copies) and not _core.any_predicts(table, target, others)
    warn_of_columns(data, [] if is_needed else copies, rows.names)
    if examples.is_real:
        examples = tamed(examples, data, loss)
    # A copy of the dataset lets go of the table.
    data = replace(data if is_needed else data.leaving_out(copies))
    return Lesson(data, examples, rows.description())


def warn_of_columns(
    data: Dataset, target_copies: Sequence[int] = (), subjects: Sequence[int] = ()
) -> None:
    columns = data.schema.columns
    texts = [
        f"Column {c.name!r} looks like an identifier, so it is left out."
        for i, c in enumerate(columns)
        if c.identifier and i not in subjects
    ]
    texts += [subjects_warning(data.schema, subjects)] if subjects else []
    texts += [
        f"Column {columns[i].name!r} copies the target, so it is left out." for i in target_copies
    ]
    for text in (*texts, *lookalike_warnings([data.target.column, *columns])):
        warnings.warn(text, stacklevel=4)
