#include "fsee/fitted_q/lack_of_fit.hpp"

#include <cmath>
#include <numeric>

#include "fsee/fitted_q/constants.hpp"

namespace fsee {
namespace {

struct Signal {
  double sum, error;
};

// The products of each centred value with its table's fit on the other folds. Noise cancels in
// those, and what the states and actions explain does not.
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
  return {std::accumulate(by_episode.begin(), by_episode.end(), 0.0),
          std::sqrt(dot(by_episode, by_episode))};
}

}  // namespace

bool lacks_fit(const Bellman& bellman, const Design& design, const ActionPrior& prior,
               const JointStates& joint) {
  const Trajectories& steps = bellman.steps();
  std::vector<double> returns(bellman.rewards().begin(), bellman.rewards().end());
  for (size_t i = returns.size(); i-- > 0;) {
    if (steps.goes_on(i)) returns[i] += fitted::kFitDiscount * returns[i + 1];
  }
  const std::vector<double> ones(returns.size(), 1);
  const ActionRidge ridge(design, prior, steps.actions, ones);
  std::vector<double> missed =
      Smoothed(ridge, steps.actions, ones, returns).at(ridge, steps.actions);
  for (size_t i = 0; i < missed.size(); ++i) missed[i] -= returns[i];
  const Signal left = tabled_signal(bellman, joint, missed);
  return left.sum - 2 * left.error >
         fitted::kMostMissed * std::max(0.0, tabled_signal(bellman, joint, returns).sum);
}

}  // namespace fsee
