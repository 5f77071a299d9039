// Value iteration on the reachable states alone, however many joint values the features have.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// Null if no reliable graph fits in `room` state-action pairs plus edges; see `StateGraph::of`.
// Only visited states get an exploration bonus, since predicted ones may not exist.
std::unique_ptr<Planner> graph_planner(LearnedMdp& model, double discount, double room);

}  // namespace fsee
