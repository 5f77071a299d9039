"""What `fsee sweep` found, for the terminal and the report, and as JSON and TSV."""

import csv
import io
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._interactions.study import ALPHA, Finding, Findings, Study
from fsee._phrases import counted, listed, p_value, sets_of
from fsee._report import plots
from fsee._report.predictions import inert
from fsee._report.sections import Document, Notes, Plot, Section, Table, how_read, warned

_ROWS_A_CELL = 5
_SETS_DRAWN, _CLASSES_DRAWN = 3, 20
_SINGLES_SHOWN = 10
_NUMBERS = "Rank", "Effect", "Error", "Explains", "Chi2", "df", "Corrected p", "Repeats"
_MEMBER_COLUMNS = {"ID": "features", "CHR": "chromosomes", "POS": "positions"}
_NUMBER_COLUMNS = {
    "EFFECT": "effect",
    "SE": "standard_error",
    "EXPLAINED": "explained",
    "REPEATS": "repeats",
    "N": "complete_rows",
    "CHISQ": "statistic",
    "DF": "freedom",
    "CORRECTED_P": "corrected_p",
}
"""The JSON key of each column of the TSV."""


@dataclass(frozen=True)
class FindingsText:
    findings: Findings
    study: Study
    labels_of: Callable[[int], Sequence[str]]

    def document(self, file: Path, read: Sequence[str]) -> Document:
        found, order = self.findings, self.findings.order
        facts = {
            "Sets searched": f"{self.study.count(order):,}",
            "Columns in a set": order,
            "Significant": f"{len(self._significant()):,}",
        }
        untyped = "These may only tag one variant that is not in the file."
        singles = self._table("Single effects", found.singles if order > 1 else ())
        sections: list[Section] = [
            how_read(read),
            Notes("The search", list(self._search_lines())),
            self._table("Best sets", found.sets),
            self._table("Linked neighbours", found.linked, untyped),
            self._table("Smaller sets", found.smaller),
            _shortened(singles, len(found.singles)),
            *self._plots(),
            warned(self._warnings()),
        ]
        shown = [each for each in sections if not isinstance(each, Table) or each.rows]
        return Document(f"Sweep of {file.name}", facts, shown)

    def summary(self) -> dict[str, Any]:
        found, study = self.findings, self.study
        strong = [f for each in (*found.singles, *found.smaller) for f in each.features]
        return {
            "given": self._named(study.given),
            "order": found.order,
            "n_subsets": study.count(found.order),
            "rows_used": study.rows,
            "null_model": {"covariates": self._covariates(), **found.adjustment._asdict()},
            **{key: list(map(self._record, each)) for key, each in self._lists().items()},
            "strong_features": self._named(list(dict.fromkeys(strong))) if found.order > 1 else [],
            "warnings": self._warnings(),
        }

    def tsv(self) -> str:
        order = self.findings.order
        parts = dict(islice(_MEMBER_COLUMNS.items(), 3 if self.study.genome else 1))
        headings = [f"{heading}{i + 1}" for i in range(order) for heading in parts]
        writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
        writer.writerow(["KIND", *headings, *_NUMBER_COLUMNS, "P", "LOG10_P"])
        for kind, found in self._lists().items():
            for each in map(self._record, found):
                members = zip(*(each[key] for key in parts.values()), strict=True)
                cells = [inert(part) for member in members for part in member]
                cells += [None] * (len(headings) - len(cells))
                numbers = [each[key] for key in _NUMBER_COLUMNS.values()]
                numbers += [math.exp(each["log_p"]), abs(each["log_p"]) / math.log(10)]
                cells += [None if number is None else f"{number:.9g}" for number in numbers]
                writer.writerow([kind, *("NA" if cell is None else cell for cell in cells)])
        return text.getvalue()

    def _lists(self) -> dict[str, Sequence[Finding]]:
        found = self.findings
        return {
            "sets": found.sets,
            "linked_sets": found.linked,
            "smaller_sets": found.smaller,
            "single_effects": found.singles,
        }

    def _record(self, finding: Finding) -> dict[str, Any]:
        effect, error = finding.effect or (None, None)
        record: dict[str, Any] = {"features": self._named(finding.features)}
        if genome := self.study.genome:
            record["chromosomes"] = [str(genome.chromosomes[f]) or None for f in finding.features]
            record["positions"] = [int(genome.positions[f]) or None for f in finding.features]
        return record | {
            "effect": effect,
            "standard_error": error,
            "explained": self._explained(finding),
            "complete_rows": int(self._cells(finding.features)[1].sum()),
            "statistic": finding.statistic,
            "freedom": int(finding.freedom),
            "log_p": finding.log_p,
            "corrected_p": math.exp(self._corrected_log_p(finding)),
            "repeats": finding.repeats,
        }

    def _search_lines(self) -> Iterator[str]:
        found, study, added = self.findings, self.study, self.findings.adjustment
        terms = self._covariates()
        terms += [counted(added.components, "principal component")] * bool(added.components)
        terms += [counted(added.leads, "lead SNP" if study.genome else "strong column")] * bool(
            added.leads
        )
        if terms:
            yield f"Allowed for {listed(terms, 15)}."
        if study.given:
            yield f"Tested within each value of {listed(self._named(study.given), 10)}."
        if added.scale == "log link":
            yield "The single effects multiply, and a set must depart from that."
        elif added.scale:
            yield f"Fitted the phenotype's {added.scale}, on which its effects add up better."
        if added.mixed_model:
            yield "Some people are related, so findings must also pass a mixed model."
        count = len(self._significant())
        verdict = f"{count:,} {'is' if count == 1 else 'are'}" if count else "None is"
        aside = f", besides {len(found.linked):,} of linked neighbours" if found.linked else ""
        searched = f"Searched {study.count(found.order):,} {sets_of(found.order)}."
        yield f"{searched} {verdict} significant at {ALPHA}{aside}."

    def _table(self, title: str, found: Sequence[Finding], caption: str = "") -> Table:
        rows = [
            (
                str(rank),
                ", ".join(self._named(each.features)),
                self._places(each),
                *(f"{value:.3g}" for value in each.effect or ()),
                *[""] * 2 * (each.effect is None),
                f"{self._explained(each):.1%}",
                f"{each.statistic:,.1f}",
                f"{each.freedom:,.0f}",
                p_value(self._corrected_log_p(each), 2),
                f"{each.repeats:,}" if each.repeats else "",
            )
            for rank, each in enumerate(found, 1)
        ]
        return Table(
            title, ("Rank", "Columns", "Positions", *_NUMBERS[1:]), rows, _NUMBERS, caption
        )

    def _places(self, finding: Finding) -> str:
        genome, snps = self.study.genome, list(finding.features)
        if genome is None or not any(genome.chromosomes[snps]):
            return ""
        return ", ".join(f"{genome.chromosomes[f] or 0}:{genome.positions[f]}" for f in snps)

    def _plots(self) -> Iterator[Plot]:
        found, study, significant = self.findings, self.study, self._significant()
        if (genome := study.genome) and found.order > 1 and (found.sets or found.linked):
            kinds = {
                "Interaction": significant,
                "Linked neighbours": found.linked,
                "Not significant": found.sets[len(significant) :],
            }
            sets = {kind: [each.features for each in own] for kind, own in kinds.items()}
            singles = [each.features[0] for each in found.singles]
            caption = "An arc joins the SNPs of one set. The SNPs are evenly spaced, in order."
            yield Plot(
                "Along the genome", lambda: plots.genome.plot_arcs(*genome, sets, singles), caption
            )
        if not study.is_real and len(study.target.column.labels) > _CLASSES_DRAWN:
            significant = []
        for each in significant[:_SETS_DRAWN]:
            title = ", ".join(self._named(each.features))
            what = "mean" if study.is_real else "classes"
            yield Plot(
                title,
                partial(self._draw, each.features, title),
                f"The target's {what}, for each joint value.",
            )
        caption = (
            "Each column's trend, given the covariates. Columns that do nothing lie on the line."
        )
        if found.adjustment.mixed_model:
            caption += " Relatives lift these tests, which come before the mixed model."
        yield Plot(
            "Single tests", lambda: plots.genome.plot_quantiles(found.single_log_ps), caption
        )

    def _cells(self, features: Sequence[int]) -> tuple[NDArray[np.uint16], NDArray[np.bool_]]:
        """The columns' codes in each row, and whether it has them all."""
        coding = self.study.codings[0]
        codes = np.array([_core.column_of(coding.table, feature) for feature in features])
        known = [own != coding.missing[f] for own, f in zip(codes, features, strict=True)]
        return codes.T, np.all(known, axis=0)

    def _draw(self, features: Sequence[int], title: str) -> "plots.Figure":
        target, (codes, complete) = self.study.target, self._cells(features)
        cells, places = np.unique(codes[complete], axis=0, return_inverse=True)
        values = list(map(self.labels_of, features))
        labels = [
            ", ".join(own[code] for own, code in zip(values, cell, strict=True)) for cell in cells
        ]
        if self.study.is_real:
            return plots.cells.plot_means(places.ravel(), target.numbers[complete], labels, title)
        counts = np.zeros((len(cells), len(target.column.labels)), np.int64)
        np.add.at(counts, (places.ravel(), target.codes[complete]), 1)
        return plots.cells.plot_cells(counts, labels, target.column.labels, title)

    def _warnings(self) -> list[str]:
        found, study = self.findings, self.study
        if self._significant() or found.linked or found.smaller:
            return list(found.warnings)
        arities = np.array(study.codings[-1].table.arities)
        arities -= np.array(study.codings[-1].missing) == arities - 1
        cells = (
            math.prod(arities[study.given].tolist())
            * int(np.median(arities[study.features])) ** found.order
        )
        if study.rows >= _ROWS_A_CELL * cells * (
            1 if study.is_real else study.target.column.levels
        ):
            return list(found.warnings)
        return [
            *found.warnings,
            f"A set spreads the {study.rows:,} rows over about {cells:,} cells, so only a very "
            "strong effect could show. Use fewer --bins, fewer --given columns or a lower --order.",
        ]

    def _significant(self) -> Sequence[Finding]:
        bar = self.study.bar(self.findings.order)
        return [each for each in self.findings.sets if each.log_p <= bar]

    def _covariates(self) -> list[str]:
        return [*self.study.covariates, *self._named(self.study.covariate_columns)]

    def _named(self, features: Sequence[int]) -> list[str]:
        return [self.study.names[feature] for feature in features]

    def _explained(self, finding: Finding) -> float:
        """The partial R², or Cox and Snell's for classes, less what chance gives."""
        rows = max(1, self._cells(finding.features)[1].sum())
        return -math.expm1(-max(0.0, finding.statistic - finding.freedom) / rows)

    def _corrected_log_p(self, finding: Finding) -> float:
        return min(0.0, finding.log_p + math.log(self.study.count(len(finding.features))))


def _shortened(table: Table, total: int) -> Table:
    """A table of which a terminal shows only the first rows, and which a page folds."""
    if total <= _SINGLES_SHOWN:
        return table
    caption = "--output, --json and --report list them all."
    first = replace(table, rows=list(table.rows)[:_SINGLES_SHOWN], total=total, caption=caption)
    return replace(table, folded=True, lines=[line[2:] for line in first.text()][1:])
