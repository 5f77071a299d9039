// Tests of logged propensities. If they are right, then in any group of steps that was settled
// before the action, the inverse propensities of one action add up to the steps at which it was
// possible. They can fall short where it was not, but can never exceed the group.
#pragma once

#include "fsee/offline/choices.hpp"

namespace fsee {

struct Imbalance {
  Code action;
  double inverses, steps;  // their sum, and what it should be near
};

// The worst action whose sum is far from the number of steps. With more than two actions, only
// `choices` can tell where one was possible, so without them a sum may be too low.
std::optional<Imbalance> imbalance_of(const Trajectories& steps, const LoggedChoices* choices);

// The features that have a group of values in which a sum is too high. The action caused them, or
// the propensities leave them out. `seen` must hold every feature.
Subset features_after_the_action(const Observations& seen);

}  // namespace fsee
