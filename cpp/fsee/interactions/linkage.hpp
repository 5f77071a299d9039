// SNPs as standardised numbers, for principal components and kinship.
#pragma once

#include "fsee/interactions/departure.hpp"

namespace fsee {

// Writes each of `snps` as a row of `out`, with mean 0 and variance 1, and 0 where it is missing.
// Rare SNPs are left out and, if it `thins`, those in linkage with one shortly before. Returns the
// rows written.
size_t standardise_snps(const Study& study, const Subset& snps, bool thins, std::span<float> out);

}  // namespace fsee
