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
    if (i + 1 < steps.steps() && steps.episode[i + 1] == steps.episode[i]) ++uncut[steps.time[i]];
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
              const SmootherFor& smoother_for, StagedActions policy)
      : bellman_(bellman), steps_(bellman.steps()), uncut_(uncut), policy_(std::move(policy)) {
    for (Row i = 0; i < steps_.steps(); ++i) {
      if (bellman.fold_of(i) == fold) held_out_.push_back(i);
    }
    for (const Row start : steps_.starts) {
      if (bellman.fold_of(start) != fold) trained_starts_.push_back(start);
    }
    for (const bool at_horizon : {false, true}) {
      if (at_horizon ? steps_.horizon == 0 : steps_.horizon == 1) continue;
      Part& own = parts_[static_cast<size_t>(at_horizon)];
      own.weights = bellman.weights(at_horizon, fold);
      own.held_out = gathered(bellman.weights(at_horizon, std::nullopt));
      own.smoother = smoother_for(own.weights);
    }
    find_weights();
    find_values();
  }

  void add_scores(std::span<double> by_episode) const {
    for (size_t j = 0; j < held_out_.size(); ++j)
      by_episode[steps_.episode[held_out_[j]]] += scores_[j];
  }

  // The scores' own spread misses the noise of a heavy step that happened to have a small error. This
  // gives each step the errors' common spread instead.
  double expected_squares() const { return dot(noise_, noise_); }
  double unsupported() const { return unsupported_ / std::max(visits_, 1e-300); }

 private:
  struct Part {
    Numbers weights, held_out;  // by step, and by held-out step
    std::unique_ptr<Smoother> smoother;
  };

  const Part& part_at(size_t time) const { return parts_[time + 1 == steps_.horizon ? 1 : 0]; }
  const std::vector<Code>& actions_at(size_t time) const {
    return policy_[std::min(uncut_.size() - 1 - time, policy_.size() - 1)];
  }
  // Whether the step from `time` to the next repeats the one after it.
  bool repeats(size_t time) const {
    return time + 2 < uncut_.size() && uncut_[time] == 1 && uncut_[time + 1] == 1 &&
           &actions_at(time) == &actions_at(time + 1);
  }

  Numbers gathered(std::span<const double> by_step) const {
    Numbers own(held_out_.size());
    for (size_t j = 0; j < own.size(); ++j) own[j] = by_step[held_out_[j]];
    return own;
  }

  // With one step and its propensities, the weights are known.
  void use_propensities() {
    Numbers& own = weights_.emplace_back();
    for (const Row i : held_out_)
      own.push_back(policy_[0][i] == steps_.actions[i] ? 1 / steps_.propensities[i] : 0);
  }

  // Forwards from the starts. Once the policy's distribution has settled, so have its weights.
  void find_weights() {
    if (steps_.horizon == 1 && !steps_.propensities.empty()) return use_propensities();
    Numbers mass(steps_.points());
    for (const Row start : trained_starts_) mass[start] = 1;
    bool settled = false;
    for (size_t time = 0; time < uncut_.size(); ++time) {
      if (settled && repeats(time - 1)) {
        weights_.push_back(weights_.back());
        continue;
      }
      checkpoint();
      const Part& part = part_at(time);
      const double alive = std::abs(sum_of(mass));
      visits_ += alive;
      unsupported_ += alive * part.smoother->unsupported(actions_at(time), mass);
      const Numbers ratios =
          part.smoother->predict(part.smoother->solve(actions_at(time), mass), steps_.actions);
      Numbers& own = weights_.emplace_back(gathered(ratios));
      for (size_t j = 0; j < own.size(); ++j) own[j] *= part.held_out[j];
      Numbers next(mass.size());
      for (size_t i = 0; i < ratios.size(); ++i) {
        if (steps_.next[i] != Trajectories::kNone)
          next[steps_.next[i]] = uncut_[time] * part.weights[i] * ratios[i];
      }
      double moved = 0;
      for (size_t i = 0; i < next.size(); ++i) moved += std::abs(next[i] - mass[i]);
      const auto left = static_cast<double>(uncut_.size() - time);
      settled = moved * std::sqrt(left) < kSettledValues * static_cast<double>(trained_starts_.size());
      mass = std::move(next);
    }
  }

  // Backwards from the end. Once each step adds as much as the last, values go on in a line.
  void find_values() {
    scores_ = noise_ = Numbers(held_out_.size());
    Numbers values(steps_.points());
    Numbers errors(held_out_.size());
    Numbers value_rise = values;
    Numbers error_rise = errors;
    bool settled = false;
    for (size_t time = uncut_.size(); time-- > 0;) {
      const Part& part = part_at(time);
      if (settled && repeats(time)) {
        for (size_t i = 0; i < values.size(); ++i) values[i] += value_rise[i];
        for (size_t j = 0; j < errors.size(); ++j) errors[j] += error_rise[j];
      } else {
        const Numbers targets = bellman_.targets(values, uncut_[time]);
        const Smoothed fit(*part.smoother, steps_.actions, part.weights, targets);
        Numbers earlier = fit.at(*part.smoother, actions_at(time));
        bellman_.bound(earlier, static_cast<double>(uncut_.size() - time));
        Numbers missed = gathered(difference(targets, fit.at(*part.smoother, steps_.actions)));
        Numbers rise = difference(earlier, values);
        const Numbers bend = difference(rise, value_rise);
        const double bent = std::sqrt(dot(bend, bend) / static_cast<double>(bend.size()));
        settled = uncut_.size() - time > kFewestBackups &&
                  bent * static_cast<double>(time) < kSettledValues * deviation_of(missed);
        value_rise = std::move(rise), error_rise = difference(missed, errors);
        values = std::move(earlier), errors = std::move(missed);
      }
      add_errors(time, errors);
    }
    for (size_t j = 0; j < held_out_.size(); ++j) {
      const Row i = held_out_[j];
      scores_[j] += (steps_.time[i] == 0 ? values[i] : 0) - bellman_.rewards()[i];
    }
  }

  void add_errors(size_t time, const Numbers& errors) {
    const Numbers& used = part_at(time).held_out;
    double squares = 0;
    for (size_t j = 0; j < errors.size(); ++j) squares += used[j] * errors[j] * errors[j];
    const double spread = std::sqrt(squares / std::max(sum_of(used), 1.0));
    for (size_t j = 0; j < errors.size(); ++j) {
      if (used[j] == 0) continue;
      scores_[j] += weights_[time][j] * errors[j];
      // A step's own return has the same noise, and takes it off again.
      noise_[j] += (weights_[time][j] - (steps_.time[held_out_[j]] == time ? 1 : 0)) * spread;
    }
  }

  const Bellman& bellman_;
  const Trajectories& steps_;
  std::span<const double> uncut_;
  StagedActions policy_;
  std::vector<Row> held_out_, trained_starts_;
  std::array<Part, 2> parts_;     // for the steps before the horizon, and at it
  std::vector<Numbers> weights_;  // by time, and then by held-out step
  Numbers scores_, noise_;        // by held-out step
  double visits_ = 0, unsupported_ = 0;
};

