"""False pairs and power of `fsee sweep`, beside PLINK 1.9, on studies with one planted pair."""

import argparse
import gzip
import io
import json
import math
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from bench.genome import PLINK
from bench.measure import print_table
from scipy.stats import norm

from fsee._cli import main as fsee

MICE = Path("/usr/share/doc/gemma/example/mouse_hs1940")
PEOPLE, LOCI, SNPS_A_LOCUS, LAST_AUTOSOME = 2000, 60, 10, 17
HEADER = "Study", "False: fsee", "PLINK", "Power: fsee", "PLINK", "Seconds: fsee", "PLINK"
Rng = np.random.Generator


@dataclass(frozen=True)
class Genomes:
    copies: np.ndarray
    """People by SNPs, with 3 for a failed call."""
    chromosomes: np.ndarray
    positions: np.ndarray
    loci: np.ndarray
    sexes: np.ndarray
    pair: np.ndarray

    def scaled(self, snps: np.ndarray) -> np.ndarray:
        some = self.copies[:, snps].astype(float)
        return (some - some.mean(axis=0)) / np.maximum(some.std(axis=0), 1e-9)

    def planted(self) -> np.ndarray:
        return self.scaled(self.pair).prod(axis=1)

    def additive(self, rng: Rng, count: int) -> np.ndarray:
        """A sum of so many SNPs, with a variance of 1."""
        snps = rng.choice(len(self.loci), count, replace=False)
        total = self.scaled(snps) @ rng.choice([-1, 1], count)
        return total / total.std()


