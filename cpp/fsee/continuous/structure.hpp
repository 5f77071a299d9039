// Finds the parents of the reward, termination, action masks and each feature, for real states.
#pragma once

#include "fsee/continuous/threshold_tree.hpp"
#include "fsee/data/agent_log.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

struct RealStructure {
  // Predicts termination from a step's next state, state and action, laid end to end.
  ThresholdTree endings;
  // By step, a terminal reward minus its leaf's mean in `endings`; then that residual's parents.
  std::vector<double> last_rewards;
  std::vector<Link> last_reward_parents;
  std::vector<ThresholdTree> masks;  // predict if each action is allowed; empty with no masks
  Graph graph;                       // the dependency graph of the necessary features
  // `graph`, plus the controllable features if `seeking`. Features nearest the reward come first.
  Graph explored;
  bool seeking;  // whether no feature was seen to matter to the return

  // Whether the strongest parent of termination is one of `features`.
  bool ends_by(const Subset& features) const;
  // The predicted action mask. Empty, which forbids nothing, if the trees would allow no action.
  Mask predict_mask(std::span<const double> state) const;
};

// Regresses the reward and each feature's change on a sum of terms. A simulator has no noise, so a
// parent must explain a share of the outcome, besides being significant. With `select` off, every
// feature is in the result's `graph` and `explored`. A derived feature's `operands` are among its
// parents in `graph`, but a plan does not need them.
RealStructure find_real_structure(const AgentLog& log, bool select,
                                  const std::map<int, Subset>& operands = {});

// The largest lag at which an earlier action explains much of the residual of the reward or of a
// feature's change, given their parents in `graph`; 0 if there is none.
int furthest_real_lag(const AgentLog& log, const Graph& graph);

}  // namespace fsee
