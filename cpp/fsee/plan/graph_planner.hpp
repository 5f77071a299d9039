// The planner that runs value iteration on the states that can be reached, however large the
// product of their features' values is.
#pragma once

#include "fsee/plan/planner.hpp"

namespace fsee {

// Null if the graph does not fit in `room`, which counts its pairs and edges, or if it would
// misjudge the problem. It suits two kinds. In one, the model's likely successors hold nearly all
// the chance, and there is room for them all. In the other, steps repeat and their results do not
// vary, so the counts suffice.
//
// Only states that were met get a bonus, since the others may not exist.
std::unique_ptr<Planner> graph_planner(LearnedMdp& model, double discount, double room);

}  // namespace fsee
