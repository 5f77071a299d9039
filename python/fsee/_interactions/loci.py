"""Tells which sets repeat one finding, and which join SNPs that are linked."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._interactions.study import Coding, Floats, Genome, Sets

_CLUMPED = 0.2
"""Two columns tag one locus if their r² is above this."""
_NEAR = 1_000_000
_CORRELATED = 10.8
"""The chi-squared statistic of a correlation at p = 0.001."""


def repeats_of(
    first: Sets, sets: Sets, model: _core.NullModel, genome: Genome | None
) -> NDArray[np.bool_]:
    """For each of `sets`, whether its columns and those of the set `first` tag the same loci."""
    found = np.ones(len(sets), bool)
    if genome is not None:
        found &= np.isin(genome.chromosomes[sets], genome.chromosomes[first]).all(axis=1)
    columns, places = np.unique(sets[found], return_inverse=True)
    alike = model.correlations(columns.tolist(), first.tolist()) ** 2 > _CLUMPED
    alike |= columns[:, None] == first
    if genome is not None:
        alike &= genome.chromosomes[columns, None] == genome.chromosomes[first]
    matches = alike[places.reshape(-1, len(first))]
    found[found] = np.all(matches.any(axis=1) & matches.any(axis=2), axis=1)
    return found


def has_neighbours(
    snps: tuple[int, ...], coding: Coding, genome: Genome, components: Floats
) -> bool:
    """Whether two SNPs may share a chromosome, and are near or, past ancestry, correlated."""
    for pair in map(list, combinations(snps, 2)):
        chromosomes, positions = genome.chromosomes[pair], genome.positions[pair]
        if all(chromosomes) and chromosomes[0] != chromosomes[1]:
            continue
        if all(chromosomes) and positions.all() and np.ptp(positions) < _NEAR and genome.is_mapped:
            return True
        copies = np.column_stack([_core.column_of(coding.table, snp) for snp in pair])
        known = (copies != [coding.missing[snp] for snp in pair]).all(axis=1)
        ancestry = np.c_[np.ones(len(copies)), components.T][known]
        rest = copies[known] - ancestry @ np.linalg.lstsq(ancestry, copies[known])[0]
        (first, both), (_, second) = rest.T @ rest
        if len(rest) * both**2 > _CORRELATED * first * second:
            return True
    return False
