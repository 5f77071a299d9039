// Chooses between the planners that keep a value for each state, for AutoFSEE.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// Returns the first of these planners that applies:
//   1. the graph of reachable states, if it is several times cheaper than value iteration on all
//      joint values or, where that is cheap anyway, several times smaller;
//   2. value iteration on all joint values, if the steps so far have earned its work.
// Otherwise null, as always for multi-part actions, and AutoFSEE uses fitted value iteration.
// The choice follows from the model and its log alone. The model must outlive the planner.
std::unique_ptr<Planner> tabular_planner(LearnedMdp& model, double discount);

}  // namespace fsee
