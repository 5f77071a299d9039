#include "fsee/continuous/agent.hpp"

#include "fsee/base/random.hpp"
#include "fsee/continuous/constants.hpp"

namespace fsee {

ContinuousAgent::ContinuousAgent(const RealLog& log, bool select, double discount,
                                 std::uint64_t seed)
    : log_(log), select_(select), discount_(discount), seed_(seed) {
  require(discount > 0 && discount < 1, "the discount must be between 0 and 1");
}

bool ContinuousAgent::learn() {
  const auto share = static_cast<size_t>(continuous::kGapShare * static_cast<double>(searched_at_));
  if (log_.steps() - searched_at_ < std::max(continuous::kLeastGap, share)) return false;
  search();
  return true;
}

void ContinuousAgent::search() {
  RealStructure structure = find_real_structure(log_, select_);
  plan_ = GridPlan(log_, structure, discount_);
  structure_ = std::move(structure);
  searched_at_ = log_.steps();
}

std::vector<double> ContinuousAgent::action_values(std::span<const double> state, bool explore,
                                                   Mask mask) const {
  log_.require_state(state);
  if (!mask.empty()) log_.masks().validate(mask);
  if (mask.empty() && structure_) mask = structure_->predict_mask(state);
  const double random_share =
      continuous::kRandomSteps / (continuous::kRandomSteps + static_cast<double>(log_.steps()));
  const bool random = !plan_ || (explore && Random(seed_, log_.steps()).uniform() < random_share);
  std::vector<double> values =
      random ? std::vector<double>(log_.actions()) : plan_->action_values(state);
  apply_mask(mask, values);
  return values;
}

}  // namespace fsee
