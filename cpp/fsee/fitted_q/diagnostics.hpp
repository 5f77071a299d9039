// Tests of what an evaluator assumes, on each step's discounted return.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/ridge.hpp"
#include "fsee/fitted_q/tabular.hpp"

namespace fsee {

// Whether a ridge fit of the returns on `design` misses over 20% of the signal that a state-action
// table finds, as when state numbers are only labels. A verdict would credit that to the actions.
bool lacks_fit(const Bellman& bellman, const Design& design, const ActionPrior& prior,
               const JointStates& joint);

// Whether the propensities predict the features' residuals, which shows an unlogged confounder.
bool is_confounded(const Bellman& bellman, const Design& design, const ActionPrior& prior);

}  // namespace fsee
