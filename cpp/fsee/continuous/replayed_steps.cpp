#include "fsee/continuous/replayed_steps.hpp"

#include "fsee/continuous/constants.hpp"
#include "fsee/continuous/step_sums.hpp"
#include "fsee/fitted_q/least_squares.hpp"
#include "fsee/fitted_q/ridge.hpp"

namespace fsee {
namespace {

using Numbers = std::vector<double>;

Numbers difference(Numbers a, std::span<const double> b) {
  std::ranges::transform(a, b, a.begin(), std::minus());
  return a;
}

// The weights, on the basis, of a potential whose rise over a step is part of the reward. A shaped
// reward is of that kind, and its dependence on the action would be hard to learn directly.
Numbers potential_of(const Design& now, const Design& next, const Numbers& rewards,
                     std::span<const double> weights) {
  const size_t width = now.width();
  Design both(now.points(), 2 * width);
  for (size_t block = 0; block < now.blocks(); ++block) {
    const auto before = now.strips(block);
    const auto after = next.strips(block);
    for (size_t f = 0; f < width; ++f) {
      Strip rise;
      std::ranges::transform(after[f]->value, before[f]->value, rise.value.begin(), std::minus());
      both.set(block, f, *before[f]), both.set(block, width + f, rise);
    }
  }
  const auto rows = filtered(rows_up_to(now.points()), [&](Row i) { return weights[i] > 0; });
  const Numbers fit = LeastSquares(both, rows).centred_fit(rewards).second;
  return {fit.begin() + static_cast<std::ptrdiff_t>(width), fit.end()};
}

// An outcome's regression for each action. It is fitted in units of the outcome's largest value.
class ActionFit {
 public:
  ActionFit(const ActionRidge& ridge, std::span<const Code> actions, const Numbers& weights,
            const Numbers& outcome)
      : unit_(scale_of(outcome)),
        fit_(ridge, actions, weights,
             mapped(outcome, [&](double value) { return value / unit_; })) {}

  Numbers at(const Design& design, int action) const {
    const auto weights =
        std::span(fit_.coefficients).subspan(action * design.width(), design.width());
    return in_units(design.products(weights, fit_.mean));
  }
  Numbers at(const ActionRidge& ridge, std::span<const Code> actions) const {
    return in_units(fit_.at(ridge, actions));
  }

 private:
  Numbers in_units(const Numbers& values) const {
    return mapped(values, [&](double value) { return unit_ * value; });
  }

  double unit_;
  Smoothed fit_;
};

// Regressions, for each action, of each feature's change and of the reward. They leave out the
// steps that end an episode or at which a feature jumps, as at a wall, which would dominate a fit.
class ActionEffects {
 public:
  ActionEffects(const StepSample& sample, const FeatureMap& basis, int actions) {
    const Design now = basis.design(sample.now, sample.steps.size());
    const ActionPrior prior({{.values = Numbers(actions), .labels = true}});
    const auto change = [&](int f) { return difference(sample.next.at(f), sample.now.at(f)); };
    Numbers weights = sample.going_on;
    const ActionRidge rough(now, prior, sample.actions, weights);
    for (const int feature : keys_of(sample.now)) {
      const ActionFit fit(rough, sample.actions, sample.going_on, change(feature));
      const Numbers errors = difference(change(feature), fit.at(rough, sample.actions));
      const double limit = continuous::kJumpDeviations * deviation_of(errors);
      for (size_t i = 0; i < weights.size(); ++i) weights[i] *= std::abs(errors[i]) > limit ? 0 : 1;
    }
    const ActionRidge ridge(now, prior, sample.actions, weights);
    for (const int feature : keys_of(sample.now))
      changes_.try_emplace(feature, ridge, sample.actions, weights, change(feature));
    const Design next = basis.design(sample.next, sample.steps.size());
    potential_ = potential_of(now, next, sample.rewards, weights);
    rest_ = std::make_unique<ActionFit>(ridge, sample.actions, weights,
                                        difference(sample.rewards, rise(now, next)));
  }

  // By action, the next states of `sample`, at whose states `design` is the basis. The state logged
  // after an episode's end may mean nothing, so such a step gets the expected ones.
  std::vector<InputValues> next_states(const StepSample& sample, const Design& design,
                                       int actions) const {
    std::vector next(actions, sample.next);
    for (const auto& [feature, fit] : changes_) {
      const auto expected = mapped(first_features(actions),
                                   [&, &fit = fit](int action) { return fit.at(design, action); });
      for (int action = 0; action < actions; ++action) {
        Numbers& values = next[action][feature];
        for (size_t i = 0; i < values.size(); ++i) {
          const double start = sample.going_on[i] > 0 ? values[i] - expected[sample.actions[i]][i]
                                                      : sample.now.at(feature)[i];
          values[i] = start + expected[action][i];
        }
      }
    }
    return next;
  }

