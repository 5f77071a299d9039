#include "fsee/fitted_q/diagnostics.hpp"

#include <cmath>

#include "fsee/fitted_q/constants.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {
namespace {

struct Signal {
  double sum, error;
};

// The sum of squares in `values` that state and action explain, with its standard error. Each
// centred value is multiplied by a table's prediction from the other folds, so that noise cancels.
Signal tabled_signal(const Bellman& bellman, const JointStates& joint,
                     std::span<const double> values) {
  const Trajectories& steps = bellman.steps();
  std::vector<double> by_episode(steps.episodes());
  std::vector<double> weights(steps.steps());
  for (size_t fold = 0; fold < fitted::kFolds; ++fold) {
    for (size_t i = 0; i < weights.size(); ++i) weights[i] = bellman.fold_of(i) == fold ? 0 : 1;
    const TabularRidge table(joint, steps.actions, weights);
    const Smoothed fit(table, steps.actions, weights, values);
    const std::vector<double> fitted = fit.at(table, steps.actions);
    for (size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] == 0)
        by_episode[steps.episode[i]] += (values[i] - fit.mean) * (fitted[i] - fit.mean);
    }
  }
  return {sum_of(by_episode), std::sqrt(dot(by_episode, by_episode))};
}

std::vector<double> residuals_of(const Design& design, const ActionPrior& prior,
                                 std::span<const Code> actions, std::span<const double> targets) {
  const std::vector<double> ones(targets.size(), 1);
  const ActionRidge ridge(design, prior, actions, ones);
  std::vector<double> residuals = Smoothed(ridge, actions, ones, targets).at(ridge, actions);
  for (size_t i = 0; i < residuals.size(); ++i) residuals[i] -= targets[i];
  return residuals;
}

}  // namespace

// A chi-squared test, clustered by episode, that propensity weights move an action's mean residual.
bool is_confounded(const Bellman& bellman, const Design& design, const ActionPrior& prior) {
  const Trajectories& steps = bellman.steps();
  const auto residuals =
      residuals_of(design, prior, steps.actions,
                   bellman.steps().returns(bellman.rewards(), fitted::kFitDiscount));
  std::map<std::pair<Code, Row>, double> by_episode;
  for (size_t i = 0; i < residuals.size(); ++i)
    by_episode[{steps.actions[i], steps.episode[i]}] +=
        (bellman.unconfounding(i) - 1) * residuals[i];
  std::vector<std::pair<double, double>> sums(steps.choices);
  for (const auto& [key, shift] : by_episode)
    sums[key.first].first += shift, sums[key.first].second += shift * shift;
  double statistic = 0;
  for (const auto& [sum, squares] : sums) statistic += squares > 0 ? sum * sum / squares : 0;
  return chi_squared(statistic, steps.choices).log_p < std::log(fitted::kConfoundingAlpha);
}

bool lacks_fit(const Bellman& bellman, const Design& design, const ActionPrior& prior,
               const JointStates& joint) {
  const std::vector<double> returns =
      bellman.steps().returns(bellman.rewards(), fitted::kFitDiscount);
  const auto residuals = residuals_of(design, prior, bellman.steps().actions, returns);
  const Signal left = tabled_signal(bellman, joint, residuals);
  return left.sum - 2 * left.error >
         fitted::kMostMissed * std::max(0.0, tabled_signal(bellman, joint, returns).sum);
}

}  // namespace fsee
