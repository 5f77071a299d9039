// Fitted Q iteration, pooled over the steps of all episodes. It chooses, and backs up values, only
// among the choices that a `Menu` allows at each state.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/policy.hpp"
#include "fsee/fitted_q/ridge.hpp"

namespace fsee {

// Plans undiscounted to the episodes' horizon if they have one, and otherwise with `discount`.
class FittedQIteration {
 public:
  // Keeps references to `bellman`, `design` and `menu`. Columns of the design beyond `features`
  // shift the values of all choices alike, and the policy does not read them.
  FittedQIteration(const Bellman& bellman, const Design& design, const Menu& menu,
                   FeatureMap features, ActionPrior prior, double discount);

  // The policy depends on the time step if its gain needs that, or if it `remembers` past steps.
  FittedPolicy policy(bool remembers) const;
  // The actions of a policy fitted without a fold. Priors and standard errors stay the whole log's,
  // since they are most of the work, and owe little to the fold's rewards or next states.
  StagedActions actions_without(size_t fold, bool reads_step) const;

 private:
  // The regression of the steps at the horizon, or of the other steps.
  struct Regression {
    bool at_horizon;
    ActionPrior prior;
    std::vector<double> roots;
    // Standard errors over the noise's deviation, by block and choice. Negative if not allowed.
    std::vector<Strip> errors;
    double mean_error = 0;  // the mean of `errors` at the logged choices
  };
  struct Backup {
    std::vector<double> coefficients;
    double penalty = 0;
    std::vector<Code> actions;
  };

  // Fits the prior to a few pilot backups, which update the points' `values`.
  Regression regression_of(bool at_horizon, const ActionPrior& prior,
                           std::vector<double>& values) const;
  void set_errors(const ActionRidge& ridge, Regression& regression) const;
  // Replaces the points' `values`, and the steps' `gaps` between the logged action and the best.
  Backup back_up(const ActionRidge& ridge, std::span<const double> weights,
                 const Regression& regression, std::vector<double>& values,
                 std::vector<double>& gaps) const;
  std::vector<Backup> stages(Fold held_out, bool all) const;
  bool needs_step(const std::vector<Backup>& stages) const;
  float error_at(const Regression& regression, size_t point, Code choice) const;

  const Bellman& bellman_;
  const Trajectories& steps_;
  const Design& design_;
  const Menu& menu_;
  FeatureMap features_;
  size_t width_;  // the number of features that the policy reads
  double going_on_;
  std::vector<Code> probed_;             // the logged action, at the steps where a fit is checked
  std::vector<Regression> regressions_;  // one per backup; the last serves all the rest
};

}  // namespace fsee
