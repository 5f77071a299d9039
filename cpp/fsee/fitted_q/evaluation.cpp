#include "fsee/fitted_q/evaluation.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/held_out_fold.hpp"
#include "fsee/math/cholesky.hpp"

namespace fsee {
namespace {

using namespace fitted;
using Numbers = std::vector<double>;

// Student's 97.5% point, by the first two terms of its series in 1 / freedom.
double critical_t(double freedom) {
  constexpr double kNormal = 1.959964;
  return kNormal + (kNormal * kNormal + 1) * kNormal / (4 * freedom);
}

// A lower bound, by three standard errors, on the share of states where the policy's action had no
// chance of being logged. That share is 1 less the mean importance weight.
double share_without_a_chance(const Bellman& bellman, size_t fold, const StagedActions& policy) {
  const Trajectories& steps = bellman.steps();
  Numbers inverses;
  for (size_t i = 0; i < steps.steps() && steps.has_chances(); ++i) {
    if (bellman.fold_of(i) == fold)
      inverses.push_back(policy.back()[i] == steps.actions[i] ? 1 / steps.propensities[i] : 0);
  }
  if (inverses.empty()) return 0;
  const auto count = static_cast<double>(inverses.size());
  return 1 - sum_of(inverses) / count - 3 * deviation_of(inverses) / std::sqrt(count);
}

// The variance inflation from fitting each fold's policy on the other folds' noise. It is 2 for a
// policy that fits only noise, and 1 for one that fits none. It is estimated from how often the
// folds' policies differ from each other, relative to how often they differ from the log.
double dependence_of(const Trajectories& steps, std::span<const StagedActions> policies) {
  double from_each_other = 0;
  double from_log = 1;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    const std::vector<Code>& actions = policies[fold].back();
    const std::vector<Code>& other = policies[(fold + 1) % kFolds].back();
    for (size_t i = 0; i < steps.steps(); ++i) {
      from_each_other += actions[i] != other[i] ? 1 : 0;
      from_log += actions[i] != steps.actions[i] ? 1 : 0;
    }
  }
  return 1 + std::min(1.0, from_each_other / from_log);
}

// The advantage that may accrue past the evaluation window, extrapolated as a geometric series.
// `advantages` are sums with effects followed for a half, three quarters and all of the window.
double unfollowed_advantage(const Schedule& schedule, std::array<double, 3> advantages) {
  const double earlier = std::abs(advantages[1] - advantages[0]);
  const double later = std::abs(advantages[2] - advantages[1]);
  const double quarters =
      std::min(kMostLaterQuarters, 4.0 * static_cast<double>(schedule.unfollowed) /
                                       static_cast<double>(schedule.stages()));
  return later * (later < earlier ? std::min(quarters, later / (earlier - later)) : quarters);
}

}  // namespace

double margin_of(std::span<const double> scores) {
  const auto count = static_cast<double>(scores.size());
  return critical_t(count - 1) * deviation_of(scores) / std::sqrt(count);
}

void set_limits(const Trajectories& steps, Evaluation& found) {
  const auto [lowest, highest] = std::ranges::minmax(steps.rewards);
  const double spread =
      std::max(deviation_of(steps.rewards), kLeastSpread * scale_of(steps.rewards));
  const double rounding = kNarrowest * spread * std::sqrt(steps.mean_length());
  const auto longest = static_cast<double>(steps.uncut.size());
  found.margin = std::max(found.margin, rounding);
  found.lowest = std::min(std::min(lowest, lowest * longest) - steps.logged_return, -rounding);
  found.highest = std::max(std::max(highest, highest * longest) - steps.logged_return, rounding);
}

Evaluator::Evaluator(const Bellman& bellman, Schedule schedule, const SmootherFor& smoother_for,
                     int threads)
    : bellman_(bellman), schedule_(std::move(schedule)), threads_(threads) {
  const Trajectories& steps = bellman.steps();
  require(steps.episodes() >= kFolds, "each fold needs an episode");
  parallel_for(kFolds, threads, [&](size_t fold, int) {
    for (const bool at_horizon : {false, true}) {
      if (at_horizon ? !steps.last_pays_apart : steps.horizon == 1) continue;
      Part& part = parts_[fold][static_cast<size_t>(at_horizon)];
      part.weights = bellman.weights(at_horizon, fold);
      part.smoother = smoother_for(part.weights);
    }
  });
}

Evaluation Evaluator::operator()(std::span<const StagedActions> policies) const {
  const Trajectories& steps = bellman_.steps();
  std::array<FoldScores, kFolds> folds;
  parallel_for(kFolds, threads_, [&](size_t fold, int) {
    folds[fold] = FoldScores(bellman_, schedule_, fold, parts_[fold], policies[fold]);
  });
  Numbers scores(steps.episodes());
  Numbers weights;
  std::array<double, 3> advantages{};
  double squares = 0;
  double unsupported = 0;
  double worst = 0;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    const FoldScores& held_out = folds[fold];
    for (size_t j = 0; j < held_out.steps.size(); ++j)
      scores[steps.episode[held_out.steps[j]]] += held_out.scores[j];
    for (const double weight : held_out.weights) weights.push_back(std::abs(weight));
    std::ranges::transform(advantages, held_out.advantages, advantages.begin(), std::plus());
    squares += dot(held_out.noise, held_out.noise);
    unsupported +=
        std::max(held_out.unsupported, share_without_a_chance(bellman_, fold, policies[fold]));
    worst = std::max(worst, held_out.worst_error);
  }
  const auto count = static_cast<double>(scores.size());
  // The few heavily weighted steps may by luck include no rare, large loss. So the variance also
  // counts the largest Bellman error once, at a typical importance weight.
  const double unseen = worst * dot(weights, weights) / std::max(sum_of(weights), 1e-300);
  squares = std::max(squares, count * std::pow(deviation_of(scores), 2));
  const double error =
      std::sqrt(dependence_of(steps, policies) * squares + unseen * unseen) / count;
  const double margin =
      critical_t(count - 1) * error + unfollowed_advantage(schedule_, advantages) / count;
  // Undoes the reward scaling, and the splitting of long episodes into separately scored pieces.
  const double unit = bellman_.scale() * static_cast<double>(steps.logged_pieces) /
                      static_cast<double>(steps.logged_episodes);
  for (double& score : scores) score *= unit;
  Evaluation found{.gain = sum_of(scores) / count,
                   .margin = unit * margin,
                   .unsupported = unsupported / kFolds,
                   .steps = schedule_.stages(),
                   .scores = std::move(scores)};
  set_limits(steps, found);
  return found;
}

}  // namespace fsee
