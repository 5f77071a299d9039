// Finds features that the agent can derive for itself, and that its model is seen to lack.
#pragma once

#include "fsee/auto_fsee/coding.hpp"
#include "fsee/network/network.hpp"

namespace fsee {

// The earlier actions, up to the furthest that predicts an outcome beyond its parents, and each
// difference of two like features through which those two act on the reward. `coded` is `log`
// under `coding`, and `network` was found in it.
std::vector<Coding::Feature> lacking_features(const AgentLog& log, const Coding& coding,
                                              const Log& coded, const Network& network);

}  // namespace fsee
