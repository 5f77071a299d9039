// Tests of what an evaluator assumes, on the next few rewards after each step.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/ridge.hpp"
#include "fsee/fitted_q/tabular.hpp"

namespace fsee {

// Whether they clearly miss much of what the table knows, as they do when
// the states' numbers are only labels. An evaluator would take what they miss for the actions'
// doing.
bool lacks_fit(const Bellman& bellman, const Design& design, const ActionPrior& prior,
               const JointStates& joint);

// Whether the propensities tell something of them that the features do not. The logging policy then
// read something that matters and was not logged.
bool is_confounded(const Bellman& bellman, const Design& design, const ActionPrior& prior);

}  // namespace fsee
