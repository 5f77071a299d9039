// A log and its network, cut down to the necessary features.
#pragma once

#include "fsee/network/network.hpp"

namespace fsee {

// The features are renumbered in order. If none is necessary, the log keeps one constant feature.
std::pair<Log, Network> narrowed(const Log& log, const Network& network);

// `left_out` has a flag for each step.
Log without_steps(const Log& log, const std::vector<bool>& left_out);

}  // namespace fsee
