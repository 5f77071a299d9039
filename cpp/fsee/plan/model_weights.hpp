// Estimates a model's weight against the counts of a graph's pairs, by empirical Bayes.
#pragma once

#include "fsee/plan/state_graph.hpp"

namespace fsee {

// In visits: a pair with n visits mixes its counts with the model as n : weight.
struct ModelWeights {
  double transitions, reward;
};

// For transitions, the concentration of the Dirichlet prior around the model's prediction under
// which the counts are likeliest. For the reward, its variance within pairs over the variance of
// the model's error between them.
ModelWeights model_weights(const StateGraph& graph);

}  // namespace fsee
