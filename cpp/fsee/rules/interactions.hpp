// Finds column interactions to start a Tsetlin machine's clauses from, and screens its input bits.
#pragma once

#include "fsee/tsetlin/clauses.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

// Initial clauses for joint values of columns that matter only together. A Tsetlin machine misses
// those, as it adds one useful literal at a time. `columns[bit]` is the column that a bit reads.
WeightedClauses interaction_clauses(const Samples& samples, std::span<const int> columns,
                                    const Examples& examples, std::uint64_t seed, int threads);

// The input bits to train on, ascending. If there are too many, keeps those that the clauses
// `seeds` use, then those with the highest G statistic against the class.
std::vector<int> bits_to_read(const Samples& samples, const Examples& examples,
                              const WeightedClauses& seeds, std::uint64_t seed);

// The input bits that pass a G test against the class or occur in the clauses `seeds`, ascending.
std::vector<int> significant_bits(const Samples& samples, const Examples& examples,
                                  const WeightedClauses& seeds, std::uint64_t seed);

}  // namespace fsee
