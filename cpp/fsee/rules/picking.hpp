// Picks a few of a machine's clauses by forward selection on the score test, and refits weights.
#pragma once

#include "fsee/rules/scorecard.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

// For each of the ascending `sizes`, a scorecard of at most that many rules, picked from `sources`.
std::vector<Scorecard> pick_rules(const Samples& samples, const Examples& examples,
                                  std::span<const WeightedClauses> sources,
                                  std::span<const size_t> sizes, std::uint64_t seed);

}  // namespace fsee
