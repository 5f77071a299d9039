"""PLINK 1's files: genotypes in .bed, SNPs in .bim, people in .fam, and their traits in others."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee._read.files.options import MISSING
from fsee._read.sources import row_chunks

RAW_HEADER = ["FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"]

_MAGIC, _BY_SNP = b"\x6c\x1b", b"\x01"
_FEWEST_FIELDS = 5
_UNKNOWN = -9
_CHROMOSOMES = {"0": "", "23": "X", "24": "Y", "25": "XY", "26": "MT", "M": "MT"}
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_CONVERTED = {".vcf": "--vcf {name}", ".bcf": "--bcf {name}", ".pgen": "--pfile {stem}"}

Lines = dict[int, list[str]]
"""The fields of each line, by its number."""


@dataclass(frozen=True)
class PlinkSet:
    genotypes: NDArray[np.uint8]
    """A row for each SNP, packed as in the .bed file with four people to a byte."""
    names: list[str]
    alleles: list[tuple[str, str]]
    chromosomes: NDArray[np.str_]
    """Empty for a SNP that is not placed."""
    positions: NDArray[np.int64]
    """Negative for a SNP that is to be left out."""
    people: list[tuple[str, str]]
    sexes: list[str]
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
            bim, fam = (_companion(path.with_suffix(end)) for end in (".bim", ".fam"))
            row_chunks(len(fam), len(bim))  # refuses a table past the limits
            shape = len(bim), -(-len(fam) // 4)
            if (size := path.stat().st_size - file.tell()) != shape[0] * shape[1]:
                raise ValueError(
                    f"{str(path)!r} holds {size:,} bytes of genotypes, but the {len(bim):,} SNPs "
                    f"and {len(fam):,} people of its .bim and .fam need {shape[0] * shape[1]:,}."
                )
            genotypes = np.fromfile(file, np.uint8).reshape(shape)
        # A line of five fields has no centimorgans.
        snps = [(*snp[:2], *(snp[2:] if len(snp) == 5 else snp[3:6])) for snp in bim.values()]
        positions = np.array([_number(snp[2]) for snp in snps])
        if (odd := ~(np.abs(positions) < 2**53)).any():
            line = list(bim)[odd.argmax()]
            raise ValueError(f"Line {line:,} of {str(path.with_suffix('.bim'))!r} has no position.")
        plain = (snp[0].upper().removeprefix("CHR") for snp in snps)
        people = list(fam.values())
        return cls(
            genotypes,
            told_apart([f"{snp[0]}:{snp[2]}" if snp[1] == "." else snp[1] for snp in snps]),
            [(snp[3], snp[4]) for snp in snps],
            np.array([_CHROMOSOMES.get(name, name) for name in plain]),
            positions.astype(np.int64),
            [(person[0], person[1]) for person in people],
            [person[4] for person in people],
            known_phenotypes(np.array([_number("".join(person[5:6])) for person in people])),
        )

    def genotype_labels(self, snp: int) -> list[str]:
        """The labels of 0, 1 and 2 copies of the first allele."""
        first, second = self.alleles[snp]
        return [f"{second}/{second}", f"{first}/{second}", f"{first}/{first}"]


def refuse_other_genotypes(path: Path) -> None:
    """Refuses a format that must be converted to .bed, and gives the command that does so."""
    plain = Path(path.name.removesuffix(".gz").removesuffix(".bgz"))
    if reading := _CONVERTED.get(plain.suffix.lower()):
        stem = path.with_name(plain.stem)
        raise ValueError(
            f"{str(path)!r} must be converted to .bed, which `fsee sweep` reads: "
            f"plink2 {reading.format(name=path, stem=stem)} --max-alleles 2 --make-bed --out {stem}"
        )


def told_apart(names: Sequence[str]) -> list[str]:
    """The names, with its place from 1 after each that is repeated, as in rs3#67."""
    counts = Counter(names)
    return [f"{name}#{place}" if counts[name] > 1 else name for place, name in enumerate(names, 1)]


