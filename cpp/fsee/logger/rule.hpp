// The rule by which a logging policy chose among labels: a softmax of some features, mixed with a
// share of random actions.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// By point: the action with the highest logit, and that logit's lead over the next.
struct Likeliest {
  std::vector<double> actions, leads;
};

// `weights` are by action and then feature.
Likeliest likeliest_under(const Design& design, std::span<const double> weights);

// The rule's weights, by penalised maximum likelihood on a sample of the steps.
std::vector<double> fit_softmax(const FeatureMap& map, const InputValues& values,
                                const Trajectories& steps);

}  // namespace fsee
