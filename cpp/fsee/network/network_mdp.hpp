// Turns a searched network into a model to plan on, or a graph to report.
#pragma once

#include "fsee/model/learned_mdp.hpp"
#include "fsee/model/noisy_or.hpp"
#include "fsee/network/network.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

// By feature, the tables that have noisy-ORs. Other features have plain tables.
using WeakCauses = std::map<int, std::vector<CausedTable>>;

// Finds where a necessary binary feature also depends on others through noisy-ORs.
WeakCauses weak_causes_of(const Log& log, const Network& network);

// Learns from the log the predictors that the network describes, for the reward, termination and
// `features`, which must include the necessary features and be closed under parents.
LearnedMdp learn_mdp(const Log& log, const Network& network, const Subset& features,
                     const WeakCauses& causes = {});

// The graph of the ancestors of the reward, of termination, of the action masks and of `also`.
Graph graph_of(const Network& network, const std::vector<int>& also = {});

}  // namespace fsee