def read_traits(path: Path, people: Sequence[tuple[str, str]], noun: str) -> dict[str, list[str]]:
    """The columns of a phenotype or covariate file, with a field for each of `people`.

    The field is empty if it is unknown, and a column that has none is left out.
    """
    header, lines = _header_and_body(path, noun)
    roles = [name.upper().removeprefix("#") for name in header]
    keys = [roles.index(role) for role in ("FID", "IID") if role in roles]
    known: dict[tuple[str, ...], list[str]] = {}
    for number, fields in lines.items():
        if len(fields) != len(header):
            raise ValueError(
                f"Line {number:,} of {str(path)!r} has {len(fields)} fields, not {len(header)}."
            )
        if known.setdefault(person := tuple(fields[key] for key in keys), fields) != fields:
            raise ValueError(f"{str(path)!r} has two lines for {' '.join(person)!r}.")
    wanted = [person[-len(keys) :] for person in people]
    if not (matched := Counter(person for person in wanted if person in known)):
        raise ValueError(
            f"{str(path)!r} has none of the people in the .fam file, such as "
            f"{' '.join(wanted[0])!r}."
        )
    if (commonest := matched.most_common(1)[0])[1] > 1:
        raise ValueError(
            f"The .fam file has {' '.join(commonest[0])!r} twice, so {str(path)!r} cannot be "
            "matched."
        )
    rows = [known.get(person, [""] * len(header)) for person in wanted]
    columns = {
        name: [
            "" if row[i] in (*MISSING, ".") or _number(row[i]) == _UNKNOWN else row[i]
            for row in rows
        ]
        for i, name in enumerate(told_apart(header))
        if i not in keys and any(row[i] for row in rows)
    }
    if not columns:
        raise ValueError(f"{str(path)!r} has no {noun} beside the people's names.")
    return columns


def _header_and_body(path: Path, noun: str) -> tuple[list[str], Lines]:
    """The header is the line that names IID. With none, the columns are `noun` 1 and so on."""
    lines = _lines(path)
    for start, fields in lines.items():
        if any(field.upper() in ("IID", "#IID") for field in fields):
            return fields, {number: own for number, own in lines.items() if number > start}
    if (width := len(next(iter(lines.values())))) < 3:
        between = {".csv": "commas", ".tsv": "tabs"}.get(path.suffix.lower(), "spaces or tabs")
        raise ValueError(
            f"{str(path)!r} needs the columns FID, IID and a {noun}, between {between}."
        )
    return ["FID", "IID", *(f"{noun} {place}" for place in range(1, width - 1))], lines


def trait_numbers(name: str, fields: Sequence[str]) -> NDArray[np.float64] | None:
    """A column of `read_traits` as numbers, or None if it holds labels."""
    numbers = np.array([_number(field) for field in fields])
    texts = [
        field
        for field, number in zip(fields, numbers, strict=True)
        if field and not np.isfinite(number)
    ]
    if not texts:
        return numbers
    if (
        len(set(texts)) < len(np.unique(numbers[np.isfinite(numbers)]))
        or 2 * len(set(texts)) > len(texts) > 10
    ):
        raise ValueError(
            f"{name!r} holds {texts[0]!r}, which is not a number. Write NA if it is unknown."
        )
    return None


def known_phenotypes(values: NDArray[Any]) -> NDArray[Any]:
    """Sets PLINK's unknown phenotypes to NaN: -9, and 0 if controls are 1 and cases are 2."""
    known = values[np.isfinite(values)]
    is_case_control = 2 in known and np.isin(known, (_UNKNOWN, 0, 1, 2)).all()
    unknown = [_UNKNOWN, 0] if is_case_control else [_UNKNOWN]  # 0 and 1 alone are two classes
    return np.where(np.isin(values, unknown) | np.isinf(values), np.nan, values)


def _companion(path: Path) -> Lines:
    if not path.is_file():
        raise FileNotFoundError(f"A .bed file needs {str(path)!r} beside it.")
    lines = {number: fields for number, fields in _lines(path).items() if fields[0][0] != "#"}
    width = max(_FEWEST_FIELDS, min(6, max(map(len, lines.values()), default=0)))
    for number, fields in lines.items():
        if len(fields) < width:
            raise ValueError(f"Line {number:,} of {str(path)!r} has fewer than {width} fields.")
    if not lines:
        raise ValueError(f"{str(path)!r} is empty.")
    return lines


def _lines(path: Path) -> Lines:
    """The lines but for blank ones and comments. A header may start with # too, and is kept."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}.")
    texts = path.read_text("utf-8-sig", "replace").splitlines()
    delimiter = _DELIMITERS.get(path.suffix.lower())
    split = (
        ([field.strip() for field in fields] for fields in csv.reader(texts, delimiter=delimiter))
        if delimiter
        else (text.replace('"', "").split() for text in texts)
    )
    lines = {
        number: fields
        for number, fields in enumerate(split, 1)
        if any(fields) and (fields[0][:1] != "#" or fields[0].upper() in ("#FID", "#IID"))
    }
    if not lines:
        raise ValueError(f"{str(path)!r} is empty.")
    return lines


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan
