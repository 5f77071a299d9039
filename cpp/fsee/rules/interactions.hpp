// What counting can tell a machine before it starts: which columns matter only together, and which
// bits are worth reading.
#pragma once

#include "fsee/tsetlin/clauses.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

// Clauses for the cells of sets of columns that sweeps find to matter only together. A machine
// grows a clause by one useful literal at a time, so it misses these. Each bit is of
// `columns[bit]`.
WeightedClauses interaction_clauses(const Samples& samples, std::span<const int> columns,
                                    const Examples& examples, std::uint64_t seed, int threads);

// All the bits, ascending; or of too many for the rows, those that tell most, alone or in `seeds`.
std::vector<int> bits_to_read(const Samples& samples, const Examples& examples,
                              const WeightedClauses& seeds, std::uint64_t seed);

// Ascending, the bits that tell more alone than chance would explain, and those in `seeds`.
std::vector<int> significant_bits(const Samples& samples, const Examples& examples,
                                  const WeightedClauses& seeds, std::uint64_t seed);

}  // namespace fsee
