// Learns a dynamic Bayesian network (DBN) by k-Meteorologists, and tests its candidate parents.
#pragma once

#include "fsee/data/log.hpp"
#include "fsee/fs_ee/meteorologists.hpp"
#include "fsee/fs_ee/superset_test.hpp"
#include "fsee/search/graph.hpp"
#include "fsee/search/parents.hpp"

namespace fsee {

struct DbnSettings {
  Row m = 100;
  double epsilon = 0.1;
  double reward_scale = 1;  // for rewards, `epsilon` is multiplied by this
};

struct Refutation {
  Subset parents;  // the refuted parent set that predicted best
  Link superset;
};

// Keeps a k-Meteorologists learner for each action and output: each feature's next value, then
// termination, then each reward factor. The log must hold a step, and outlive the learner.
class DbnLearner {
 public:
  // Every subset of `k` features is a candidate parent set for every output.
  DbnLearner(const Log& log, size_t k, const DbnSettings& settings);
  // Fixes the structure: `parents` has the one parent set of each output.
  DbnLearner(const Log& log, const std::vector<Subset>& parents, const DbnSettings& settings);

  // Learns from the log's new steps. Returns whether the set of known cells may have changed.
  bool catch_up();

  // Runs the superset test for each of `features`, termination and the reward, on the candidates
  // within `features`. The verdicts replace earlier ones. If a smaller parent set is unrefuted, so
  // are the candidates that contain it, with no further test.
  void superset_test(const Subset& features, const SupersetSettings& settings);

  // Whether, under every action, `output` has an unrefuted parent set within `features`.
  bool learnable(int output, const Subset& features) const;
  // Set if the last superset test refuted all of `output`'s parent sets under some action.
  const std::optional<Refutation>& refutation(int output) const { return refutations_.at(output); }
  // The significant features in each action's best candidate parent set within `features`.
  std::vector<Link> parents(int output, const Subset& features, double alpha) const;
  // The significant parents within `features`, traced back from the reward, termination and `also`.
  Graph graph(const Subset& features, const Subset& also, double alpha) const;

  // The smallest parent sets within `features` that the last superset test left unrefuted, best
  // first. Empty unless they have fewer features than the candidate parent sets.
  std::vector<Subset> smaller_sets(int output, int action, const Subset& features) const;

  // The parent sets to plan with: those within `features` not yet eliminated, or else the best.
  std::vector<int> experts(int output, int action, const Subset& features) const;
  const Meteorologists& learner(int output, int action) const;

  const Log& log() const { return log_; }
  int termination() const { return log_.features(); }
  int outputs() const { return termination() + 1 + log_.reward_factors(); }

 private:
  size_t width(int output) const { return output < termination() ? log_.arities()[output] : 1; }
  size_t slot(int output, int action) const;
  void add_learners(int output, const std::vector<Subset>& candidates, const DbnSettings& settings);
  std::vector<Partition> outcomes_by_action(int output) const;
  int best_candidate(int output, int action, const Subset& features) const;

  const Log& log_;
  std::vector<Meteorologists> learners_;
  std::vector<std::vector<bool>> refuted_;
  std::vector<std::vector<Subset>> smaller_sets_;
  std::vector<std::optional<Refutation>> refutations_;
  size_t learned_ = 0;
};

}  // namespace fsee
