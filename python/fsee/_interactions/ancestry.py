"""Finds ancestry and relatives in the genotypes.

Both make people alike along the whole genome, and linkage does not. So each is taken to be real
only where the genome's two halves agree.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._interactions.study import Floats, Genome

_NOT_AUTOSOMES = "X", "Y", "MT"
_SIDE = 0.46
"""Each half's share of the SNPs. The gap between them keeps any block of linkage out of one."""
_FEWEST_SNPS, _USUAL_SNPS, _MOST_SNPS = 5, 1500, 8000
"""Components use a tenth of the SNPs, within the last two limits. More see fainter ancestry."""
_MOST_COMPONENTS, _SPARE_COMPONENTS, _POWER_STEPS = 20, 12, 4
_STANDS_OUT = 1.25
"""How many times the Marchenko-Pastur edge a component must reach."""
_FEWEST_PEOPLE, _PEOPLE_COMPARED, _RELATED_Z = 30, 1000, 5
_KINSHIP_SNPS, _SNPS_AT_ONCE = 20_000, 2000


@dataclass(frozen=True)
class Ancestry:
    core: _core.Study
    autosomal: list[int]
    components: Floats
    """A row for each principal component that stands out."""
    has_relatives: bool

    @classmethod
    def of(cls, core: _core.Study, genome: Genome, snps: list[int]) -> Self:
        is_autosomal = ~np.isin(genome.chromosomes, _NOT_AUTOSOMES)
        autosomal = [snp for snp in snps if is_autosomal[snp]]
        wanted = int(np.clip(len(autosomal) // 10, _USUAL_SNPS, _MOST_SNPS))
        side = int(_SIDE * len(autosomal))
        first, second = (
            core.standardise(_evenly(half, wanted // 2), thins=True)
            for half in (autosomal[:side], autosomal[len(autosomal) - side :])
        )
        if min(len(first), len(second)) < _FEWEST_SNPS or first.shape[1] < _FEWEST_PEOPLE:
            return cls(core, autosomal, np.empty((0, first.shape[1])), has_relatives=False)
        components = _components(np.vstack([first, second]), len(first))
        return cls(core, autosomal, components, _has_relatives([first, second], components))

    def kinship(self) -> NDArray[np.float32]:
        """The genomic relationship matrix, with a mean of 1 on its diagonal."""
        snps, people = _evenly(self.autosomal, _KINSHIP_SNPS), self.components.shape[1]
        kinship = np.zeros((people, people), np.float32)
        for first in range(0, len(snps), _SNPS_AT_ONCE):
            some = self.core.standardise(snps[first : first + _SNPS_AT_ONCE], thins=False)
            kinship += some.T @ some
        kinship /= kinship.diagonal().mean()
        return kinship


def _evenly(snps: list[int], most: int) -> list[int]:
    count = min(most, len(snps))
    return [snps[i * len(snps) // count] for i in range(count)]


def _components(snps: NDArray[np.float32], half: int) -> Floats:
    """Subspace iteration. A component's sum over the halves is set against their difference."""
    count, people = snps.shape
    width = min(_MOST_COMPONENTS + _SPARE_COMPONENTS, count, people)
    loadings = np.random.default_rng(0).standard_normal((count, width), np.float32)
    for _ in range(_POWER_STEPS):
        loadings = np.linalg.qr(snps @ (snps.T @ loadings))[0]
    first, second = snps[:half].T @ loadings[:half], snps[half:].T @ loadings[half:]
    sums, differences = (first + second).astype(float), (first - second).astype(float)
    variances, turn = np.linalg.eigh(sums.T @ sums)
    edge = (1 + np.sqrt(count / people)) ** 2
    stands_out = variances > _STANDS_OUT * edge * ((differences @ turn) ** 2).sum(axis=0)
    return np.ascontiguousarray((sums @ turn[:, stands_out]).T[::-1][:_MOST_COMPONENTS])


def _has_relatives(halves: list[NDArray[np.float32]], components: Floats) -> bool:
    """Whether pairs who are alike in one half of the genome are so in the other, past ancestry."""
    people = np.random.default_rng(0).permutation(components.shape[1])[:_PEOPLE_COMPARED]
    basis = np.linalg.qr(np.c_[np.ones(len(people)), components[:, people].T])[0].astype(np.float32)
    left, likenesses = len(people) - basis.shape[1], []
    for half in (each[:, people] for each in halves):
        rest = half - half @ basis @ basis.T
        likeness = rest.T @ rest
        likeness += likeness.trace() / left * (basis @ basis.T)  # what the projection took from all
        np.fill_diagonal(likeness, 0)
        likenesses.append(likeness.ravel())
    first, second = likenesses
    chance = np.linalg.norm(first) * np.linalg.norm(second) * np.sqrt(2) / len(people)
    return bool(first @ second > _RELATED_Z * chance)
