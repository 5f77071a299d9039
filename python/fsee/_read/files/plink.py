"""A PLINK 1 binary set: genotypes in .bed, the SNPs in .bim, and the people in .fam."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee._read.sources import row_chunks

_MAGIC, _BY_SNP = b"\x6c\x1b", b"\x01"
_FIELDS = 6
_UNKNOWN = -9
_SEX_CHROMOSOMES = {"x", "y", "23", "24"}


@dataclass(frozen=True)
class PlinkSet:
    genotypes: NDArray[np.uint8]
    """A row for each SNP, packed as in the .bed file with four people to a byte."""
    names: list[str]
    alleles: list[tuple[str, str]]
    on_sex_chromosomes: int
    phenotypes: NDArray[np.float64]
    """Each person's phenotype, or NaN if unknown."""

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.exists():
            raise FileNotFoundError(f"There is no file {str(path)!r}.")
        with path.open("rb") as file:
            if file.read(2) != _MAGIC:
                raise ValueError(f"{str(path)!r} is not a PLINK .bed file of genotypes.")
            if file.read(1) != _BY_SNP:
                raise ValueError(
                    f"{str(path)!r} is ordered by person; rewrite it with plink --make-bed."
                )
            snps, people = (_lines(path.with_suffix(end)) for end in (".bim", ".fam"))
            row_chunks(len(people), len(snps))  # refuses a table past the limits
            shape = len(snps), -(-len(people) // 4)
            if (size := path.stat().st_size - file.tell()) != shape[0] * shape[1]:
                raise ValueError(
                    f"{str(path)!r} holds {size:,} bytes of genotypes, but the {len(snps):,} SNPs "
                    f"and {len(people):,} people of its .bim and .fam need {shape[0] * shape[1]:,}."
                )
            genotypes = np.fromfile(file, np.uint8).reshape(shape)
        alleles = [(snp[4], snp[5]) for snp in snps]
        sexed = sum(snp[0].lower().removeprefix("chr") in _SEX_CHROMOSOMES for snp in snps)
        phenotypes = known_phenotypes(np.array([_number(person[5]) for person in people]))
        return cls(genotypes, _names(snps), alleles, sexed, phenotypes)

    def genotype_labels(self, snp: int) -> list[str]:
        """The labels of 0, 1 and 2 copies of the first allele, and of a missing genotype."""
        first, second = self.alleles[snp]
        return [f"{second}/{second}", f"{first}/{second}", f"{first}/{first}", "missing"]


def _names(snps: list[list[str]]) -> list[str]:
    """Each SNP's identifier, or else chromosome:position. A repeated name gets #line appended."""
    names = [f"{snp[0]}:{snp[3]}" if snp[1] == "." else snp[1] for snp in snps]
    counts = Counter(names)
    return [f"{name}#{line}" if counts[name] > 1 else name for line, name in enumerate(names, 1)]


def _lines(path: Path) -> list[list[str]]:
    if not path.is_file():
        raise FileNotFoundError(f"A .bed file needs {str(path)!r} beside it.")
    lines = [line.split() for line in path.read_text("utf-8-sig", "replace").splitlines()]
    for number, fields in enumerate(lines, 1):
        if 0 < len(fields) < _FIELDS:
            raise ValueError(f"Line {number:,} of {str(path)!r} has fewer than {_FIELDS} fields.")
    if not any(lines):
        raise ValueError(f"{str(path)!r} is empty.")
    return list(filter(None, lines))


def known_phenotypes(values: NDArray[Any]) -> NDArray[Any]:
    """Sets PLINK's unknown phenotypes to NaN: -9, and 0 if controls are 1 and cases are 2."""
    known = values[np.isfinite(values)]
    is_case_control = 2 in known and np.isin(known, (_UNKNOWN, 0, 1, 2)).all()
    unknown = [_UNKNOWN, 0] if is_case_control else [_UNKNOWN]  # 0 and 1 alone are two classes
    return np.where(np.isin(values, unknown) | np.isinf(values), np.nan, values)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan
