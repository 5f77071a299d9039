// Which planner AutoFSEE uses.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// The first that suits of:
//   1. the graph of reachable states, if it is several times cheaper than value iteration on all
//      joint values or, where that is cheap anyway, several times smaller;
//   2. value iteration on all joint values, if the steps so far have earned its work;
//   3. fitted values, which alone take actions with parts.
// The choice follows from the model and its log alone. The model must outlive the planner.
std::unique_ptr<Planner> choose_planner(LearnedMdp& model, double discount);

}  // namespace fsee
