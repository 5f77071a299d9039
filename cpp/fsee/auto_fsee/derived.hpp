// Finds derived features that would improve the agent's model: earlier actions and differences.
#pragma once

#include "fsee/auto_fsee/coding.hpp"
#include "fsee/network/network.hpp"

namespace fsee {

// The features to add: earlier actions, back to the furthest that predicts an outcome given its
// parents, and the difference of any two features with equal value sets that affect the reward
// through that difference. `coded` is `log` under `coding`, and `network` was found in `coded`.
std::vector<Coding::Feature> lacking_features(const AgentLog& log, const Coding& coding,
                                              const Log& coded, const Network& network);

}  // namespace fsee
