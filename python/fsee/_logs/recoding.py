"""Recodes some features of a log as labels or as constants."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fsee._encode.codes import Codes
from fsee._encode.column import Column, fit_column
from fsee._logs.encoded import EncodedLog
from fsee._logs.inputs import numbers_at
from fsee._read.cells import Cells


def as_labels(data: EncodedLog, features: Sequence[int]) -> EncodedLog:
    """Reads the features as categories. A number that the log lacks becomes an unseen label."""
    rows, recoded = np.arange(len(data.actions)), {}
    for feature in features:
        cells = Cells(numbers_at(data, feature, rows, rows), "number")
        column = fit_column(data.schema.names[feature], cells, 2, "category")
        column = replace(column, has_other=True)
        recoded[feature] = column, column.encode(cells)
    return _with_columns(data, recoded)


def as_constants(data: EncodedLog, features: Sequence[int]) -> EncodedLog:
    """Blanks the features, but keeps their names and places, so the user's rows still fit."""
    zeros = np.zeros(2 * len(data.actions), np.uint16)
    blank = Column("", "category", "number", (0,), constant=True)
    names = data.schema.names
    return _with_columns(data, {f: (replace(blank, name=names[f]), zeros) for f in features})


def _with_columns(data: EncodedLog, recoded: Mapping[int, tuple[Column, Codes]]) -> EncodedLog:
    """Replaces features. Each new array holds the states' codes, then the next states' codes."""
    columns = [recoded.get(f, (column,))[0] for f, column in enumerate(data.schema.columns)]
    schema = replace(data.schema, columns=tuple(columns))
    dtype: Any = np.uint8 if max(schema.arities) < 256 else np.uint16
    states, next_states = (
        (data.schema.encode(table) if data.raw else table).astype(dtype)
        for table in (data.states, data.next_states)
    )
    for feature, (_, codes) in recoded.items():
        states[:, feature], next_states[:, feature] = np.split(codes, 2)
    reals = data.reals and data.reals.without(recoded.keys())
    return replace(
        data, schema=schema, states=states, next_states=next_states, raw=False, reals=reals
    )
