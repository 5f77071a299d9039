// From the structure that a search found to a model that can be planned on.
#pragma once

#include "fsee/model/learned_mdp.hpp"
#include "fsee/search/network.hpp"

namespace fsee {

// Gives the reward, termination and each of `features` the predictor that the network describes,
// and learns them from the log. `features` must hold the necessary ones, and all their own parents.
LearnedMdp learn_mdp(const Log& log, const Network& network, const Subset& features);

}  // namespace fsee
