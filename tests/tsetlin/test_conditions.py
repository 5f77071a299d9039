import numpy as np
import pandas as pd
import pytest

from fsee._encode.schema import Schema
from fsee._report.rules import read_rules
from fsee._tables.bits import BitLayout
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
    model = TsetlinModel(
        schema, layout, np.arange(2), Settings(2, 1, 2.0, 1, 0.1, 2, prune=False), 0
    )
    automata, *rest = model.machine.state()
    automata[:] = 0
    automata[[*set_bits, *(len(layout) + bit for bit in clear_bits)]] = 255
    model.machine.restore(automata, *rest)
    model.train(layout.samples(schema.encode(TABLE)), np.zeros(5, np.uint16), epochs=0, threads=1)
    assert list(map(str, read_rules(model))) == [expected] * (expected is not None)
