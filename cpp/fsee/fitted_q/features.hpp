// Chooses a value function's features: splines of the inputs, and products of those.
#pragma once

#include "fsee/fitted_q/ridge.hpp"
#include "fsee/fitted_q/structure.hpp"

namespace fsee {

InputValues values_of(const Observations& seen, const Subset& inputs);

// Features made of each input's spline, and of products of two inputs' leading basis functions.
FeatureMap plain_features(const Observations& seen, const InputValues& values);

// `plain_features`, plus products of two inputs' whole spline bases, up to the cap on features.
FeatureMap fine_features(const Observations& seen, const InputValues& values);

// Features of numeric inputs: each one's spline and square, and products of two inputs' lines and
// first hinges. The first is the constant 1.
FeatureMap smooth_features(const InputValues& values);

// The logging policy's regression: its logits or, with one output, its typical continuous action.
struct RuleFeatures {
  std::map<int, Spline> splines;
  Linear sums;
};

// A Q function's features: splines and products of the inputs, the reward's interactions, and
// splines of predicted next values. The logging policy's predictions are features too, if `values`
// holds the inputs of `rule`. Outside `structure.state`, only inputs in `curved` get splines, and
// only those in `crossed` get products with the state's. `steps` has actions coded as in `prior`.
FeatureMap value_features(const Observations& seen, const Trajectories& steps,
                          const ActionPrior& prior, const InputValues& values,
                          const Structure& structure, const RuleFeatures& rule,
                          const Subset& curved = {}, const Subset& crossed = {});

}  // namespace fsee
