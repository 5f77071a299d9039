// Finds the parents of the reward, termination, action masks and each feature, for real states.
#pragma once

#include "fsee/continuous/threshold_tree.hpp"
#include "fsee/data/agent_log.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

struct RealStructure {
  // Predicts termination from a step's next state, state and action, laid end to end.
  ThresholdTree endings;
  // By step: a terminal step's reward less the mean in its leaf of `endings`. And its parents.
  std::vector<double> last_rewards;
  std::vector<Link> last_reward_parents;
  std::vector<ThresholdTree> masks;  // predict if each action is allowed; empty with no masks
  Graph graph;                       // the dependency graph of the necessary features
  // `graph` plus, while seeking a reward, the controllable features. Nearest to the reward first.
  Graph explored;
  bool seeking;  // whether no feature was seen to matter to the return

  // The predicted action mask. Empty, which forbids nothing, if the trees would allow no action.
  Mask predict_mask(std::span<const double> state) const;
};

// The change of each feature, and the reward, is a sum of terms. A simulator has no noise, so a
// parent must explain a share of the outcome, besides being significant. With `select` off, every
// feature is in both graphs.
RealStructure find_real_structure(const AgentLog& log, bool select);

// The furthest earlier action that explains much of what the parents in `graph` leave of the reward
// or of a feature's change; 0 if none does.
int furthest_real_lag(const AgentLog& log, const Graph& graph);

}  // namespace fsee
