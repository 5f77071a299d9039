"""The column sets that `fsee sweep` ranked against the target, as a table and in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fsee._jobs.interactions import ALPHA, RankedSet, Ranking
from fsee._phrases import listed, p_value, sets_of
from fsee._report.sections import Table

_ROWS_A_CELL = 5


@dataclass(frozen=True)
class RankingText:
    ranking: Ranking
    names: Sequence[str]
    rows: int
    classes: int

    def findings(self) -> list[str]:
        ranking = self.ranking
        found = len(ranking.significant())
        count = f"{found:,} {'is' if found == 1 else 'are'}" if found else "None is"
        least = "At least " if found == len(ranking.sets) < ranking.searched else ""
        each = ", with each column adding to the rest" if ranking.order > 1 else ""
        searched = f"Searched {ranking.searched:,} {sets_of(ranking.order)}."
        lines = [f"{searched} {least}{count} significant at {ALPHA}{each}."]
        if ranking.strong:
            more = " (the strongest)" if ranking.crowded else ""
            lines.append(f"{self._strong_heading}{more}: {listed(self.named(ranking.strong), 10)}")
        return lines

    def table(self) -> Table:
        rows = [
            (
                str(rank),
                ", ".join(self.named(ranked.features)),
                f"{ranked.statistic:,.1f}",
                p_value(self._corrected_log_p(ranked), 2),
                ", ".join(self.named([f for f in ranked.features if f in self.ranking.strong])),
            )
            for rank, ranked in enumerate(self.ranking.sets, 1)
        ]
        header = "Rank", "Columns", "G", "Corrected p", self._strong_heading
        return Table("Best sets", header, rows, numeric=("Rank", "G", "Corrected p"))

    def warnings(self) -> list[str]:
        ranking, found = self.ranking, []
        if ranking.crowded:
            found.append(
                "So many columns matter without help that they may hide sets of fainter ones. "
                "`fsee select` finds the few that hold all that the table says."
            )
        cells = max((ranked.cells for ranked in ranking.sets), default=0)
        if not ranking.significant() and self.rows < _ROWS_A_CELL * cells * self.classes:
            found.append(
                f"A set spreads the {self.rows:,} rows over as many as {cells:,} cells of "
                f"{self.classes:,} classes, so only a very strong effect could show. Use fewer "
                "--bins, fewer --given columns or a lower --order."
            )
        return found

    def summary(self) -> dict[str, Any]:
        ranking = self.ranking
        sets = [
            {
                "features": self.named(ranked.features),
                "statistic": ranked.statistic,
                "log_p": ranked.log_p,
                "corrected_p": math.exp(self._corrected_log_p(ranked)),
            }
            for ranked in ranking.sets
        ]
        return {
            "order": ranking.order,
            "n_subsets": ranking.searched,
            "sets": sets,
            "strong_features": self.named(ranking.strong),
            "warnings": self.warnings(),
        }

    def named(self, features: Sequence[int]) -> list[str]:
        return [self.names[feature] for feature in features]

    @property
    def _strong_heading(self) -> str:
        return "Significant alone" if self.ranking.order == 2 else "Significant in a smaller set"

    def _corrected_log_p(self, ranked: RankedSet) -> float:
        """The Bonferroni-corrected log p-value of the set's least significant column."""
        return min(0.0, ranked.weakest_log_p + math.log(self.ranking.searched))
