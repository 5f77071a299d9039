// Tests of logged propensities. If they are right, then in any group of steps that was settled
// before the action, the inverse propensities of one action add up to the steps at which it was
// possible. They can fall short where it was not, but can never exceed the group.
#pragma once

#include <optional>

#include "fsee/data/observations.hpp"

namespace fsee {

struct Imbalance {
  std::optional<Code> action;  // empty for the sum over all actions
  double inverses, steps;      // the sum of inverse propensities, and the bound it breaks
};

// The sum of inverse propensities furthest out of bounds, if any. A propensity below 1 shows that
// another action was possible, which bounds from below each of two actions' sums, or the total.
std::optional<Imbalance> imbalance_of(const Trajectories& steps);

// The features with a group of values whose inverse propensities sum too high. The action caused
// such a feature, or the propensities leave it out. `seen` must hold every feature.
Subset features_after_the_action(const Observations& seen);

// The features that predict the propensities, and whether those all but determine them.
struct PropensityParents {
  Subset features;
  bool determine = true;
};
PropensityParents parents_of_propensities(const Observations& seen, int threads);

}  // namespace fsee
