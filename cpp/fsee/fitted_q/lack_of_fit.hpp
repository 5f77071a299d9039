// Whether features can stand in for a table of values.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/ridge.hpp"
#include "fsee/fitted_q/tabular.hpp"

namespace fsee {

// Whether they clearly miss much of what the table knows of the next few rewards, as they do when
// the states' numbers are only labels. An evaluator would take what they miss for the actions'
// doing.
bool lacks_fit(const Bellman& bellman, const Design& design, const ActionPrior& prior,
               const JointStates& joint);

}  // namespace fsee
