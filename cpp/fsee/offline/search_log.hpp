// Finds the features of a discrete log that its rewards depend on, and narrows the log to those.
#pragma once

#include "fsee/network/network.hpp"

namespace fsee {

// Finds the features that reward and termination depend on, directly or not. Where parents are too
// many for a table, Tsetlin clauses propose them and a conditional independence test checks them.
Network search_log(const Log& log, double work, int max_order, std::uint64_t seed, int threads);

// The log and network restricted to the ancestors of reward and termination, renumbered in order.
// With none, the log keeps one constant feature. The steps in `cuts` become truncations.
std::pair<Log, Network> narrowed(const Log& log, const Network& network,
                                 const std::vector<size_t>& cuts);

Log without_steps(const Log& log, const std::vector<bool>& left_out);

}  // namespace fsee
