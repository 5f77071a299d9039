// Which features a value function gets.
#pragma once

#include "fsee/fitted_q/feature_map.hpp"
#include "fsee/fitted_q/structure.hpp"

namespace fsee {

InputValues values_of(const Observations& seen, const Subset& inputs);

// Each input's spline, and the products of pairs of them.
FeatureMap plain_features(const Observations& seen, const InputValues& values);

// Those, with the structure's interactions and splines of its forecasts. `rule` gives the logits of
// the logged action, and its chances are features too if `values` holds all that it reads.
FeatureMap value_features(const Observations& seen, const InputValues& values,
                          const Structure& structure, const Linear& rule);

}  // namespace fsee
