// Which features a value function gets.
#pragma once

#include "fsee/fitted_q/ridge.hpp"
#include "fsee/fitted_q/structure.hpp"

namespace fsee {

InputValues values_of(const Observations& seen, const Subset& inputs);

// Each input's spline, and the products of pairs of them.
FeatureMap plain_features(const Observations& seen, const InputValues& values);

// `plain_features`, plus products of two inputs' whole spline bases, up to the cap on features.
FeatureMap fine_features(const Observations& seen, const InputValues& values);

// The logging policy's rule: the logits of its action or, if there is one output, its usual amount.
struct RuleFeatures {
  std::map<int, Spline> splines;
  Linear sums;
};

// The plain features, with the structure's interactions and splines of its forecasts. The rule's
// chances or amount are features too, if `values` holds all its inputs. `steps` are those of
// `seen`, with the choices that `prior` is for. Outside the state, only the inputs in `curved` get
// curves, and only those in `crossed` get products with the state's curves.
FeatureMap value_features(const Observations& seen, const Trajectories& steps,
                          const ActionPrior& prior, const InputValues& values,
                          const Structure& structure, const RuleFeatures& rule,
                          const Subset& curved = {}, const Subset& crossed = {});

}  // namespace fsee
