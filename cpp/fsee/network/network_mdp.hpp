// From the structure that a search found to a model that can be planned on.
#pragma once

#include "fsee/model/learned_mdp.hpp"
#include "fsee/network/network.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

// Gives the reward, termination and each of `features` the predictor that the network describes,
// and learns them from the log. `features` must hold the necessary ones, and all their own parents.
LearnedMdp learn_mdp(const Log& log, const Network& network, const Subset& features);

// The ancestors of the reward, of termination, of the masks and of `also`.
Graph graph_of(const Network& network, const std::vector<int>& also = {});

}  // namespace fsee
