import numpy as np
import pandas as pd
import pytest

from fsee import _core
from fsee._encode.schema import Schema
from fsee._report.rules import read_rules
from fsee._tables.bits import BitLayout
from fsee._tables.examples import Examples
from fsee._tables.tsetlin import TsetlinModel
from fsee._tables.tsetlin_settings import Settings

TABLE = pd.DataFrame(
    {
        "age": [20, 30, 40, 50, None],  # bits 0 to 2 are thresholds, and 3 is missing
        "job": ["a", "b", "c", "a", "a"],  # bits 4 to 6
        "smoker": [True, False, True, True, True],  # bit 7
    }
)


@pytest.mark.parametrize(
    ("set_bits", "clear_bits", "expected"),
    [
        ([0, 1], [3], "age > 30"),
        ([0], [2], "20 < age <= 40"),
        ([0], [1, 2], "age = 30"),
        ([], [1, 2, 3], "age <= 30"),
        ([], [1], "(age <= 30 or age is missing)"),
        ([3], [0], "age is missing"),
        ([], [3], "age is not missing"),
        ([5, 7], [4], "job = b and smoker"),
        ([], [4, 7], "job != a and not smoker"),
        ([], [4, 6], "job not in {a, c}"),
        ([4, 5], [], None),
        ([2], [1], None),
    ],
)
def test_literals_fold_into_one_condition_a_column(set_bits, clear_bits, expected):
    schema = Schema.fit(TABLE)
    layout = BitLayout.fit(schema, schema.encode(TABLE))
    literals = np.uint32([*set_bits, *(len(layout) + bit for bit in clear_bits)])
    clauses = _core.WeightedClauses(
        literals, np.uint32([len(literals)]), np.uint16([0]), np.int32([1])
    )
    settings, zeros = Settings(2, 1, 2.0, 1, 0.1, 2), np.zeros(2)
    model = TsetlinModel(schema, layout, np.arange(2), settings, 0, clauses, zeros, 1.0, zeros)
    rows = Examples(np.zeros(5, np.uint16), np.arange(2), np.ones(5), np.ones(2), np.empty(0))
    model.count_shares(layout.samples(schema.encode(TABLE)), rows)
    assert list(map(str, read_rules(model))) == [expected] * (expected is not None)
