// The genotypes of a PLINK 1 .bed file, as a table.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

// `bytes` follow the file's header: for each SNP, two bits for each of `people`, padded to a byte.
// A code is the number of copies of the first allele, or 3 if it is missing. `kept` are the people
// that become rows.
Table genotype_table(std::span<const std::uint8_t> bytes, size_t people, std::span<const Row> kept,
                     int threads);

// For each SNP in turn, how many of the distinct `kept` people have each of the four codes.
std::vector<Row> genotype_counts(std::span<const std::uint8_t> bytes, size_t people,
                                 std::span<const Row> kept);

}  // namespace fsee
