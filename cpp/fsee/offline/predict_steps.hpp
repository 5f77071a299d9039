// What the model of a log predicts for other steps, so that it can be scored on held-out ones.
#pragma once

#include "fsee/search/network.hpp"

namespace fsee {

// For each state and action, one row: the expected reward, the chance of termination, and then the
// chance of each next value of each necessary feature.
std::vector<double> predict_steps(const Log& log, const Network& network,
                                  std::span<const Code> states, std::span<const Code> actions);

}  // namespace fsee
