#include "fsee/offline/leanings.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/fitted_q/bellman.hpp"
#include "fsee/fitted_q/features.hpp"
#include "fsee/offline/constants.hpp"

namespace fsee {
namespace {

using Numbers = std::vector<double>;

Design design_at_steps(const Observations& seen, const Subset& inputs,
                       std::span<const Numbers> other) {
  InputValues values = values_of(seen, inputs);
  for (auto& [input, column] : values) column.resize(seen.trajectories().steps());
  return plain_features(seen, values).design(values, seen.trajectories().steps(), other);
}

// Replaces each of `columns` with its residuals from a regression on `design`.
void take_residuals(const Design& design, std::span<Numbers> columns) {
  const std::vector<Code> one_cell(design.points());
  const Numbers ones(design.points(), 1);
  const ActionPrior prior({Observed{{0}}});
  const ActionRidge ridge(design, prior, one_cell, ones);
  for (Numbers& column : columns) {
    const Numbers fitted = Smoothed(ridge, one_cell, ones, column).at(ridge, one_cell);
    std::ranges::transform(column, fitted, column.begin(), std::minus());
  }
}

// The sums of some residuals over the first and the last half of each episode. They are in
// deviations, and divided by the root of their count, so that episodes of any length compare.
struct Halves {
  Halves(const Trajectories& steps, std::span<const double> residuals) {
    const double deviation = std::max(deviation_of(residuals), 1e-300);
    for (size_t episode = 0; episode < steps.episodes(); ++episode) {
      const auto all = residuals.subspan(steps.starts[episode], steps.length(episode));
      const size_t half = all.size() / 2;
      if (half == 0) continue;
      const double unit = deviation * std::sqrt(static_cast<double>(half));
      early.push_back(sum_of(all.first(half)) / unit);
      late.push_back(sum_of(all.last(half)) / unit);
      count += static_cast<double>(half);
    }
  }

  Numbers early, late;
  double count = 0;  // of the steps in all first halves
};

// The sign of the correlation of the early steps of one series with the late steps of another, or 0
// if it is faint or may be chance.
int link_between(const Halves& first, const Halves& last) {
  const double product = dot(first.early, last.late);
  const double unexplained =
      dot(first.early, first.early) * dot(last.late, last.late) - product * product;
  const bool is_clear = product * product * (static_cast<double>(first.early.size()) - 2) >
                        std::pow(offline::kLeaningErrors, 2) * unexplained;
  return is_clear && std::abs(product) > offline::kLeastLeaning * first.count
             ? static_cast<int>(std::copysign(1, product))
             : 0;
}

Numbers episode_means(const Trajectories& steps, std::span<const double> values) {
  Numbers means(steps.points());
  for (size_t episode = 0; episode < steps.episodes(); ++episode) {
    const auto all = values.subspan(steps.starts[episode], steps.length(episode));
    std::fill_n(&means[steps.starts[episode]], all.size(),
                sum_of(all) / static_cast<double>(all.size()));
  }
  for (size_t i = 0; i < steps.steps(); ++i) {
    if (steps.next[i] != Trajectories::kNone && steps.next[i] >= steps.steps())
      means[steps.next[i]] = means[i];
  }
  return means;
}

}  // namespace

std::vector<Numbers> leanings_of(const Observations& seen, const Subset& inputs,
                                 std::span<const Numbers> other) {
  const Trajectories& steps = seen.trajectories();
  if (steps.episodes() == steps.steps() || !steps.propensities.empty()) return {};
  const Design functions = design_at_steps(seen, seen.action(), {});
  std::vector<Numbers> actions(std::min(functions.width() - 1, offline::kFewClasses));
  for (size_t i = 0; i < steps.steps(); ++i) {
    for (size_t k = 0; k < actions.size(); ++k) actions[k].push_back(functions.row(i)[k + 1]);
  }
  const auto lasts = [&](const Numbers& action) {
    const Halves halves(steps, action);
    return link_between(halves, halves) > 0;
  };
  if (std::ranges::none_of(actions, lasts)) return {};
  take_residuals(design_at_steps(seen, inputs, other), actions);
  if (std::ranges::none_of(actions, lasts)) return {};

  const Bellman scaled(steps, {});
  Numbers rewards(scaled.rewards().begin(), scaled.rewards().end());
  take_residuals(design_at_steps(seen, joined(inputs, seen.action()), other), {&rewards, 1});
  const Halves paid(steps, rewards);
  const auto confounds = [&](const Numbers& action) {
    const Halves taken(steps, action);
    return lasts(action) && link_between(taken, paid) * link_between(paid, taken) > 0;
  };
  if (std::ranges::none_of(actions, confounds)) return {};
  for (Numbers& action : actions) action = episode_means(steps, action);
  return actions;
}

}  // namespace fsee
