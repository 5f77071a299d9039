#include "fsee/fitted_q/iteration.hpp"

#include <memory>

#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

double distance(std::span<const double> a, std::span<const double> b) {
  double total = 0;
  for (size_t i = 0; i < a.size(); ++i) total += std::abs(a[i] - b[i]);
  return total;
}

}  // namespace

Iteration::Iteration(const Bellman& bellman, const Design& design, const ActionPrior& prior,
                     double discount)
    : bellman_(bellman),
      steps_(bellman.steps()),
      design_(design),
      prior_(prior),
      going_on_(steps_.horizon > 0 ? 1 : discount) {
  probed_.assign(steps_.steps(), Smoother::kNoAction);
  for (const Row step : rows_up_to(steps_.steps(), fitted::kProbedSteps))
    probed_[step] = steps_.actions[step];
  if (steps_.last_pays_apart) errors_.push_back(errors_of(true));
  if (steps_.horizon != 1) errors_.push_back(errors_of(false));
}

Iteration::Errors Iteration::errors_of(bool at_horizon) const {
  const ActionRidge ridge(design_, prior_, steps_.actions, bellman_.weights(at_horizon, {}));
  Errors errors{at_horizon, ridge.error_roots()};
  errors.strips.reserve(design_.blocks() * steps_.choices);
  for (size_t block = 0; block < design_.blocks(); ++block) {
    const auto strips = design_.strips(block);
    for (int action = 0; action < steps_.choices; ++action) {
      checkpoint();
      errors.strips.push_back(standard_errors(strips, design_.rows_in(block),
                                              &errors.roots[action * root_size(design_.width())]));
    }
  }
  for (size_t i = 0; i < steps_.steps(); ++i) {
    const Strip& own = errors.strips[i / kStripRows * steps_.choices + steps_.actions[i]];
    errors.mean += own.value[i % kStripRows] / static_cast<double>(steps_.steps());
  }
  return errors;
}

Iteration::Backup Iteration::back_up(const ActionRidge& ridge, std::span<const double> weights,
                                     const Errors& errors, std::vector<double>& values,
                                     std::vector<double>& gaps) const {
  const std::vector<double> targets = bellman_.targets(values, going_on_);
  Smoothed fit(ridge, steps_.actions, weights, targets);
  gaps = fit.at(ridge, probed_);
  double squares = 0;
  double total = 0;
  for (size_t i = 0; i < targets.size(); ++i) {
    if (probed_[i] == Smoother::kNoAction) continue;
    squares += weights[i] * (targets[i] - gaps[i]) * (targets[i] - gaps[i]);
    total += weights[i];
  }
  Backup result{.penalty = fitted::kStandardErrors * std::sqrt(squares / std::max(total, 1.0)),
                .actions = std::vector<Code>(values.size())};
  for (size_t block = 0; block < design_.blocks(); ++block) {
    checkpoint();
    const size_t rows = design_.rows_in(block);
    const auto strips = design_.strips(block);
    Greedy best;
    Strip fitted;
    for (int action = 0; action < steps_.choices; ++action) {
      kernels().combine(strips, &fit.coefficients[action * design_.width()], rows, fitted);
      best.offer(static_cast<Code>(action), fitted, errors.strips[block * steps_.choices + action],
                 result.penalty);
    }
    for (size_t i = 0; i < rows; ++i) {
      values[block * kStripRows + i] = fit.mean + best.values.value[i];
      result.actions[block * kStripRows + i] = static_cast<Code>(best.actions[i]);
    }
  }
  fit.bound(values);
  for (size_t i = 0; i < gaps.size(); ++i)
    gaps[i] -= probed_[i] == Smoother::kNoAction ? gaps[i] : values[i];
  result.coefficients = std::move(fit.coefficients);
  return result;
}

std::vector<Iteration::Backup> Iteration::stages(Fold held_out) const {
  using namespace fitted;
  const size_t horizon = steps_.horizon;
  const size_t most = horizon > 0 ? std::min(horizon, kMostBackups) : kMostBackups;
  const auto probes = static_cast<double>(std::min(steps_.steps(), kProbedSteps));
  std::vector<Backup> backups;
  std::vector<double> values(design_.points());
  std::vector<double> weights;
  std::vector<double> gaps;
  std::unique_ptr<ActionRidge> ridge;
  for (size_t done = 0, settled = 0; done < most && settled < kSettledBackups; ++done) {
    const Errors& errors = errors_[std::min(done, errors_.size() - 1)];
    if (done < errors_.size()) {
      weights = bellman_.weights(errors.at_horizon, held_out);
      ridge = std::make_unique<ActionRidge>(design_, prior_, steps_.actions, weights);
    }
    if (horizon == 0) backups.clear();
    const std::vector<double> before = gaps;
    backups.push_back(back_up(*ridge, weights, errors, values, gaps));
    const double slight = kSettledGaps * backups.back().penalty * errors.mean;
    settled = done >= kFewestBackups && distance(gaps, before) <= slight * probes ? settled + 1 : 0;
  }
  return backups;
}

FittedPolicy Iteration::policy(FeatureMap features) const {
  FittedPolicy made{std::move(features), static_cast<size_t>(steps_.choices), steps_.horizon};
  for (const Backup& stage : stages({})) {
    std::ranges::copy(stage.coefficients, std::back_inserter(made.coefficients));
    made.penalties.push_back(stage.penalty);
  }
  for (const Errors& errors : errors_)
    std::ranges::copy(errors.roots, std::back_inserter(made.roots));
  return made;
}

StagedActions Iteration::actions_without(size_t fold) const {
  StagedActions actions;
  for (Backup& stage : stages(fold)) actions.push_back(std::move(stage.actions));
  return actions;
}

}  // namespace fsee
