import pandas as pd
import pytest

from fsee._data.table import TableSchema
from fsee._tsetlin.bits import BitLayout
from fsee._tsetlin.conditions import Conditions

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
    schema = TableSchema.fit(TABLE)
    layout = BitLayout.fit(schema, schema.encode(TABLE))
    conditions = Conditions(schema, layout)
    folded = conditions.fold([*set_bits, *(len(layout) + bit for bit in clear_bits)])
    assert (folded and " and ".join(conditions.text(*part) for part in folded)) == expected
