// The planner that runs value iteration on the states that can be reached, however large the
// product of their features' values is.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// Null if `StateGraph::of` gives nothing.
// Only states that were met get a bonus, since the others may not exist.
std::unique_ptr<Planner> graph_planner(LearnedMdp& model, double discount, double room);

}  // namespace fsee
