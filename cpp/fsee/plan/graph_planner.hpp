// Value iteration on the reachable states alone, however many joint values the features have.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// Null where `StateGraph::of` refuses. Only met states get a bonus, since the others may not exist.
std::unique_ptr<Planner> graph_planner(LearnedMdp& model, double discount, double room);

}  // namespace fsee
