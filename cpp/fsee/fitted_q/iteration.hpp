// Fitted Q iteration, pooled over the steps of all episodes.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/policy.hpp"
#include "fsee/fitted_q/ridge.hpp"

namespace fsee {

// With a horizon it plans for that, undiscounted. Otherwise it uses `discount`. It keeps references
// to its arguments.
class Iteration {
 public:
  Iteration(const Bellman& bellman, const Design& design, const ActionPrior& prior,
            double discount);

  // `features` are those of the design.
  FittedPolicy policy(FeatureMap features) const;
  // The standard errors stay those of the whole log. They are most of the work, and owe nothing to
  // the fold's rewards or next states.
  StagedActions actions_without(size_t fold) const;

 private:
  // Those of one regression, over the deviation of its noise.
  struct Errors {
    bool at_horizon;
    std::vector<double> roots;
    std::vector<Strip> strips;  // by block and then action
    double mean = 0;            // at the logged actions
  };
  struct Backup {
    std::vector<double> coefficients;
    double penalty = 0;
    std::vector<Code> actions;
  };

  Errors errors_of(bool at_horizon) const;
  // Replaces the points' `values`, and the steps' `gaps` between the logged action and the best.
  Backup back_up(const ActionRidge& ridge, std::span<const double> weights, const Errors& errors,
                 std::vector<double>& values, std::vector<double>& gaps) const;
  std::vector<Backup> stages(Fold held_out) const;

  const Bellman& bellman_;
  const Trajectories& steps_;
  const Design& design_;
  const ActionPrior& prior_;
  double going_on_;
  std::vector<Code> probed_;    // the logged action, at the steps where a fit is checked
  std::vector<Errors> errors_;  // the last is for all later backups
};

}  // namespace fsee
