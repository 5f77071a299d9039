// Fitted Q iteration, pooled over the steps of all episodes. It maximises only over the actions
// that a `Menu` allows in each state.
#pragma once

#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/policy.hpp"
#include "fsee/fitted_q/ridge.hpp"

namespace fsee {

// Plans undiscounted to the episodes' horizon if they have one, and otherwise with `discount`.
class FittedQIteration {
 public:
  // Keeps references to `bellman`, `design` and `menu`. Columns of the design beyond `features`
  // shift the values of all actions alike, and the policy does not read them.
  FittedQIteration(const Bellman& bellman, const Design& design, const Menu& menu,
                   FeatureMap features, ActionPrior prior, double discount);

  // The greedy policy. It reads the time step if that pays, or if it `remembers` past steps anyway.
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
    // Q's standard errors in noise deviations, by block of rows and action. Negative if barred.
    std::vector<Strip> errors;
    double mean_error = 0;  // the mean of `errors` at the logged actions
  };
  struct Backup {
    std::vector<double> coefficients;
    double penalty = 0;
    std::vector<Code> actions;
  };

  // Fits the prior variances to a few pilot backups, which update each state's entry in `values`.
  Regression regression_of(bool at_horizon, const ActionPrior& prior,
                           std::vector<double>& values) const;
  void set_errors(const ActionRidge& ridge, Regression& regression) const;
  // One backup. Updates each state's `values`, and `gaps`: Q at the logged action less the best Q.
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
  std::vector<Code> probed_;             // the logged action at sampled steps, else kNoAction
  std::vector<Regression> regressions_;  // by backup; the last serves all later ones
};

}  // namespace fsee
