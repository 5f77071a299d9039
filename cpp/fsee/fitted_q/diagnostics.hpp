// Tests for lack of fit and for hidden confounding, by regressing each step's discounted return.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/ridge.hpp"
#include "fsee/fitted_q/tabular.hpp"

namespace fsee {

// Whether a ridge fit of the returns on `design` misses over 20% of the signal that a state-action
// table finds, as when state numbers are only labels. The misfit would pass for action effects.
bool lacks_fit(const Bellman& bellman, const Design& design, const ActionPrior& prior,
               const JointStates& joint);

// Whether propensities predict the returns' residuals on `design`: a sign of a hidden confounder.
bool is_confounded(const Bellman& bellman, const Design& design, const ActionPrior& prior);

}  // namespace fsee
