"""The sets that a sweep ranked, as a table and in words."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fsee._phrases import counted, p_value, sets_of

_ALPHA = 0.05


class RankedSet(NamedTuple):
    features: list[str]
    statistic: float
    log_p: float
    weakest_log_p: float
    """The highest of its columns' log p's, each given the others."""


@dataclass(frozen=True)
class Ranking:
    sets: Sequence[RankedSet]
    order: int
    searched: int

    def corrected(self, log_p: float) -> float:
        """By Bonferroni, which holds however the sets overlap."""
        return min(0.0, log_p + math.log(self.searched))

    def is_significant(self, log_p: float) -> bool:
        return self.corrected(log_p) <= math.log(_ALPHA)

    def is_interaction(self, own: RankedSet) -> bool:
        return self.is_significant(max(own.log_p, own.weakest_log_p))

    def headline(self) -> str:
        found = sum(self.is_significant(own.log_p) for own in self.sets)
        searched = f"Searched {self.searched:,} {sets_of(self.order)}."
        if not found:
            return (
                f"{searched} None is significant at {_ALPHA}, once p is corrected for the search."
            )
        least = "At least " * (found == len(self.sets) < self.searched)
        return (
            f"{searched} {least}{found:,} {'is' if found == 1 else 'are'} significant at {_ALPHA}."
        )

    def rows(self) -> Iterator[tuple[str, ...]]:
        yield ("Rank", "Columns", "G", "Corrected p", "Needs every column")[: 4 + (self.order > 1)]
        for rank, own in enumerate(self.sets, 1):
            figures = f"{own.statistic:,.1f}", p_value(self.corrected(own.log_p), 2)
            needs = ("yes" if self.is_interaction(own) else "not shown",) * (self.order > 1)
            yield str(rank), ", ".join(own.features), *figures, *needs

    def warnings(self) -> list[str]:
        """Whether one strong column fills the list, with any partner."""
        passengers = [
            own
            for own in self.sets
            if self.is_significant(own.log_p) and not self.is_interaction(own)
        ]
        counts = Counter(name for own in passengers for name in own.features)
        if self.order == 1 or not counts or (commonest := counts.most_common(1)[0])[1] < 3:
            return []
        name, count = commonest
        return [
            f"{name} is in {counted(count, 'set')} whose other columns were not shown to add to "
            f"it. They may hide other sets; look past it with --given {name}."
        ]

    def summary(self) -> dict[str, Any]:
        sets = [
            {
                "features": own.features,
                "statistic": own.statistic,
                "log_p": own.log_p,
                "corrected_p": math.exp(self.corrected(own.log_p)),
                "needs_every_column": self.is_interaction(own),
            }
            for own in self.sets
        ]
        return {"order": self.order, "n_subsets": self.searched, "sets": sets}
