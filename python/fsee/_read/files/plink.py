"""A PLINK 1 binary set: genotypes in .bed, the SNPs in .bim, and the people in .fam."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Self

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
    """A row of bytes for each SNP."""
    names: list[str]
    alleles: list[tuple[str, str]]
    on_sex_chromosomes: int
    phenotypes: NDArray[np.float64]
    """NaN where unknown."""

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
        alleles = [(own[4], own[5]) for own in snps]
        sexed = sum(own[0].lower().removeprefix("chr") in _SEX_CHROMOSOMES for own in snps)
        return cls(genotypes, _names(snps), alleles, sexed, _phenotypes([own[5] for own in people]))

    def genotype_labels(self, snp: int) -> list[str]:
        """By the copies of the first allele."""
        first, second = self.alleles[snp]
        return [f"{second}/{second}", f"{first}/{second}", f"{first}/{first}", "missing"]


def _names(snps: list[list[str]]) -> list[str]:
    """A SNP without an identifier is known by its place, and one of a repeated name by its line."""
    names = [f"{own[0]}:{own[3]}" if own[1] == "." else own[1] for own in snps]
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


def _phenotypes(texts: list[str]) -> NDArray[np.float64]:
    """As in PLINK, -9 and text are unknown, and so is 0 beside controls (1) and cases (2)."""
    values = np.fromiter(map(_number, texts), float, len(texts))
    values[(values == _UNKNOWN) | np.isinf(values)] = np.nan
    known = set(values[~np.isnan(values)].tolist())
    if 2 in known and known <= {0, 1, 2}:  # 0 and 1 alone can only be meant as the two classes
        values[values == 0] = np.nan
    return values


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan
