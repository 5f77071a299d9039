#include "fsee/fitted_q/held_out_fold.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/fitted_q/menu.hpp"
#include "fsee/fitted_q/targeted.hpp"

namespace fsee {
namespace {

class FoldScorer {
 public:
  FoldScorer(const Bellman& bellman, const Schedule& schedule, size_t fold,
             const Evaluator::Parts& parts, const StagedActions& policy, FoldScores& out)
      : bellman_(bellman),
        steps_(bellman.steps()),
        schedule_(schedule),
        parts_(parts),
        policy_(policy),
        out_(out),
        entering_(schedule.stages()),
        step_weights_{bellman.weights(false, {}), bellman.weights(true, {})} {
    for (Row i = 0; i < steps_.steps(); ++i)
      (bellman.fold_of(i) == fold ? out.steps : entering_[schedule.entry[i]]).push_back(i);
    for (size_t part = 0; part < parts.size(); ++part) {
      if (!parts[part].smoother) continue;
      smoothers_[part] =
          std::make_unique<TargetedSmoother>(*parts[part].smoother, bellman, parts[part].weights,
                                             part == 1 ? policy.front() : policy.back());
    }
  }

  // In one-step episodes with logged propensities, the importance weights need no estimate.
  void use_propensities() {
    std::vector<float>& weights = weights_.emplace_back();
    for (const Row i : out_.steps) {
      const double inverse = policy_[0][i] == steps_.actions[i] ? 1 / steps_.propensities[i] : 0;
      weights.push_back(static_cast<float>(inverse - 1));
    }
  }

  // Propagates the policy's state distribution forwards, for the importance weights at each time.
  // Only its difference from the logged distribution is regressed, so only that has error.
  void find_weights() {
    std::vector<double> mass(steps_.points());
    std::vector<double> logged(steps_.steps());
    double entered = 0;
    for (size_t stage = 0; stage < schedule_.stages(); ++stage) {
      checkpoint();
      const Evaluator::Part& part = parts_[part_at(stage)];
      const Smoother& smoother = *smoothers_[part_at(stage)];
      for (const Row i : entering_[stage]) {
        mass[i] += i > 0 && steps_.goes_on(i - 1) ? bellman_.unconfounding(i - 1) : 1;
        logged[i] = bellman_.unconfounding(i);
        ++entered;
      }
      out_.unsupported += smoother.unsupported(actions_at(stage), mass);
      std::vector<double> carried = smoother.sums(actions_at(stage), mass);
      if (!entering_[stage].empty())
        std::ranges::transform(carried, smoother.sums(steps_.actions, logged), carried.begin(),
                               std::minus());
      for (const Row i : entering_[stage]) logged[i] = 0;
      const std::vector<double> ratios = smoother.predict(smoother.solve(carried), steps_.actions);

      std::vector<float>& weights = weights_.emplace_back(out_.steps.size());
      for (size_t j = 0; j < weights.size(); ++j) {
        const Row i = out_.steps[j];
        const double itself = schedule_.entry[i] == stage ? bellman_.unconfounding(i) - 1 : 0;
        weights[j] = static_cast<float>(step_weights_[part_at(stage)][i] * ratios[i] + itself);
      }
      std::ranges::fill(mass, 0);
      for (size_t i = 0; i < ratios.size(); ++i) {
        if (steps_.next[i] != Trajectories::kNone)
          mass[steps_.next[i]] = schedule_.going_on[stage] * part.weights[i] * ratios[i];
      }
    }
    out_.unsupported /= std::max(entered, 1.0);
  }

  // Fits the policy's Q function backwards in time, and scores the held-out steps.
  void find_scores() {
    out_.scores = out_.noise = out_.weights = std::vector<double>(out_.steps.size());
    std::vector<double> values(steps_.points());
    std::vector<Code> held_out_actions(steps_.steps(), Smoother::kNoAction);
    for (const Row i : out_.steps) held_out_actions[i] = steps_.actions[i];
    for (size_t stage = schedule_.stages(); stage-- > 0;) {
      const Evaluator::Part& part = parts_[part_at(stage)];
      const Smoother& smoother = *smoothers_[part_at(stage)];
      const std::vector<double> targets = bellman_.targets(values, schedule_.going_on[stage]);
      const Smoothed fit(smoother, steps_.actions, part.weights, targets);
      values = fit.at(smoother, actions_at(stage));
      // Not clamped: the importance weights are for the linear fit, so its errors must be too.
      const std::vector<double> logged = fit.at(smoother, held_out_actions);
      fit.bound(values);
      score_stage(stage, targets, values, logged);
    }
  }

 private:
  size_t part_at(size_t stage) const {
    return steps_.last_pays_apart && stage + 1 == schedule_.stages() ? 1 : 0;
  }
  const std::vector<Code>& actions_at(size_t stage) const {
    return policy_[stage_at(stage, schedule_.stages(), policy_.size())];
  }

  void score_stage(size_t stage, std::span<const double> targets, std::span<const double> values,
                   std::span<const double> logged) {
    double squares = 0;
    double total = 0;
    double advantage = 0;
    for (size_t j = 0; j < out_.steps.size(); ++j) {
      const Row i = out_.steps[j];
      if (schedule_.entry[i] == stage) out_.scores[j] += values[i] - logged[i];
      if (schedule_.entry[i] == 0) advantage += values[i] - logged[i];
      const double weight = step_weights_[part_at(stage)][i];
      if (weight == 0) continue;
      const double error = targets[i] - logged[i];
      out_.scores[j] += weights_[stage][j] * error;
      out_.weights[j] += weights_[stage][j];
      out_.worst_error = std::max(out_.worst_error, std::abs(error));
      squares += weight * error * error, total += weight;
    }
    const double spread = std::sqrt(squares / std::max(total, 1.0));
    for (size_t j = 0; j < out_.noise.size(); ++j) out_.noise[j] += weights_[stage][j] * spread;
    for (size_t k = 0; k < out_.advantages.size(); ++k) {
      if (stage == (2 - k) * (schedule_.stages() / 4)) out_.advantages[k] = advantage;
    }
  }

  const Bellman& bellman_;
  const Trajectories& steps_;
  const Schedule& schedule_;
  const Evaluator::Parts& parts_;
  const StagedActions& policy_;
  FoldScores& out_;
  std::array<std::unique_ptr<Smoother>, 2> smoothers_;  // by part
  std::vector<std::vector<Row>> entering_;              // training steps, by `Schedule::entry`
  std::array<std::vector<double>, 2> step_weights_;     // likewise indexed, with no fold held out
  std::vector<std::vector<float>> weights_;             // by stage, and then by held-out step
};

}  // namespace

FoldScores::FoldScores(const Bellman& bellman, const Schedule& schedule, size_t fold,
                       const Evaluator::Parts& parts, const StagedActions& policy) {
  FoldScorer scorer(bellman, schedule, fold, parts, policy, *this);
  const Trajectories& logged = bellman.steps();
  logged.horizon == 1 && logged.has_chances() ? scorer.use_propensities() : scorer.find_weights();
  scorer.find_scores();
}

}  // namespace fsee
