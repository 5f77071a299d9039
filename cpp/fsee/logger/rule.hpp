// Fits a logging policy over discrete actions as a softmax of features, mixed with random actions.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// By state: the action with the highest logit, and that logit's lead over the next.
struct Likeliest {
  std::vector<double> actions, leads;
};

// The top action in each row of `design`, under softmax `weights` by action and then feature.
Likeliest likeliest_under(const Design& design, std::span<const double> weights);

// Softmax weights that predict the logged actions, by penalised maximum likelihood on a sample.
std::vector<double> fit_softmax(const FeatureMap& map, const InputValues& values,
                                const Trajectories& steps);

}  // namespace fsee
