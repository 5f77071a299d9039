// Fitted Q iteration, pooled over the steps of all episodes.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/policy.hpp"
#include "fsee/fitted_q/ridge.hpp"

namespace fsee {

struct Iterated {
  FittedPolicy policy;  // without its features
  StagedActions actions;
};

// With a horizon it plans for that, undiscounted. Otherwise it uses `discount`.
Iterated iterate(const Bellman& bellman, const Design& design, const ActionPrior& prior,
                 double discount, Fold held_out);

}  // namespace fsee
