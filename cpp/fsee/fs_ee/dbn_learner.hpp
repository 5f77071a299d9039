// Learns the tables of a dynamic Bayesian network (DBN) by k-Meteorologists.
#pragma once

#include <memory>

#include "fsee/fs_ee/meteorologists.hpp"
#include "fsee/fs_ee/parent_sets.hpp"

namespace fsee {

struct DbnSettings {
  Row m = 100;
  double epsilon = 0.1;
  double reward_scale = 1;  // for rewards, `epsilon` is multiplied by this
};

// Keeps a k-Meteorologists learner for each action of each output that a plan reads. The log must
// hold a step, and outlive the learner.
class DbnLearner {
 public:
  // For each output, the features from which its experts' parent sets are drawn.
  using Pools = std::map<int, Subset>;

  // Throws `OverBudget` if the candidates are too many to sweep, or the given tables too large.
  // If no other learner is behind it, a pool of under k features is itself the one parent set.
  DbnLearner(const Log& log, Candidates candidates, const DbnSettings& settings,
             bool is_last_resort);

  // Gives these outputs experts on at least these features, taught from the whole log. The other
  // outputs lose theirs if `only`. Over the memory budget, it keeps none and returns false.
  bool cover(const Pools& pools, bool only);

  // Learns from the log's new steps. Returns whether the set of known cells may have changed.
  bool catch_up();

  // Null if `output` has no experts.
  const Meteorologists* learner(int output, int action) const;
  const Candidates& candidates() const { return candidates_; }

  // The verdicts of the latest superset test at this size, or null.
  const ParentSets* tested() const { return tested_.get(); }
  void set_tested(std::shared_ptr<const ParentSets> tested) { tested_ = std::move(tested); }

 private:
  struct Experts {
    Subset pool;
    std::vector<Meteorologists> by_action;
    size_t learned = 0;  // the steps of the log that they have seen
  };

  double bytes(int output, const Subset& pool) const;
  bool teach(int output, Experts& experts) const;

  const Log& log_;
  Candidates candidates_;
  DbnSettings settings_;
  bool is_last_resort_;
  std::map<int, Experts> by_output_;
  std::shared_ptr<const ParentSets> tested_;
};

// The numbers in a forecast of `output`: a chance for each value of a feature, or else one mean.
inline size_t forecast_width(const Log& log, int output) {
  return output < termination_output(log) ? log.arities()[output] : 1;
}

}  // namespace fsee
