"""Reads the columns and target for `fsee sweep`, from a table or from PLINK genotype files."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._cli.reading import read_dataset
from fsee._encode.codes import Codes, genotype_table, table_of
from fsee._encode.dataset import Target
from fsee._phrases import counted, listed
from fsee._read.files import ReadOptions
from fsee._read.files.plink import PlinkSet
from fsee._report.files import dataset_lines, dataset_summary

Names = Sequence[str] | None

PHENOTYPE = "phenotype"


class SweepInput(NamedTuple):
    names: list[str]
    labels_of: Callable[[int], Sequence[str]]
    make_table: Callable[[int], _core.Table]
    outcome: Codes
    classes: Sequence[str]
    given: list[int]
    lines: list[str]
    summary: dict[str, Any]

    def cells_of(
        self, table: _core.Table, features: Sequence[int]
    ) -> tuple[NDArray[np.int64], list[str]]:
        """The class counts for each joint value of `features` that occurs, and a label for each."""
        codes = np.column_stack([_core.column_of(table, feature) for feature in features])
        cells, places = np.unique(codes, axis=0, return_inverse=True)
        counts = np.zeros((len(cells), len(self.classes)), np.int64)
        np.add.at(counts, (places.ravel(), self.outcome), 1)
        labels = list(map(self.labels_of, features))
        return counts, [
            ", ".join(names[code] for names, code in zip(labels, cell, strict=True))
            for cell in cells
        ]


def read_table(
    path: Path, reading: ReadOptions, target: str, given: Names, bins: int
) -> SweepInput:
    file, data, _ = read_dataset(path, reading, {"target": target}, bins)
    fixed = set(file.find_all(given or (), "--given"))
    if absent := sorted(fixed - set(data.schema.names)):
        raise ValueError(
            f"Column {absent[0]!r} is the target or is left out, so cannot be --given."
        )
    columns, lines = data.schema.columns, dataset_lines(file, data)
    useless = {c.name for c in columns if c.constant or c.identifier} - fixed
    if useless:
        lines.append(f"Left out as constant or as identifiers: {listed(sorted(useless), 5)}")
    kept = [index for index, column in enumerate(columns) if column.name not in useless]
    names = [columns[index].name for index in kept]
    return SweepInput(
        names=names,
        labels_of=lambda place: columns[kept[place]].labels,
        make_table=partial(table_of, data.codes[:, kept] if useless else data.codes),
        outcome=data.target.codes,
        classes=data.target.column.labels,
        given=[place for place, name in enumerate(names) if name in fixed],
        lines=lines,
        summary=dataset_summary(file, data),
    )


def read_genotypes(path: Path, given: Names, ignore: Names, bins: int) -> SweepInput:
    plink, fixed, ignored = PlinkSet.read(path), set(given or ()), set(ignore or ())
    for flag, snps in (("--ignore", ignored), ("--given", fixed)):
        if unknown := sorted(snps.difference(plink.names)):
            raise ValueError(f"{str(path)!r} has no SNP {unknown[0]!r} for {flag}.")
    if both := sorted(fixed & ignored):
        raise ValueError(f"SNP {both[0]!r} is left out, so cannot be --given.")
    if len(np.unique(plink.phenotypes[~np.isnan(plink.phenotypes)])) < 2:
        raise ValueError(f"The phenotypes in {str(path.with_suffix('.fam'))!r} do not vary.")
    people = len(plink.phenotypes)
    y = Target.of(plink.phenotypes, people, bins, "ordered")
    rows = np.flatnonzero(y.present).astype(np.uint32)
    varying = set(_core.varying_snps(plink.genotypes, people, rows))
    kept = [
        index
        for index, name in enumerate(plink.names)
        if name in fixed or (index in varying and name not in ignored)
    ]
    names, constant = [plink.names[index] for index in kept], len(plink.names) - len(varying)
    genotypes = plink.genotypes[kept] if len(kept) < len(plink.names) else plink.genotypes
    return SweepInput(
        names=names,
        labels_of=lambda place: plink.genotype_labels(kept[place]),
        make_table=partial(genotype_table, genotypes, people, rows),
        outcome=y.codes,
        classes=y.column.labels,
        given=[place for place, name in enumerate(names) if name in fixed],
        lines=list(_genotype_lines(path, plink, y, constant)),
        summary={"file": str(path), "rows": people, "rows_without_target": y.dropped},
    )


def _genotype_lines(path: Path, plink: PlinkSet, y: Target, constant: int) -> Iterator[str]:
    size = f"{counted(len(plink.names), 'SNP')} of {len(plink.phenotypes):,} people"
    yield f"Read {path}: {size}; PLINK binary"
    yield "  A missing genotype is a value of its own"
    if plink.on_sex_chromosomes:
        sexed = counted(plink.on_sex_chromosomes, "SNP")
        yield f"  {sexed} on X or Y will seem to matter if the phenotype follows sex"
    sizes = zip(y.column.labels, np.bincount(y.codes).tolist(), strict=False)
    yield f"Target {PHENOTYPE}: {listed([f'{count:,} with {name}' for name, count in sizes], 6)}"
    if y.dropped:
        yield f"Dropped {y.dropped:,} people without a phenotype"
    if constant:
        yield f"Left out {counted(constant, 'constant SNP')}"
