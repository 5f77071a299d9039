#include "fsee/fitted_q/evaluation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/constants.hpp"
#include "fsee/terms/cholesky.hpp"

namespace fsee {
namespace {

using namespace fitted;
using Numbers = std::vector<double>;

// For each time, the share of the episodes that go on which are not cut there. The policy is judged
// under the same cuts as the log, so that their returns compare.
Numbers uncut_shares(const Trajectories& steps) {
  Numbers uncut;
  Numbers going_on;
  for (size_t i = 0; i < steps.steps(); ++i) {
    if (steps.time[i] == uncut.size()) uncut.push_back(0), going_on.push_back(0);
    if (steps.terminated[i]) continue;
    ++going_on[steps.time[i]];
    if (steps.goes_on(i)) ++uncut[steps.time[i]];
  }
  for (size_t t = 0; t < uncut.size(); ++t) uncut[t] = going_on[t] > 0 ? uncut[t] / going_on[t] : 1;
  uncut.back() = 0;
  return uncut;
}

Numbers difference(Numbers a, std::span<const double> b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] -= b[i];
  return a;
}

double sum_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double deviation_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = sum_of(values) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return values.size() > 1 ? std::sqrt(squares / (count - 1)) : 0;
}

// Student's 97.5% point, by the first two terms of its series in 1 / freedom.
double critical_t(double freedom) {
  constexpr double kNormal = 1.959964;
  return kNormal + (kNormal * kNormal + 1) * kNormal / (4 * freedom);
}

class HeldOutFold {
 public:
  HeldOutFold(const Bellman& bellman, std::span<const double> uncut, size_t fold,
              const SmootherFor& smoother_for, const StagedActions& policy)
      : bellman_(bellman), steps_(bellman.steps()), uncut_(uncut), policy_(policy) {
    trained_.resize(uncut.size());
    for (Row i = 0; i < steps_.steps(); ++i)
      (bellman.fold_of(i) == fold ? held_out_ : trained_[steps_.time[i]]).push_back(i);
    for (const bool at_horizon : {false, true}) {
      if (at_horizon ? !steps_.last_pays_apart : steps_.horizon == 1) continue;
      Part& own = parts_[static_cast<size_t>(at_horizon)];
      own.weights = bellman.weights(at_horizon, fold);
      const Numbers all = bellman.weights(at_horizon, std::nullopt);
      for (const Row i : held_out_) own.held_out.push_back(all[i]);
      own.smoother = smoother_for(own.weights);
    }
    steps_.horizon == 1 && !steps_.propensities.empty() ? use_propensities() : find_weights();
    find_scores();
    weights_ = {}, parts_ = {};  // the most memory, which the next fold will need
  }

  void add_scores(std::span<double> by_episode) const {
    for (size_t j = 0; j < held_out_.size(); ++j)
      by_episode[steps_.episode[held_out_[j]]] += scores_[j];
  }

  // The scores' own spread misses the noise of a heavy step that happened to have a small error.
  // This gives each step the errors' common spread instead.
  double expected_squares() const { return dot(noise_, noise_); }
  // By held-out step, its weights over all times.
  const Numbers& total_weights() const { return totals_; }
  double worst_error() const { return worst_error_; }
  double unsupported() const { return unsupported_ / std::max(visits_, 1e-300); }

 private:
  struct Part {
    Numbers weights, held_out;  // by step, and by held-out step
    std::unique_ptr<Smoother> smoother;
  };

  const Part& part_at(size_t time) const {
    return parts_[steps_.last_pays_apart && time + 1 == steps_.horizon ? 1 : 0];
  }
  const std::vector<Code>& actions_at(size_t time) const {
    return policy_[std::min(uncut_.size() - 1 - time, policy_.size() - 1)];
  }

  // With one step and its propensities, the weights are known.
  void use_propensities() {
    std::vector<float>& own = weights_.emplace_back();
    for (const Row i : held_out_) {
      const double inverse = policy_[0][i] == steps_.actions[i] ? 1 / steps_.propensities[i] : 0;
      own.push_back(static_cast<float>(inverse - 1));
    }
  }

