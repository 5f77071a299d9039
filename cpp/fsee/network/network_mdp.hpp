// Turns a searched network into a model to plan on, or a graph to report.
#pragma once

#include "fsee/model/learned_mdp.hpp"
#include "fsee/network/network.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

// Learns from the log the predictors that the network describes, for the reward, termination and
// `features`, which must include the necessary features and be closed under parents. With
// `weak_causes`, a binary feature may also depend on necessary binary ones through a noisy-OR.
LearnedMdp learn_mdp(const Log& log, const Network& network, const Subset& features,
                     bool weak_causes = false);

// The graph of the ancestors of the reward, of termination, of the action masks and of `also`.
Graph graph_of(const Network& network, const std::vector<int>& also = {});

}  // namespace fsee
