"""Simulated genotypes, and PLINK files of them."""

from pathlib import Path

import numpy as np
from scipy.stats import norm


def write_bed(X, phenotypes, sexes=None, chromosomes=None, positions=None):
    """Writes g.bed. X counts the first allele, and is 3 where that is unknown."""
    pairs = np.pad(np.array([3, 2, 0, 1], np.uint8)[X.T], [(0, 0), (0, -len(X) % 4)])
    packed = sum(pairs[:, i::4] << 2 * i for i in range(4))
    snps = np.arange(X.shape[1])
    chromosomes = snps * 0 + 1 if chromosomes is None else chromosomes
    positions = snps + 1 if positions is None else positions
    sexes = [1] * len(X) if sexes is None else sexes
    Path("g.bed").write_bytes(b"\x6c\x1b\x01" + packed.tobytes())
    Path("g.bim").write_text(
        "".join(f"{chromosomes[i]}\trs{i}\t0\t{positions[i]}\tA\tG\n" for i in snps)
    )
    Path("g.fam").write_text(
        "".join(f"f p{i} 0 0 {sexes[i]} {y}\n" for i, y in enumerate(phenotypes))
    )


def linked_genotypes(rng, people, loci, shifts=0.0, family=1):
    """Five SNPs a locus. `shifts` moves a locus's frequencies, and siblings share parents."""
    latent = 0.95 * rng.normal(size=(4, people, loci, 1)) + 0.3 * rng.normal(
        size=(4, people, loci, 5)
    )
    parents = (latent + np.expand_dims(shifts, -1) < norm.ppf(0.4))[:, np.arange(people) // family]
    handed = rng.integers(2, size=(2, people, loci, 1), dtype=bool)
    return np.where(handed, parents[:2], parents[2:]).sum(axis=0).reshape(people, -1)
