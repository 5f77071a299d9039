// Tests of logged propensities. If they are right, then in any group of steps that was settled
// before the action, the inverse propensities of one action add up to the steps at which it was
// possible. They can fall short where it was not, but can never exceed the group.
#pragma once

#include <optional>

#include "fsee/data/observations.hpp"

namespace fsee {

struct Imbalance {
  std::optional<Code> action;  // or all actions together
  double inverses, steps;      // their sum, and the bound that it passes
};

// The sum that is furthest out of bounds, if any is. Where one of two actions was not sure, the
// other was possible. Of more, some other was, so all the inverses add up to twice those steps.
std::optional<Imbalance> imbalance_of(const Trajectories& steps);

// The features that have a group of values in which a sum is too high. The action caused them, or
// the propensities leave them out. `seen` must hold every feature.
Subset features_after_the_action(const Observations& seen);

// What the propensities are a function of, and whether that leaves them all but determined.
struct PropensityParents {
  Subset features;
  bool determine = true;
};
PropensityParents parents_of_propensities(const Observations& seen, int threads);

}  // namespace fsee
