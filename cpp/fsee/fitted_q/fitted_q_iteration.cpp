#include "fsee/fitted_q/fitted_q_iteration.hpp"

#include <memory>

#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/prior_search.hpp"
#include "fsee/fitted_q/step_worth.hpp"
#include "fsee/terms/response.hpp"

namespace fsee {
namespace {

double distance(std::span<const double> a, std::span<const double> b) {
  double total = 0;
  for (size_t i = 0; i < a.size(); ++i) total += std::abs(a[i] - b[i]);
  return total;
}

// The top left `width` by `width` block of each packed triangular matrix in `roots`.
std::vector<double> leading_roots(std::span<const double> roots, size_t whole, size_t width) {
  std::vector<double> leading;
  for (size_t row = 0; !roots.empty();
       roots = roots.subspan(whole - row), row = (row + 1) % whole) {
    if (row < width) std::ranges::copy(roots.first(width - row), std::back_inserter(leading));
  }
  return leading;
}

}  // namespace

FittedQIteration::FittedQIteration(const Bellman& bellman, const Design& design, const Menu& menu,
                                   FeatureMap features, ActionPrior prior, double discount)
    : bellman_(bellman),
      steps_(bellman.steps()),
      design_(design),
      menu_(menu),
      features_(std::move(features)),
      width_(features_.features.products.size()),
      going_on_(steps_.horizon > 0 ? 1 : discount) {
  probed_.assign(steps_.steps(), Smoother::kNoAction);
  for (const Row step : rows_up_to(steps_.steps(), fitted::kProbedSteps))
    probed_[step] = steps_.actions[step];
  prior.multiples.assign(width_, 1);
  prior.multiples.resize(design.width(), fitted::kVarianceMultiples[0]);
  std::vector<double> values(design.points());
  if (steps_.last_pays_apart) regressions_.push_back(regression_of(true, prior, values));
  if (steps_.horizon != 1) regressions_.push_back(regression_of(false, prior, values));
}

FittedQIteration::Regression FittedQIteration::regression_of(bool at_horizon,
                                                             const ActionPrior& prior,
                                                             std::vector<double>& values) const {
  Regression made{at_horizon, prior};
  made.errors.resize(design_.blocks() * steps_.choices);
  for (size_t i = 0; i < made.errors.size(); ++i)
    bar(menu_, i / steps_.choices, i % steps_.choices, made.errors[i]);
  const std::vector<double> weights = bellman_.weights(at_horizon, {});
  const WeightedSteps weighted{steps_.actions, weights,
                               cell_grams(design_, prior, steps_.actions, weights)};

  const size_t stages = steps_.horizon - static_cast<size_t>(steps_.last_pays_apart);
  const size_t backups = at_horizon           ? 1
                         : steps_.horizon > 0 ? std::min(stages, fitted::kPilotBackups)
                                              : fitted::kPilotBackups;
  const ActionRidge pilot(design_, prior, weighted.grams);
  std::vector<double> targets;
  std::vector<double> gaps;
  for (size_t done = 0; done < backups; ++done) {
    targets = bellman_.targets(values, going_on_);
    back_up(pilot, weights, made, values, gaps);
  }
  made.prior = likeliest_prior(design_, features_.features.weights, prior, weighted, targets);
  set_errors(ActionRidge(design_, made.prior, weighted.grams), made);
  return made;
}

void FittedQIteration::set_errors(const ActionRidge& ridge, Regression& regression) const {
  regression.roots = leading_roots(ridge.error_roots(), design_.width(), width_);
  for (size_t block = 0; block < design_.blocks(); ++block) {
    const auto strips = design_.strips(block);
    for (int action = 0; action < steps_.choices; ++action) {
      checkpoint();
      Strip& errors = regression.errors[block * steps_.choices + action];
      errors = standard_errors(std::span(strips).first(width_), design_.rows_in(block),
                               &regression.roots[action * root_size(width_)]);
      bar(menu_, block, action, errors);
    }
  }
  for (size_t i = 0; i < steps_.steps(); ++i) {
    regression.mean_error += std::max(0.0F, error_at(regression, i, steps_.actions[i])) /
                             static_cast<double>(steps_.steps());
  }
}

float FittedQIteration::error_at(const Regression& regression, size_t point, Code choice) const {
  return regression.errors[point / kStripRows * steps_.choices + choice].value[point % kStripRows];
}

FittedQIteration::Backup FittedQIteration::back_up(const ActionRidge& ridge,
                                                   std::span<const double> weights,
                                                   const Regression& regression,
                                                   std::vector<double>& values,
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
      kernels().combine(std::span(strips).first(width_),
                        &fit.coefficients[action * design_.width()], rows, fitted);
      best.offer(static_cast<Code>(action), fitted,
                 regression.errors[block * steps_.choices + action], result.penalty);
    }
    // The design's extra columns shift all actions alike, by the first action's coefficients.
    kernels().combine(std::span(strips).subspan(width_), fit.coefficients.data() + width_, rows,
                      fitted);
    for (size_t i = 0; i < rows; ++i) {
      values[block * kStripRows + i] = fit.mean + best.values.value[i] + fitted.value[i];
      result.actions[block * kStripRows + i] = best.action(i);
    }
  }
  // A fit to episodes' last steps has huge standard errors at early states, which would swamp later
  // backups. So the penalty in `values` is capped at one observation's standard error.
  for (size_t i = 0; regression.at_horizon && i < values.size(); ++i)
    values[i] += result.penalty * std::max(0.0F, error_at(regression, i, result.actions[i]) - 1);
  fit.bound(values);
  for (size_t i = 0; i < gaps.size(); ++i)
    gaps[i] -= probed_[i] == Smoother::kNoAction ? gaps[i] : values[i];
  result.coefficients = std::move(fit.coefficients);
  return result;
}

