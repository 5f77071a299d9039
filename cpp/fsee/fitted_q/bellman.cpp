#include "fsee/fitted_q/bellman.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/fitted_q/constants.hpp"

namespace fsee {

Bellman::Bellman(const Trajectories& steps, std::span<const Code> usual)
    : steps_(steps),
      usual_(usual),
      scale_(scale_of(steps.rewards)),
      rewards_(steps.rewards),
      weights_(steps.steps()),
      unconfounding_(steps.steps(), 1) {
  for (size_t i = 0; i < rewards_.size(); ++i) {
    rewards_[i] /= scale_;
    const bool known = steps.next[i] != Trajectories::kNone || steps.terminated[i];
    weights_[i] = known || steps.is_last(i) ? 1 : 0;
  }
  if (steps.ordered) weigh_terminations();
  if (!steps.propensities.empty()) weigh_by_propensities();
}

// Truncation hides the outcome of a non-terminal step, never of a terminal one. So terminal steps
// are weighted by the share of non-terminal ones kept, or episodes would seem to end too soon.
void Bellman::weigh_terminations() {
  std::vector<Average> known(std::ranges::max(steps_.time) + 1);
  for (size_t i = 0; i < weights_.size(); ++i) {
    if (!steps_.terminated[i]) known[steps_.time[i]].add(weights_[i]);
  }
  for (size_t i = 0; i < weights_.size(); ++i) {
    const Average& going_on = known[steps_.time[i]];
    if (steps_.terminated[i] && going_on.count > 0) weights_[i] = going_on.mean();
  }
}

// Inverse propensities make the action independent of whatever guided it, logged or not. To cut
// variance, they get a mean of 1 by action and by whether it was the logging policy's likeliest.
void Bellman::weigh_by_propensities() {
  const double most = std::sqrt(static_cast<double>(weights_.size()));
  const auto cell = [&](size_t i) {
    return 2 * steps_.actions[i] + (steps_.actions[i] == usual_[i]);
  };
  const auto inverse = [&](size_t i) { return 1 / std::max(steps_.propensities[i], 1e-12); };
  std::vector<Average> inverses(2 * steps_.choices);
  for (size_t i = 0; i < weights_.size(); ++i) inverses[cell(i)].add(inverse(i));
  for (size_t i = 0; i < weights_.size(); ++i) {
    if (weights_[i] == 0) continue;
    unconfounding_[i] = std::min(most, inverse(i) / inverses[cell(i)].mean());
    weights_[i] *= unconfounding_[i];
  }
}

void Bellman::carry_weights_forward() {
  const double most = std::sqrt(static_cast<double>(weights_.size()));
  std::vector<double> products = unconfounding_;
  for (size_t i = 0; i < products.size(); ++i) {
    if (i > 0 && steps_.goes_on(i - 1)) products[i] *= products[i - 1];
    if (weights_[i] == 0) continue;
    weights_[i] /= unconfounding_[i];
    weights_[i] *= unconfounding_[i] = std::clamp(products[i], 1e-12, most);
  }
}

// Episodes are stored in random order, so taking them in turn gives random folds.
size_t Bellman::fold_of(size_t step) const { return steps_.episode[step] % fitted::kFolds; }

std::vector<double> Bellman::weights(bool at_horizon, Fold held_out) const {
  std::vector<double> kept = weights_;
  for (size_t i = 0; i < kept.size(); ++i) {
    if (steps_.is_last(i) != at_horizon || fold_of(i) == held_out) kept[i] = 0;
  }
  return kept;
}

std::vector<double> Bellman::targets(std::span<const double> values, double going_on) const {
  std::vector<double> sums = rewards_;
  for (size_t i = 0; i < sums.size(); ++i) {
    if (steps_.next[i] != Trajectories::kNone) sums[i] += going_on * values[steps_.next[i]];
  }
  return sums;
}

}  // namespace fsee
