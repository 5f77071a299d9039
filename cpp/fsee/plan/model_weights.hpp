// Estimates how far to trust a model over the counts of state-action pairs, by empirical Bayes.
#pragma once

#include "fsee/plan/state_graph.hpp"

namespace fsee {

// A state-action pair with n visits mixes its counts with the model in the ratio n : weight.
struct ModelWeights {
  double transitions, reward;
};

// The transitions' weight is the concentration of the Dirichlet prior, around the model's
// prediction, under which the counts are likeliest. The reward's is its variance within
// state-action pairs over the variance of the model's error between them.
ModelWeights model_weights(const StateGraph& graph);

}  // namespace fsee
