#include "fsee/auto_fsee/exploration_bonus.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/plan/constants.hpp"
#include "fsee/plan/exact_planner.hpp"

namespace fsee {

using namespace auto_fsee;

ExplorationBonus::ExplorationBonus(const LearnedMdp& model, bool seeking) : Bonus(model) {
  const double accuracy = model.accuracy();
  covers_ = seeking && accuracy >= kMinCoverAccuracy;
  // Joint counts must outweigh the model to correct it, but only a small space can afford that.
  const double pairs = cell_count(model.features(), model.log().arities()) * model.log().actions();
  const double affordable = kCoverVisits * std::sqrt(static_cast<double>(model.steps())) / pairs;
  joint_n0_ = kNoiselessVisits + std::min(transition_weight(accuracy), affordable);
}

double ExplorationBonus::unknown_value(double /*lowest*/, double highest) const {
  return highest + model().reward_range();
}

double ExplorationBonus::unknown_advantage() const {
  return kUnknownAdvantage * model().reward_range();
}

double ExplorationBonus::joint_uncertainty(const JointCounts& joint, int action,
                                           size_t state) const {
  return covers_ ? uncertainty_after(joint.visits(action, state), joint_n0_) : 0;
}

double ExplorationBonus::standard_errors() const {
  return std::sqrt(std::log(static_cast<double>(model().steps())) / kConfidenceDivisor);
}

double ExplorationBonus::extra_reward(double n) const {
  const double n1 = kRareRewardVisits * std::sqrt(static_cast<double>(model().steps())) /
                    std::max(reward_cells(), 1.0);
  return std::min(std::pow(n1 / (n + 1), 2), kMaxRareRewardFactor) * kRareRewardDeviations *
         model().reward_deviation();
}

}  // namespace fsee
