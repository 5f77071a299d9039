// Finds the inputs that a state needs, among real-valued columns and lags, by additive regressions.
#pragma once

#include "fsee/fitted_q/structure.hpp"
#include "fsee/offline/inputs.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

struct FoundState {
  Structure structure;
  Graph graph;    // a lag's parent is its column at one lag less; that link is not tested
  Subset echoes;  // inputs that were significant, but redundant given the state
};

// The inputs that predict the logged action, and those of them that explain a sizeable share.
struct RuleParents {
  Subset all, strong;
};

// Selects state variables by regression. `seen` must hold every feature, and outlive this.
class TermSearch {
 public:
  TermSearch(const Observations& seen, int feature_lags, int action_lags, const Subset& clocks,
             int threads)
      : seen_(seen), inputs_(seen, feature_lags, action_lags, clocks, threads), threads_(threads) {}

  // The ancestors of the reward and termination. `max_order` caps interactions; 0 is automatic.
  FoundState state(int max_lag, int max_order = 0);
  RuleParents rule_parents(int max_lag);

 private:
  const Observations& seen_;
  Inputs inputs_;
  int threads_;
};

}  // namespace fsee
