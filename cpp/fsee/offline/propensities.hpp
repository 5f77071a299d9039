// Tests of logged propensities. If they are right, then in any group of steps defined before the
// action, one action's inverse propensities sum, in expectation, to the number of steps at which it
// was possible. So the sum may fall short of the group's size, but should not exceed it.
#pragma once

#include <optional>

#include "fsee/data/observations.hpp"

namespace fsee {

struct Imbalance {
  std::optional<Code> action;  // empty for the sum over all actions
  double inverses, steps;      // the sum of inverse propensities, and the bound it breaks
};

// The sum of inverse propensities furthest out of bounds, if any. Each action's sum is at most the
// step count. Propensities below 1 show that other actions were possible, which gives lower bounds.
std::optional<Imbalance> imbalance_of(const Trajectories& steps);

// The features with a range of values in which an action's inverse propensities sum too high. The
// action caused such a feature, or the propensities ignore it. `seen` must hold every feature.
Subset features_after_the_action(const Observations& seen);

// The features that predict the propensities, and whether those all but determine them.
struct PropensityParents {
  Subset features;
  bool determine = true;
};
PropensityParents parents_of_propensities(const Observations& seen, int threads);

}  // namespace fsee