std::vector<FittedQIteration::Backup> FittedQIteration::stages(Fold held_out, bool all) const {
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
    const Regression& regression = regressions_[std::min(done, regressions_.size() - 1)];
    if (done < regressions_.size()) {
      weights = bellman_.weights(regression.at_horizon, held_out);
      ridge = std::make_unique<ActionRidge>(design_, regression.prior, steps_.actions, weights);
    }
    if (!all) backups.clear();
    const std::vector<double> before = gaps;
    backups.push_back(back_up(*ridge, weights, regression, values, gaps));
    const double slight = kSettledGaps * backups.back().penalty * regression.mean_error;
    settled = done >= kFewestBackups && distance(gaps, before) <= slight * probes ? settled + 1 : 0;
  }
  return backups;
}

bool FittedQIteration::needs_step(const std::vector<Backup>& stages) const {
  StepWorth worth;
  for (const Row i : rows_up_to(steps_.steps(), fitted::kProbedSteps)) {
    const size_t left = stage_at(steps_.time[i], steps_.horizon, stages.size());
    const Backup& stage = stages[left];
    const auto value = [&](Code choice) {
      return design_.product(
          i, std::span(stage.coefficients).subspan(choice * design_.width(), width_));
    };
    const Regression& regression = regressions_[std::min(left, regressions_.size() - 1)];
    worth.add(value(stage.actions[i]), value(stages.back().actions[i]), value(steps_.actions[i]),
              stage.penalty * error_at(regression, i, stage.actions[i]));
  }
  return worth.is_needed(deviation_of(bellman_.rewards()));
}

FittedPolicy FittedQIteration::policy(bool remembers) const {
  const std::vector<Backup> all = stages({}, steps_.horizon > 0);
  const bool staged = steps_.horizon == 1 || (steps_.horizon > 1 && (remembers || needs_step(all)));
  FittedPolicy made{features_, static_cast<size_t>(steps_.choices), staged ? steps_.horizon : 0};
  for (const Backup& stage : std::span(all).last(staged ? all.size() : 1)) {
    for (size_t first = 0; first < stage.coefficients.size(); first += design_.width())
      std::copy_n(&stage.coefficients[first], width_, std::back_inserter(made.coefficients));
    made.penalties.push_back(stage.penalty);
  }
  for (const Regression& used : std::span(regressions_).last(staged ? regressions_.size() : 1))
    std::ranges::copy(used.roots, std::back_inserter(made.roots));
  return made;
}

StagedActions FittedQIteration::actions_without(size_t fold, bool reads_step) const {
  StagedActions actions;
  for (Backup& stage : stages(fold, reads_step)) actions.push_back(std::move(stage.actions));
  return actions;
}

}  // namespace fsee
