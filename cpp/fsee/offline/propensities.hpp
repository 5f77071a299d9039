// Tests of logged propensities. If they are right, then in any group of steps that was settled
// before the action, the inverse propensities of one action add up to the steps at which it was
// possible. They can fall short where it was not, but can never exceed the group.
#pragma once

#include <optional>

#include "fsee/data/observations.hpp"

namespace fsee {

struct Imbalance {
  std::optional<Code> action;  // or all actions together
  double inverses, steps;      // the sum of inverses, and the bound that it breaks
};

// The sum that is furthest out of bounds, if any is. Where the action taken was not sure, another
// was possible. That gives a lower bound for each of two actions, or for the total over more.
std::optional<Imbalance> imbalance_of(const Trajectories& steps);

// The features that have a group of values in which a sum is too high. The action caused them, or
// the propensities leave them out. `seen` must hold every feature.
Subset features_after_the_action(const Observations& seen);

// The features that predict the propensities, and whether those all but determine them.
struct PropensityParents {
  Subset features;
  bool determine = true;
};
PropensityParents parents_of_propensities(const Observations& seen, int threads);

}  // namespace fsee
