// Tests for a linear trend of the reward in a number. Count tables ignore the order of its values,
// so they miss a faint trend, which matters once a policy drives the number far in one direction.
#pragma once

#include "fsee/data/observations.hpp"

namespace fsee {

// The numeric features outside `state` in which the reward has a trend, among steps that agree in
// the action and in the reward's `parents`. `seen` must hold every feature.
Subset trending_features(const Observations& seen, const Subset& state, const Subset& parents);

}  // namespace fsee
