// Finds, by counting, the interactions that seed a machine's clauses and the bits worth reading.
#pragma once

#include "fsee/tsetlin/clauses.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

// Clauses for the cells of column sets that matter only together, which a machine misses as it adds
// one useful literal at a time. `columns[bit]` is the column that a bit reads.
WeightedClauses interaction_clauses(const Samples& samples, std::span<const int> columns,
                                    const Examples& examples, std::uint64_t seed, int threads);

// The bits to train on, ascending: all or, if too many, those in `seeds` and those of highest G.
std::vector<int> bits_to_read(const Samples& samples, const Examples& examples,
                              const WeightedClauses& seeds, std::uint64_t seed);

// The bits that are significant alone, and the bits of `seeds`, ascending.
std::vector<int> significant_bits(const Samples& samples, const Examples& examples,
                                  const WeightedClauses& seeds, std::uint64_t seed);

}  // namespace fsee
