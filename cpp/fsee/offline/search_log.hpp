// Finds the necessary features of a fixed, discrete log, and narrows the log to those features.
#pragma once

#include "fsee/network/network.hpp"

namespace fsee {

// Finds the features that reward and termination depend on, directly or not. Where parents are too
// many for a table, Tsetlin clauses propose them and a conditional independence test checks them.
Network search_log(const Log& log, double work, int max_order, std::uint64_t seed, int threads);

// A log and its network on the necessary features, renumbered in order. If none is necessary, the
// log keeps one constant feature. The steps in `cuts` become truncations.
std::pair<Log, Network> narrowed(const Log& log, const Network& network,
                                 const std::vector<size_t>& cuts);

// `left_out` has a flag for each step.
Log without_steps(const Log& log, const std::vector<bool>& left_out);

}  // namespace fsee
