"""The one form in which agents, logs and tables say why a feature was kept or dropped."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from fsee._io import Saveable

_MAX_DROPPED_SHOWN = 100


@dataclass(frozen=True)
class Evidence(Saveable):
    """The verdict on one feature.

    `statistic` is the G of the deciding test, and `log_p` the natural logarithm of its calibrated
    p-value, before any correction for the search. Both are None where no test decided.
    """

    feature: str
    kept: bool
    reason: str
    statistic: float | None = None
    log_p: float | None = None

    def __str__(self) -> str:
        verdict = f"{self.feature}: {'kept' if self.kept else 'dropped'}, {self.reason}"
        return f"{verdict} ({test})" if (test := strength(self)) else verdict


def strength(item: Evidence) -> str:
    """The deciding test in words, such as "G = 41.2, p = 3e-09"; empty if there was none."""
    if item.statistic is None or item.log_p is None:
        return ""
    p = f"= {math.exp(item.log_p):.1g}" if item.log_p > math.log(1e-300) else "< 1e-300"
    return f"G = {item.statistic:,.1f}, p {p}"


@dataclass(frozen=True, repr=False)
class Explanation(Mapping[str, Evidence], Saveable):
    """Evidence by feature name, with notes on the search and warnings about the data."""

    evidence: tuple[Evidence, ...]
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.__dict__["_by_name"] = {item.feature: item for item in self.evidence}

    def __getitem__(self, feature: str) -> Evidence:
        found: Evidence = self.__dict__["_by_name"][feature]
        return found

    def __iter__(self) -> Iterator[str]:
        return (item.feature for item in self.evidence)

    def __len__(self) -> int:
        return len(self.evidence)

    def __repr__(self) -> str:
        lines = [str(item) for item in self.evidence if item.kept]
        dropped = [item for item in self.evidence if not item.kept]
        lines += map(str, dropped[:_MAX_DROPPED_SHOWN])
        if len(dropped) > _MAX_DROPPED_SHOWN:
            lines.append(f"and {len(dropped) - _MAX_DROPPED_SHOWN:,} more dropped")
        warnings = [f"Warning: {warning}" for warning in self.warnings]
        return "\n".join([*lines, *self.notes, *warnings])