  // Forwards from the starts. The logged steps at each time stand for themselves, so the smoother
  // carries only the difference that the policy makes, and errs only in that.
  void find_weights() {
    Numbers mass(steps_.points());
    Numbers logged(steps_.steps());
    for (const Row start : trained_[0]) mass[start] = 1;
    for (size_t time = 0; time < uncut_.size(); ++time) {
      checkpoint();
      const Part& part = part_at(time);
      const double alive = std::abs(sum_of(mass));
      visits_ += alive;
      unsupported_ += alive * part.smoother->unsupported(actions_at(time), mass);
      for (const Row i : trained_[time]) logged[i] = bellman_.unconfounding(i);
      const Numbers ratios =
          part.smoother->predict(difference(part.smoother->solve(actions_at(time), mass),
                                            part.smoother->solve(steps_.actions, logged)),
                                 steps_.actions);

      std::vector<float>& own = weights_.emplace_back(held_out_.size());
      for (size_t j = 0; j < own.size(); ++j) {
        const Row i = held_out_[j];
        const double itself = steps_.time[i] == time ? bellman_.unconfounding(i) - 1 : 0;
        own[j] = static_cast<float>(part.held_out[j] * ratios[i] + itself);
      }
      std::ranges::fill(mass, 0);
      for (size_t i = 0; i < ratios.size(); ++i) {
        if (steps_.next[i] != Trajectories::kNone)
          mass[steps_.next[i]] = uncut_[time] * part.weights[i] * ratios[i];
      }
      for (const Row i : trained_[time]) {
        if (steps_.goes_on(i)) mass[i + 1] += logged[i];
        logged[i] = 0;
      }
    }
  }

  // Backwards from the end.
  void find_scores() {
    scores_ = noise_ = totals_ = Numbers(held_out_.size());
    Numbers values(steps_.points());
    std::vector<Code> held_out_actions(steps_.steps(), Smoother::kNoAction);
    for (const Row i : held_out_) held_out_actions[i] = steps_.actions[i];
    for (size_t time = uncut_.size(); time-- > 0;) {
      const Part& part = part_at(time);
      const Numbers targets = bellman_.targets(values, uncut_[time]);
      const Smoothed fit(*part.smoother, steps_.actions, part.weights, targets);
      values = fit.at(*part.smoother, actions_at(time));
      // The weights are those of the linear fit, so its errors must not be bounded too.
      const Numbers logged = fit.at(*part.smoother, held_out_actions);
      fit.bound(values);
      double squares = 0;
      for (size_t j = 0; j < held_out_.size(); ++j) {
        const Row i = held_out_[j];
        if (steps_.time[i] == time) scores_[j] += values[i] - logged[i];
        if (part.held_out[j] == 0) continue;
        const double error = targets[i] - logged[i];
        scores_[j] += weights_[time][j] * error;
        totals_[j] += weights_[time][j];
        worst_error_ = std::max(worst_error_, std::abs(error));
        squares += part.held_out[j] * error * error;
      }
      const double spread = std::sqrt(squares / std::max(sum_of(part.held_out), 1.0));
      for (size_t j = 0; j < noise_.size(); ++j) noise_[j] += weights_[time][j] * spread;
    }
  }

  const Bellman& bellman_;
  const Trajectories& steps_;
  std::span<const double> uncut_;
  const StagedActions& policy_;
  std::vector<Row> held_out_;
  std::vector<std::vector<Row>> trained_;    // the other steps, by time
  std::array<Part, 2> parts_;                // for the steps before the horizon, and at it
  std::vector<std::vector<float>> weights_;  // by time, and then by held-out step
  Numbers scores_, noise_, totals_;          // by held-out step
  double visits_ = 0, unsupported_ = 0, worst_error_ = 0;
};

