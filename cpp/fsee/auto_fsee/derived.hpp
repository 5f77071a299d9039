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

// The pairs of `amounts` whose difference after a step tells its reward or its ending better
// than the two do singly, as a place and a goal do. No feature is in two pairs.
std::vector<Subset> telling_differences(const AgentLog& log, const Subset& amounts);

}  // namespace fsee
