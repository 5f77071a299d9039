// R-max planning on k-Meteorologists' predictions, as in FS-EE's Algorithms 2 and 3. An unknown
// reward is r_max, and an unknown transition leads to a state worth r_max / (1 - discount).
//
// A DBN (dynamic Bayesian network) learner has a predictor, or expert, for each candidate set of
// parents. The superset test refutes a set if adding features changes its predictions.
#pragma once

#include "fsee/fs_ee/dbn_learner.hpp"
#include "fsee/fs_ee/learn_and_select.hpp"
#include "fsee/plan/value_iteration.hpp"

namespace fsee {

struct RMaxSettings {
  double r_max = 1;           // the largest value of each reward factor
  double unknown_reward = 1;  // r_max to explore, or the lowest reward to avoid the unknown
  double discount = 0.95;
  bool trust_refuted = true;  // whether an earlier, refuted DBN may predict unknown cells
  bool guess = false;         // whether the best expert fills unknown cells that have any sample
};

// Plans for the reward on `features`, or to reach `target` on its ancestors among them. Each cell
// is predicted by the first of `dbns`, newest first, that knows it. If the newest's superset test
// left a smaller parent set unrefuted, the DBNs with larger sets are skipped.
Solution plan_optimistically(const Log& log, std::span<const DbnLearner* const> dbns,
                             const Subset& features, const std::optional<ExplorationTarget>& target,
                             const RMaxSettings& settings, std::span<const double> warm);

}  // namespace fsee