// The inverse propensities of the steps that agree with a policy have a mean of 1, less the share
// of states in which its action had no chance. This is that share, less three standard errors.
double share_without_a_chance(const Bellman& bellman, size_t fold, const StagedActions& policy) {
  const Trajectories& steps = bellman.steps();
  Numbers inverses;
  for (size_t i = 0; i < steps.propensities.size(); ++i) {
    if (bellman.fold_of(i) == fold)
      inverses.push_back(policy.back()[i] == steps.actions[i] ? 1 / steps.propensities[i] : 0);
  }
  if (inverses.empty()) return 0;
  const auto count = static_cast<double>(inverses.size());
  return 1 - sum_of(inverses) / count - 3 * deviation_of(inverses) / std::sqrt(count);
}

// Each fold's policy is fitted on the others' noise, so the folds' scores are not independent. That
// doubles the variance of a policy that follows only noise, and leaves that of one that follows
// none. It shows in how often the folds' policies differ from each other, for each time they differ
// from the log.
double dependence_of(const Trajectories& steps, std::span<const StagedActions> policies) {
  double from_each_other = 0;
  double from_log = 1;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    const std::vector<Code>& own = policies[fold].back();
    const std::vector<Code>& other = policies[(fold + 1) % kFolds].back();
    for (size_t i = 0; i < steps.steps(); ++i) {
      from_each_other += own[i] != other[i] ? 1 : 0;
      from_log += own[i] != steps.actions[i] ? 1 : 0;
    }
  }
  return 1 + std::min(1.0, from_each_other / from_log);
}

}  // namespace

Evaluation evaluate(const Bellman& bellman, const SmootherFor& smoother_for,
                    std::span<const StagedActions> policies, int threads) {
  const Trajectories& steps = bellman.steps();
  require(steps.ordered && steps.episodes() >= kFolds, "each fold needs an episode");
  const Numbers uncut = uncut_shares(steps);
  Numbers scores(steps.episodes());
  std::array<std::unique_ptr<HeldOutFold>, kFolds> folds;
  parallel_for(kFolds, threads, [&](size_t fold, int) {
    folds[fold] = std::make_unique<HeldOutFold>(bellman, uncut, fold, smoother_for, policies[fold]);
  });
  double squares = 0;
  double unsupported = 0;
  double worst = 0;
  Numbers weights;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    const HeldOutFold& own = *folds[fold];
    own.add_scores(scores);
    squares += own.expected_squares();
    unsupported +=
        std::max(own.unsupported(), share_without_a_chance(bellman, fold, policies[fold]));
    worst = std::max(worst, own.worst_error());
    for (const double weight : own.total_weights()) weights.push_back(std::abs(weight));
  }
  const auto count = static_cast<double>(scores.size());
  // A rare loss may have missed the few steps that a policy rests on. So the worst error that was
  // seen counts once more, at a typical weight.
  const double unseen = worst * dot(weights, weights) / std::max(sum_of(weights), 1e-300);
  squares = std::max(squares, count * std::pow(deviation_of(scores), 2));
  const double error =
      std::sqrt(dependence_of(steps, policies) * squares + unseen * unseen) / count;
  const double rounding = kNarrowest * std::max(deviation_of(bellman.rewards()), kLeastSpread) *
                          std::sqrt(static_cast<double>(steps.steps()) / count);
  const auto [lowest, highest] = std::ranges::minmax(bellman.rewards());
  const auto longest = static_cast<double>(uncut.size());
  const double unit = bellman.scale() * static_cast<double>(steps.logged_pieces) /
                      static_cast<double>(steps.logged_episodes);
  return {.gain = unit * sum_of(scores) / count,
          .margin = unit * std::max(critical_t(count - 1) * error, rounding),
          .lowest = std::min(unit * std::min(lowest, lowest * longest) - steps.logged_return,
                             -unit * rounding),
          .highest = std::max(unit * std::max(highest, highest * longest) - steps.logged_return,
                              unit * rounding),
          .unsupported = unsupported / kFolds,
          .steps = uncut.size()};
}

}  // namespace fsee