// The inverse propensities of the steps that agree with a policy have a mean of 1, less the share of
// states in which its action had no chance. This is that share, less three standard errors.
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

}  // namespace

Evaluation evaluate(const Bellman& bellman, const SmootherFor& smoother_for,
                    const PolicyWithout& policy_without, int threads) {
  const Trajectories& steps = bellman.steps();
  require(steps.ordered && steps.episodes() >= kFolds, "each fold needs an episode");
  const Numbers uncut = uncut_shares(steps);
  Numbers scores(steps.episodes());
  Numbers squares(kFolds);
  Numbers unsupported(kFolds);
  parallel_for(kFolds, threads, [&](size_t fold, int) {
    StagedActions policy = policy_without(fold);
    const double chanceless = share_without_a_chance(bellman, fold, policy);
    const HeldOutFold own(bellman, uncut, fold, smoother_for, std::move(policy));
    own.add_scores(scores);
    squares[fold] = own.expected_squares();
    unsupported[fold] = std::max(own.unsupported(), chanceless);
  });
  const auto count = static_cast<double>(scores.size());
  const double error =
      std::max(deviation_of(scores) / std::sqrt(count), std::sqrt(sum_of(squares)) / count);
  const double rounding = kNarrowest * std::sqrt(dot(bellman.rewards(), bellman.rewards()) / count);
  const double unit = bellman.scale() * static_cast<double>(steps.logged_pieces) /
                      static_cast<double>(steps.logged_episodes);
  return {.gain = unit * sum_of(scores) / count,
          .margin = unit * std::max(critical_t(count - 1) * error, rounding),
          .unsupported = sum_of(unsupported) / kFolds,
          .steps = uncut.size()};
}

}  // namespace fsee
