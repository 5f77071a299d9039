// The necessary state from a fixed log.
#pragma once

#include "fsee/search/network.hpp"

namespace fsee {

// AutoFSEE's search, from `network`. Where a feature has too many parents for a table, Tsetlin
// clauses propose them and the superset test verifies them.
Network search_log(const Log& log, Network network, double work, std::uint64_t seed, int threads);

// The log and the network on the necessary features alone, renumbered in order. If there are none,
// the log keeps one constant feature.
std::pair<Log, Network> narrowed(const Log& log, const Network& network);

// For each state and action, one row: the expected reward, the chance of termination, and then the
// chance of each next value of each necessary feature.
std::vector<double> predict_steps(const Log& log, const Network& network,
                                  std::span<const Code> states, std::span<const Code> actions);

}  // namespace fsee
