// Value iteration on the reachable states alone, however many joint values the features have.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// Null if `StateGraph::of` declines. Only visited states get a bonus, since others may not exist.
std::unique_ptr<Planner> graph_planner(LearnedMdp& model, double discount, double room);

}  // namespace fsee
