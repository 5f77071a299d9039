// What the model of a log gets wrong about other steps, so that it can be scored on held-out ones.
#pragma once

#include "fsee/search/network.hpp"

namespace fsee {

// One row for each of `steps`: the reward less its expectation, and then for each next value of
// each necessary feature, whether it came less its chance. Those are 0 if there is no next state.
std::vector<double> residuals(const Log& log, const Network& network, const Log& steps);

}  // namespace fsee
