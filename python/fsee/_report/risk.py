"""A table from points to risk, for a class so rare that it is seldom the prediction."""

import math
from collections.abc import Iterator

from fsee._report.sections import Table
from fsee._tables.tsetlin import TsetlinModel

_RARE = 0.25
_HEADER = "Points", "Predicted", "Observed", "Lift", "Rows", "Recall"
_CAPTION = (
    "Each line is a group of held-out rows, the riskiest first. Points are the class's typical "
    "lead over the other. Lift is the observed risk over that of all rows. Rows and recall are the "
    "shares of all rows, and of this class, in the line and those above it."
)


def rare_class(model: TsetlinModel) -> int | None:
    is_rare = len(model.classes) == 2 and model.rates.min() <= _RARE
    return int(model.rates.argmin()) if is_rare else None


def risk_table(model: TsetlinModel, target: str) -> Iterator[Table]:
    score, rare = model.held_out, rare_class(model)
    if rare is None or score is None or not score.beats_baseline:
        return
    bins = score.calibration_of(rare)[::-1]
    total, cases = sum(rows for *_, rows in bins), sum(share * rows for _, share, rows in bins)
    lines, above, caught = [], 0.0, 0.0
    for chance, share, rows in bins:
        above, caught = above + rows, caught + share * rows
        points = math.log(max(chance, 1e-12) / max(1 - chance, 1e-12)) / model.unit
        risks = f"{chance:.1%}", f"{share:.1%}", f"{share * total / cases:.1f}"
        lines.append((f"{points:+z,.0f}", *risks, f"{above / total:.0%}", f"{caught / cases:.0%}"))
    title = f"The risk that {target} is {model.classes.tolist()[rare]}"
    yield Table(title, _HEADER, lines, _HEADER, _CAPTION)
