"""Reads the SNPs, phenotype and covariates of `fsee sweep` from PLINK's files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._cli.sweep_input import Names, SweepInput
from fsee._encode.codes import genotype_table
from fsee._encode.dataset import Target
from fsee._encode.spellings import spelling_key
from fsee._interactions.study import Coding, Floats, Genome, Study
from fsee._phrases import counted, listed
from fsee._read.files.plink import PlinkSet, known_phenotypes, read_traits, trait_numbers

_PHENOTYPE = "phenotype"
_MISSING = 3
_MOST_LABELS = 200


@dataclass(frozen=True)
class PlinkOptions:
    pheno: Path | None = None
    covar: Path | None = None
    maf: float | None = None
    geno: float | None = None


def read_genotypes(
    path: Path,
    options: PlinkOptions,
    target: str | None,
    given: Names,
    covariates: Names,
    ignore: Names,
    bins: int,
    threads: int,
) -> SweepInput:
    plink = PlinkSet.read(path)
    name, phenotypes = _phenotypes(plink, options.pheno, target)
    traits = _covariates(plink, options.covar, covariates, phenotypes)
    has_phenotype = ~np.isnan(phenotypes)
    complete = has_phenotype & np.all([list(map(bool, own)) for own in traits.values()], axis=0)
    if len(np.unique(phenotypes[complete])) < 2:
        source = str(options.pheno or path.with_suffix(".fam"))
        among = " among the people with every covariate" if (has_phenotype > complete).any() else ""
        advice = "" if options.pheno or has_phenotype.any() else " Give them with --pheno."
        raise ValueError(f"The phenotypes in {source!r} do not vary{among}.{advice}")
    people, rows = len(phenotypes), np.flatnonzero(complete).astype(np.uint32)
    y = Target.of(phenotypes[rows], len(rows), bins, "ordered")

    fixed, ignored = (
        _places(plink, path, given, "--given"),
        _places(plink, path, ignore, "--ignore"),
    )
    if both := sorted(fixed & ignored):
        raise ValueError(f"SNP {plink.names[both[0]]!r} is left out, so cannot be --given.")
    is_kept, left_out = np.ones(len(plink.names), bool), []
    is_kept[list(ignored)] = False
    for reason, fails in _filters(plink, rows, options):
        fails[list(fixed)] = False
        if count := np.count_nonzero(is_kept & fails):
            left_out.append(f"Left out {counted(int(count), 'SNP')} {reason}")
        is_kept &= ~fails
    if not (kept := np.flatnonzero(is_kept).tolist()):
        raise ValueError(f"No SNP of {str(path)!r} is left. {'. '.join(left_out)}.")

    make_table = partial(
        genotype_table, plink.genotypes if is_kept.all() else plink.genotypes[kept], people, rows
    )
    adjusted = {"sex": _indicators("sex", [plink.sexes[row] for row in rows])}
    for trait, fields in traits.items():
        numbers = trait_numbers(trait, some := [fields[row] for row in rows])
        adjusted.setdefault(trait, []).extend(
            _indicators(trait, some) if numbers is None else [numbers]
        )
    study = Study(
        names=[plink.names[snp] for snp in kept],
        codings=[Coding(make_table, make_table(threads), [_MISSING] * len(kept))],
        target=y,
        features=[place for place, snp in enumerate(kept) if snp not in fixed],
        given=[place for place, snp in enumerate(kept) if snp in fixed],
        covariates={trait: parts for trait, parts in adjusted.items() if parts},
        genome=Genome(plink.chromosomes[kept], plink.positions[kept]),
    )
    without = people - int(has_phenotype.sum())
    lines = [
        f"Read {path}: {counted(len(plink.names), 'SNP')} of {people:,} people; PLINK binary",
        f"Target {name}: {_described(study)}",
        *[f"Dropped {without:,} without a phenotype"] * bool(without),
        *[f"Dropped {people - without - len(rows):,} without every covariate"]
        * (without + len(rows) < people),
        *left_out,
    ]
    summary = {"file": str(path), "rows": people, "rows_without_target": without}
    return SweepInput(study, lambda place: plink.genotype_labels(kept[place]), lines, summary)


def _phenotypes(plink: PlinkSet, path: Path | None, target: str | None) -> tuple[str, Floats]:
    if path is None:
        if (target or _PHENOTYPE).lower() != _PHENOTYPE:
            raise ValueError(
                "A .bed file takes no --target without --pheno: its target is the phenotype in "
                "its .fam file."
            )
        return _PHENOTYPE, plink.phenotypes
    columns = read_traits(path, plink.people, _PHENOTYPE)
    [name] = _chosen(columns, [target], path, "--target") if target else list(columns)[:1]
    if (numbers := trait_numbers(name, columns[name])) is None:
        raise ValueError(f"The phenotype {name!r} holds text. Write controls as 1 and cases as 2.")
    return name, known_phenotypes(numbers)


def _covariates(
    plink: PlinkSet, path: Path | None, names: Names, phenotypes: Floats
) -> dict[str, list[str]]:
    if path is None:
        if names:
            raise ValueError("With a .bed file, --covariate names a column of the --covar file.")
        return {}
    columns = read_traits(path, plink.people, "covariate")
    chosen = _chosen(columns, names, path, "--covariate") if names else columns

    def is_the_phenotype(name: str) -> bool:
        numbers, known = trait_numbers(name, columns[name]), ~np.isnan(phenotypes)
        return numbers is not None and np.array_equal(numbers[known], phenotypes[known])

    return {name: columns[name] for name in chosen if not is_the_phenotype(name)}


def _chosen(
    columns: dict[str, list[str]], names: Sequence[str], path: Path, flag: str
) -> Sequence[str]:
    if absent := [name for name in names if name not in columns]:
        raise ValueError(
            f"{str(path)!r} has no column {absent[0]!r} for {flag}; "
            f"it has {listed(list(columns), 8, repr)}."
        )
    return names


def _places(plink: PlinkSet, path: Path, names: Names, flag: str) -> set[int]:
    wanted = set(names or ())
    if unknown := sorted(wanted.difference(plink.names)):
        raise ValueError(f"{str(path)!r} has no SNP {unknown[0]!r} for {flag}.")
    return {place for place, name in enumerate(plink.names) if name in wanted}


def _filters(
    plink: PlinkSet, rows: NDArray[np.uint32], options: PlinkOptions
) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """Each reason to leave SNPs out, and the SNPs to which it applies in the people `rows`."""
    counts = _core.genotype_counts(plink.genotypes, len(plink.people), rows).reshape(-1, 4)
    copies, alleles = counts[:, :_MISSING] @ [0, 1, 2], 2 * counts[:, :_MISSING].sum(axis=1)
    yield "with a negative position", plink.positions < 0
    if options.geno is not None:
        yield "by --geno", counts[:, _MISSING] / len(rows) > options.geno
    if options.maf is not None:
        yield (
            "by --maf",
            np.minimum(copies, alleles - copies) / np.maximum(alleles, 1) < options.maf,
        )
    yield "in which all are alike", np.count_nonzero(counts[:, :_MISSING], axis=1) < 2


def _indicators(name: str, labels: list[str]) -> list[Floats]:
    distinct, codes = np.unique(list(map(spelling_key, labels)), return_inverse=True)
    if len(distinct) > _MOST_LABELS:
        raise ValueError(
            f"The covariate {name!r} has {len(distinct):,} labels, "
            f"past the limit of {_MOST_LABELS}."
        )
    return [(codes == code).astype(float) for code in range(1, len(distinct))]


def _described(study: Study) -> str:
    target = study.target
    if study.is_real:
        return f"numbers from {target.numbers.min():g} to {target.numbers.max():g}"
    sizes = zip(target.column.labels, np.bincount(target.codes).tolist(), strict=False)
    return listed([f"{count:,} with {label}" for label, count in sizes], 2)
