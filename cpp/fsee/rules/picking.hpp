// A few rules out of a machine's clauses, picked one at a time by the score test, with their
// weights fitted anew.
#pragma once

#include "fsee/rules/scorecard.hpp"
#include "fsee/tsetlin/examples.hpp"

namespace fsee {

// For each of the ascending `sizes`, a scorecard of at most that many rules, with fine weights.
std::vector<Scorecard> pick_rules(const Samples& samples, const Examples& examples,
                                  std::span<const WeightedClauses> sources,
                                  std::span<const size_t> sizes, std::uint64_t seed);

}  // namespace fsee
