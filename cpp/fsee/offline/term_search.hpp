// Finds the inputs that a state needs, among real-valued columns and lags, by additive regressions.
#pragma once

#include "fsee/fitted_q/structure.hpp"
#include "fsee/offline/inputs.hpp"
#include "fsee/search/graph.hpp"

namespace fsee {

struct FoundState {
  Structure structure;
  Graph graph;    // a lag's parent is its column at one lag less; that link is not tested
  Subset echoes;  // inputs that were significant, but only repeat the state
};

// The inputs that the logging policy was seen to read, and the strong ones among those.
struct RuleParents {
  Subset all, strong;
};

// The observations must hold every feature, and outlive this.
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