def _simulated(rng: Rng, shifts: np.ndarray | float = 0, family: int = 1) -> Genomes:
    """SNPs in blocks of linkage. `shifts` moves the frequencies, and siblings share parents."""
    loci = np.arange(LOCI).repeat(SNPS_A_LOCUS)
    pair = rng.choice(LAST_AUTOSOME, 2, replace=False) * 3 * SNPS_A_LOCUS + 4
    frequencies = rng.uniform(0.05, 0.5, len(loci))
    frequencies[pair] = rng.uniform(0.25, 0.5, 2)
    tie = rng.uniform(0.4, 0.95, LOCI)[loci]
    shared, own = rng.normal(size=(4, PEOPLE, LOCI)), rng.normal(size=(4, PEOPLE, len(loci)))
    latent = np.sqrt(tie) * shared[..., loci] + np.sqrt(1 - tie) * own
    moved = np.broadcast_to(shifts, (PEOPLE, LOCI))[:, loci]
    parents = (latent < norm.ppf(frequencies) + moved)[:, np.arange(PEOPLE) // family]
    handed = rng.integers(2, size=(2, PEOPLE, LOCI), dtype=bool)[..., loci]
    copies = np.where(handed, parents[:2], parents[2:]).sum(axis=0)
    positions = 40_000_000 * (loci % 3 + 1) + 8000 * (np.arange(len(loci)) % SNPS_A_LOCUS)
    return Genomes(copies, loci // 3 + 1, positions, loci, rng.integers(1, 3, PEOPLE), pair)


@cache
def _all_mice() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    bed, bim, fam = (
        gzip.decompress(Path(f"{MICE}.{end}.gz").read_bytes()) for end in ("bed", "bim", "fam")
    )
    snps = np.array([line.split()[0:4:3] for line in bim.decode().splitlines()], int)
    sexes = np.array([int(line.split()[4]) for line in fam.decode().splitlines()])
    packed = np.frombuffer(bed, np.uint8, offset=3).reshape(len(snps), -1, 1)
    copies = np.uint8([2, 3, 1, 0])[packed >> np.uint8([0, 2, 4, 6]) & 3].reshape(len(snps), -1)
    used = (
        (snps[:, 1] > 0) & (snps[:, 0] > 0) & (copies.max(axis=1) < 3) & (copies.std(axis=1) > 0.3)
    )
    return copies[used, : len(sexes)].T, snps[used], sexes


def _mice(rng: Rng, is_disease: bool) -> tuple[Genomes, np.ndarray]:
    """A trait of 100 SNPs, most of which are not among the fifth that the study types."""
    copies, snps, sexes = _all_mice()
    whole = Genomes(copies, *snps.T, snps[:, 0], sexes, np.zeros(2, int))
    typed = slice(rng.integers(5), None, 5)
    chromosomes, is_common = snps[typed, 0], copies[:, typed].std(axis=0) > 0.6
    chosen = rng.choice(np.unique(chromosomes), 2, replace=False)
    pair = np.sort([rng.choice(np.flatnonzero(is_common & (chromosomes == c))) for c in chosen])
    genomes = Genomes(copies[:, typed], chromosomes, snps[typed, 1], chromosomes, sexes, pair)
    trait = 0.8 * whole.additive(rng, 100) + (0.26 if is_disease else 0.2) * genomes.planted()
    trait += rng.normal(size=len(trait))
    return genomes, 1 + (trait > 0) if is_disease else trait


def _disease(rng: Rng, log_odds: np.ndarray, share: float = 0.5) -> np.ndarray:
    liability = log_odds + rng.logistic(size=len(log_odds))
    return 1 + (liability > np.quantile(liability, 1 - share))


def _plain(rng: Rng, size: float, snps: int, share: float = 0.5) -> tuple[Genomes, np.ndarray]:
    genomes = _simulated(rng)
    background = 0.5 * math.sqrt(snps) * genomes.additive(rng, snps) if snps else 0
    return genomes, _disease(rng, size * genomes.planted() + background, share)


def _trait(
    rng: Rng, size: float, snps: int = 0, family: int = 1, skewed: bool = False
) -> tuple[Genomes, np.ndarray]:
    genomes = _simulated(rng, family=family)
    trait = size * genomes.planted() + rng.normal(size=PEOPLE)
    trait += genomes.additive(rng, snps) if snps else 0
    trait += rng.normal(size=PEOPLE)[np.arange(PEOPLE) // family] * (family > 1)
    return genomes, np.exp(0.6 * trait) if skewed else trait


def _checkerboard(rng: Rng) -> tuple[Genomes, np.ndarray]:
    genomes = _simulated(rng)
    first, second = (genomes.copies[:, genomes.pair] == 1).T
    return genomes, _disease(rng, 0.6 * (first ^ second))


def _ancestries(rng: Rng) -> tuple[Genomes, np.ndarray]:
    groups = rng.integers(3, size=PEOPLE)
    genomes = _simulated(rng, rng.normal(0, 0.25, (3, LOCI))[groups])
    return genomes, _disease(rng, 0.4 * genomes.planted() + 1.5 * (groups == 1))


def _on_x(rng: Rng) -> tuple[Genomes, np.ndarray]:
    """The disease is commoner in men, in whom alone one SNP matters."""
    genomes = _simulated(rng)
    on_x = genomes.chromosomes > LAST_AUTOSOME
    men, copies = genomes.sexes == 1, genomes.copies.copy()
    copies[np.ix_(men, on_x)] = 2 * (copies[np.ix_(men, on_x)] > 0)
    genomes = replace(genomes, copies=copies, chromosomes=np.where(on_x, 23, genomes.chromosomes))
    return genomes, _disease(
        rng, 0.4 * genomes.planted() + men * (1.5 + genomes.scaled([15])[:, 0])
    )


def _failed_calls(rng: Rng) -> tuple[Genomes, np.ndarray]:
    genomes, status = _plain(rng, 0.4, 0)
    poor = np.outer((status == 2) & (rng.random(PEOPLE) < 0.3), rng.random(len(genomes.loci)) < 0.1)
    fails = rng.random(poor.shape) < np.where(poor, 0.6, 0.01)
    return replace(genomes, copies=np.where(fails, 3, genomes.copies)), status


STUDIES: dict[str, Callable[[Rng], tuple[Genomes, np.ndarray]]] = {
    "Two additive SNPs": partial(_plain, size=0.4, snps=2),
    "Eight additive SNPs": partial(_plain, size=0.4, snps=8),
    "A disease of 5%": partial(_plain, size=0.6, snps=2, share=0.05),
    "Three ancestries": _ancestries,
    "Sex, and SNPs on X": _on_x,
    "Calls that fail in cases": _failed_calls,
    "A faint pair": partial(_plain, size=0.27, snps=0),
    "A faint pair of heterozygotes": _checkerboard,
    "A faint pair, in a trait": partial(_trait, size=0.13),
    "A skewed trait of five SNPs": partial(_trait, size=0.2, snps=5, skewed=True),
    "Families of five": partial(_trait, size=0.2, snps=200, family=5),
    "Mice, a trait": partial(_mice, is_disease=False),
    "Mice, a disease": partial(_mice, is_disease=True),
}


def _write(bed: Path, genomes: Genomes, phenotypes: np.ndarray) -> None:
    codes = np.uint8([3, 2, 0, 1])[genomes.copies.T].reshape(len(genomes.loci), -1, 4)
    bed.write_bytes(b"\x6c\x1b\x01" + (codes << np.uint8([0, 2, 4, 6])).sum(2, np.uint8).tobytes())
    snps = enumerate(zip(genomes.chromosomes, genomes.positions, strict=True))
    bed.with_suffix(".bim").write_text("".join(f"{c} rs{i} 0 {p} A G\n" for i, (c, p) in snps))
    people = enumerate(zip(genomes.sexes, phenotypes, strict=True))
    bed.with_suffix(".fam").write_text(
        "".join(f"f{i} p{i} 0 0 {s} {y:g}\n" for i, (s, y) in people)
    )


def _with_fsee(bed: Path, genomes: Genomes, _: np.ndarray) -> list[list[str]]:
    with redirect_stdout(printed := io.StringIO()):
        fsee(["sweep", str(bed), "--jobs", "1", "--json"])
    return [
        each["features"]
        for each in json.loads(printed.getvalue())["sets"]
        if each["corrected_p"] <= 0.05
    ]


def _with_plink(bed: Path, genomes: Genomes, phenotypes: np.ndarray) -> list[list[str]]:
    stem, is_disease = bed.with_suffix(""), phenotypes.dtype.kind == "i"
    test = ["--fast-epistasis", "boost"] if is_disease else ["--epistasis"]
    bar = 0.05 / math.comb(len(genomes.loci), 2)
    command = PLINK, "--bfile", stem, "--out", stem, "--threads", 1, "--epi1", bar, *test
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    lines = bed.with_suffix(".epi.cc" if is_disease else ".epi.qt").read_text().splitlines()
    return [fields[1:4:2] for fields in map(str.split, lines[1:]) if float(fields[-1]) <= bar]


def _judged(pairs: list[list[str]], genomes: Genomes) -> tuple[bool, bool]:
    """Whether a pair joins two wrong loci, and whether one tags the planted pair at r² > 0.2."""
    snps = np.sort(
        np.array([[int(name[2:]) for name in pair] for pair in pairs], int).reshape(-1, 2)
    )
    loci, planted = genomes.loci[snps], np.sort(genomes.pair)
    is_planted = (loci == genomes.loci[planted]).all(axis=1)
    tags = [
        np.mean(genomes.scaled(own) * genomes.scaled([snp]), axis=0) ** 2 > 0.2
        for own, snp in zip(snps[is_planted].T, planted, strict=True)
    ]
    return (~is_planted & (loci[:, 0] != loci[:, 1])).any(), np.all(tags, axis=0).any()


def _row(name: str, seeds: range, programs: list[Callable], bed: Path) -> list[str]:
    results = np.full((len(seeds), 2, 3), np.nan)
    for place, seed in enumerate(seeds):
        genomes, phenotypes = STUDIES[name](
            np.random.default_rng([seed, list(STUDIES).index(name)])
        )
        _write(bed, genomes, phenotypes)
        for side, program in enumerate(programs):
            start = time.perf_counter()
            pairs = program(bed, genomes, phenotypes)
            results[place, side] = *_judged(pairs, genomes), time.perf_counter() - start
    false, power, seconds = results.mean(axis=0).T
    return [name, *(f"{share:.0%}" for share in (*false, *power)), *(f"{s:.2f}" for s in seconds)]


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.epistasis", description=__doc__)
    parser.add_argument("--studies", type=int, default=50, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="a part of the name of the kinds to run")
    parser.add_argument("--no-plink", action="store_true")
    options = parser.parse_args()
    programs = [_with_fsee] if options.no_plink else [_with_fsee, _with_plink]
    seeds = range(options.seed, options.seed + options.studies)
    with tempfile.TemporaryDirectory() as folder:
        bed = Path(folder, "study.bed")
        print_table(
            HEADER, (_row(name, seeds, programs, bed) for name in STUDIES if options.only in name)
        )


if __name__ == "__main__":
    main()
