#include "fsee/fitted_q/iteration.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/constants.hpp"

namespace fsee {
namespace {

using namespace fitted;

struct Backup {
  std::vector<double> coefficients, values;
  std::vector<Code> actions;
  double penalty = 0;
  std::vector<double> gaps;  // at each step, between the best action and the logged one
};

// The regression on one set of steps, with the standard errors that all its backups share.
class Stage {
 public:
  Stage(const Design& design, const ActionPrior& prior, const Trajectories& steps,
        std::vector<double> weights)
      : design_(design),
        steps_(steps),
        weights_(std::move(weights)),
        ridge_(design, prior, steps.actions, weights_),
        roots_(ridge_.error_roots()) {
    errors_.reserve(design.blocks() * steps.choices);
    for (size_t block = 0; block < design.blocks(); ++block) {
      const auto strips = design.strips(block);
      for (int action = 0; action < steps.choices; ++action) {
        checkpoint();
        errors_.push_back(standard_errors(strips, design.rows_in(block),
                                          &roots_[action * root_size(design.width())]));
      }
    }
    for (size_t i = 0; i < steps.steps(); ++i) usual_error_ += error(i, steps.actions[i]);
    usual_error_ /= static_cast<double>(steps.steps());
  }

  const std::vector<double>& roots() const { return roots_; }
  double usual_error() const { return usual_error_; }

  Backup back_up(std::span<const double> targets) const {
    Smoothed fit(ridge_, steps_.actions, weights_, targets);
    Backup result{.values = std::vector<double>(design_.points()),
                  .actions = std::vector<Code>(design_.points()),
                  .gaps = fit.at(ridge_, steps_.actions)};
    double squares = 0;
    double total = 0;
    for (size_t i = 0; i < targets.size(); ++i) {
      const double miss = targets[i] - result.gaps[i];
      squares += weights_[i] * miss * miss, total += weights_[i];
    }
    result.penalty = kStandardErrors * std::sqrt(squares / std::max(total, 1.0));
    for (size_t block = 0; block < design_.blocks(); ++block) {
      checkpoint();
      const size_t rows = design_.rows_in(block);
      const auto strips = design_.strips(block);
      Greedy best;
      Strip fitted;
      for (int action = 0; action < steps_.choices; ++action) {
        kernels().combine(strips, &fit.coefficients[action * design_.width()], rows, fitted);
        best.offer(static_cast<Code>(action), fitted, errors_[block * steps_.choices + action],
                   result.penalty);
      }
      for (size_t i = 0; i < rows; ++i) {
        result.values[block * kStripRows + i] = fit.mean + best.values.value[i];
        result.actions[block * kStripRows + i] = static_cast<Code>(best.actions[i]);
      }
    }
    for (size_t i = 0; i < targets.size(); ++i) result.gaps[i] -= result.values[i];
    result.coefficients = std::move(fit.coefficients);
    return result;
  }

 private:
  double error(size_t point, Code action) const {
    return errors_[point / kStripRows * steps_.choices + action].value[point % kStripRows];
  }

  const Design& design_;
  const Trajectories& steps_;
  std::vector<double> weights_;
  ActionRidge ridge_;
  std::vector<double> roots_;
  std::vector<Strip> errors_;  // by block and then action
  double usual_error_ = 0;
};

double mean_distance(std::span<const double> a, std::span<const double> b) {
  double total = 0;
  for (size_t i = 0; i < a.size(); ++i) total += std::abs(a[i] - b[i]);
  return total / static_cast<double>(a.size());
}

}  // namespace

Iterated iterate(const Bellman& bellman, const Design& design, const ActionPrior& prior,
                 double discount, Fold held_out) {
  const Trajectories& steps = bellman.steps();
  const size_t horizon = steps.horizon;
  const double going_on = horizon > 0 ? 1 : discount;
  Iterated result{{.actions = static_cast<size_t>(steps.choices), .horizon = horizon}};
  FittedPolicy& policy = result.policy;
  std::optional<Stage> stage;
  Backup last{.values = std::vector<double>(design.points())};
  double length = 0;
  const size_t backups = horizon > 0 ? std::min(horizon, kMostBackups) : kMostBackups;
  for (size_t done = 0, settled = 0; done < backups && settled < kSettledBackups; ++done) {
    if (done == 0 || (done == 1 && horizon > 0)) {
      stage.emplace(design, prior, steps, bellman.weights(done == 0 && horizon > 0, held_out));
      policy.roots.insert(policy.roots.end(), stage->roots().begin(), stage->roots().end());
    }
    Backup next = stage->back_up(bellman.targets(last.values, going_on));
    bellman.bound(next.values, length = 1 + going_on * length);
    const bool still = done >= kFewestBackups && mean_distance(next.gaps, last.gaps) <=
                                                     kSettledGaps * next.penalty * stage->usual_error();
    settled = still ? settled + 1 : 0;
    if (horizon == 0) policy.coefficients.clear(), policy.penalties.clear(), result.actions.clear();
    policy.coefficients.insert(policy.coefficients.end(), next.coefficients.begin(),
                               next.coefficients.end());
    policy.penalties.push_back(next.penalty);
    result.actions.push_back(std::move(next.actions));
    last = std::move(next);
  }
  return result;
}

}  // namespace fsee
