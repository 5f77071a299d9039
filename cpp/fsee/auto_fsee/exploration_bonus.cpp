#include "fsee/auto_fsee/exploration_bonus.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/plan/constants.hpp"

namespace fsee {

using namespace auto_fsee;

ExplorationBonus::ExplorationBonus(const LearnedMdp& model, bool seeking, double discount)
    : Bonus(model), seeking_(seeking), discount_(discount) {
  const double pairs = cell_count(model.features(), model.log().arities()) * model.log().actions();
  joint_n0_ = pair_prior(pairs, model.accuracy() < 1);
  const auto endings =
      static_cast<double>(std::ranges::count(model.log().endings().first(model.steps()), 1));
  danger_ = std::min(1.0, endings / static_cast<double>(model.steps()) / (1 - discount));
}

double ExplorationBonus::affordable_visits(double pairs) const {
  return kCoverVisits * std::sqrt(static_cast<double>(model().steps())) / pairs;
}

double ExplorationBonus::pair_prior(double pairs, bool noisy) const {
  return kNoiselessVisits + (noisy ? std::min(kNoisyVisits, affordable_visits(pairs)) : 0);
}

double ExplorationBonus::unknown_value(double /*lowest*/, double highest) const {
  return highest + model().reward_range();
}

double ExplorationBonus::unknown_advantage() const {
  return kUnknownAdvantage * model().reward_range();
}

double ExplorationBonus::joint_uncertainty(const JointCounts& joint, int action,
                                           size_t state) const {
  return seeking_ ? uncertainty_after(joint.visits(action, state), joint_n0_) : 0;
}

// Trying every state-action pair keeps walking into known dangers. So if pairs are too many to try
// and episodes end early, a pair's own novelty counts only as far as the model is distrusted.
double ExplorationBonus::pair_share(double pairs, double model_weight) const {
  if (affordable_visits(pairs) >= 1) return 1;
  return seeking_ ? 1 / (1 + model_weight * danger_) : 0;
}

std::vector<Factor> ExplorationBonus::value_bonuses() const {
  if (!seeking_) return {};
  const Log& log = model().log();
  const auto steps = static_cast<double>(model().steps());
  const double wanted = kRareVisits * std::sqrt(steps * log.actions());
  std::vector<Factor> bonuses;
  for (const int feature : common(model().features(), first_features(log.observed()))) {
    std::vector<double> counts(log.arities()[feature]);
    for (const Code value : log.table().column(feature)) ++counts[value];
    const double n0 = std::min(wanted, steps / static_cast<double>(counts.size()));
    Factor& bonus = bonuses.emplace_back(Factor{{feature}, {}});
    double mean = 0;
    for (const double n : counts) {
      bonus.values.push_back(model().reward_range() * uncertainty_after(n, n0));
      mean += bonus.values.back() * n / steps;
    }
    // Centre the bonus, or it would reward the agent for prolonging an episode.
    for (double& value : bonus.values) value -= mean;
  }
  return bonuses;
}

double ExplorationBonus::standard_errors() const {
  return std::sqrt(std::log(static_cast<double>(model().steps())) / kConfidenceDivisor);
}

double ExplorationBonus::extra_reward(double n) const {
  const double n1 =
      kRareVisits * std::sqrt(static_cast<double>(model().steps())) / std::max(reward_cells(), 1.0);
  return std::min(std::pow(n1 / (n + 1), 2), kMaxRareRewardFactor) * kRareRewardDeviations *
         model().reward_deviation();
}

}  // namespace fsee