  // The expected rewards of steps from `now` to `next` that do not end their episodes.
  Numbers rewards(const Design& now, const Design& next, int action) const {
    return difference(rest_->at(now, action), rise(next, now));
  }

 private:
  Numbers rise(const Design& from, const Design& to) const {
    return difference(to.products(potential_), from.products(potential_));
  }

  std::map<int, ActionFit> changes_;
  Numbers potential_;
  std::unique_ptr<ActionFit> rest_;  // the reward, less the rise of the potential
};

// By sampled step and then action, the part of an episode's last reward that `endings` leaves.
Numbers last_rewards_of(const AgentLog& log, const RealStructure& structure,
                        const StepSample& sample) {
  const Subset parents = features_of(structure.last_reward_parents);
  if (parents.empty()) return Numbers(sample.steps.size() * log.actions());
  StepSums::Extra pairs;
  for (const Row t : sample.steps) {
    for (int action = 0; action < log.actions(); ++action) pairs.actions.push_back(Code(action));
    for (const int f : parents)
      pairs.values[f].insert(pairs.values[f].end(), log.actions(), log.now(f)[t]);
  }
  StepSums sums(log, parents, continuous::kFitRows, pairs);
  return sums.predict(sums.on_steps(structure.last_rewards, true), structure.last_reward_parents);
}

}  // namespace

StepSample::StepSample(const AgentLog& log, const Subset& features, size_t most) {
  const auto paid = log.total_rewards();
  steps = rows_up_to(log.steps(), most);
  steps.push_back(static_cast<Row>(std::ranges::max_element(paid) - paid.begin()));
  steps = sorted_distinct(std::move(steps));
  actions = gathered(log.actions_taken(), steps);
  rewards = gathered(paid, steps);
  going_on = mapped(steps, [&](Row t) { return log.endings()[t] == 1 ? 0.0 : 1.0; });
  for (const int f : features) {
    now[f] = mapped(steps, [&](Row t) { return log.now(f)[t]; });
    next[f] = mapped(steps, [&](Row t) { return log.next(f)[t]; });
  }
}

std::vector<ReplayedSteps> replay_steps(const AgentLog& log, const RealStructure& structure,
                                        const StepSample& sample, const FeatureMap& basis,
                                        const Design& design,
                                        const std::optional<StateNovelty>& novelty) {
  const size_t count = sample.steps.size();
  const ActionEffects effects({log, keys_of(sample.now), std::max(count, continuous::kFitRows)},
                              basis, log.actions());
  const std::vector<InputValues> states = effects.next_states(sample, design, log.actions());
  std::vector<ReplayedSteps> all;
  for (int action = 0; action < log.actions(); ++action) {
    Design next = basis.design(states[action], count);
    Numbers rewards = effects.rewards(design, next, action);
    next.drop_rows();
    all.push_back({std::move(next), std::move(rewards), Numbers(count), Numbers(count)});
  }
  const Numbers last_rewards = last_rewards_of(log, structure, sample);
  const int width = log.features();
  Numbers step(2 * width + 1);
  std::vector<ThresholdTree::Leaf> endings(all.size());
  for (size_t i = 0; i < count; ++i) {
    const Row t = sample.steps[i];
    for (int f = 0; f < width; ++f) step[f] = log.next(f)[t], step[width + f] = log.now(f)[t];
    for (size_t action = 0; action < all.size(); ++action) {
      for (const auto& [feature, values] : states[action]) step[feature] = values[i];
      step.back() = static_cast<double>(action);
      endings[action] = structure.endings.at(step);
      endings[action].reward += last_rewards[i * all.size() + action];
      if (novelty)
        all[action].bonuses[i] = novelty->of_step(step, novelty->of_state(step), endings[action]);
    }
    // The model's errors for the action taken are added for every action: that of the chance of
    // ending, and that of the reward of going on or of ending, whichever happened.
    const Code taken = sample.actions[i];
    const double ended = 1 - sample.going_on[i];
    const double unpaid =
        sample.rewards[i] - std::lerp(all[taken].rewards[i], endings[taken].reward, ended);
    const auto mask = log.masks().at(t);
    for (size_t action = 0; action < all.size(); ++action) {
      ReplayedSteps& steps = all[action];
      const double chance =
          std::clamp(ended + endings[action].chance - endings[taken].chance, 0.0, 1.0);
      steps.going_on[i] = 1 - chance;
      steps.rewards[i] = std::lerp(steps.rewards[i] + (1 - ended) * unpaid,
                                   endings[action].reward + ended * unpaid, chance);
      steps.allowed.push_back(mask.empty() || mask[action] != 0);
    }
  }
  return all;
}

}  // namespace fsee
