#include "fsee/continuous/real_plan.hpp"

#include "fsee/continuous/constants.hpp"
#include "fsee/continuous/grid_plan.hpp"
#include "fsee/continuous/smooth_plan.hpp"
#include "fsee/data/edges.hpp"
#include "fsee/network/constants.hpp"

namespace fsee {
namespace {

// The steps for which a new plan uses its exploration bonus. A reward with few values has no slope
// that would lead to a better one, so each plan then explores for sqrt(steps) steps. It explores
// for longer while every step has had a cost, which hints at a goal that is not yet found.
size_t exploring_steps(const AgentLog& log, const RealStructure& structure) {
  if (structure.seeking) return SIZE_MAX;
  const Levels levels = levels_of(log.total_rewards(), network::kFewRewardValues);
  if (!levels.distinct || levels.count == 1) return 0;
  const bool is_costly = std::ranges::max(log.total_rewards()) < 0;
  return static_cast<size_t>(
      std::pow(log.steps(), is_costly ? continuous::kCostlyExploringPower : 0.5));
}

}  // namespace

RealPlan::RealPlan(const AgentLog& log, const RealStructure& structure, Subset features)
    : features_(std::move(features)),
      actions_(log.actions()),
      exploring_steps_(exploring_steps(log, structure)) {}

std::unique_ptr<RealPlan> RealPlan::of(const AgentLog& log, const RealStructure& structure,
                                       double discount) {
  std::vector<int> nearest = keys_of(structure.explored.dynamics);
  nearest.resize(std::min(nearest.size(), continuous::kMostPlanned));
  const Subset features = sorted(nearest);
  if (Grid grid(log, features, continuous::kMostPairs / log.actions()); !grid.is_coarse())
    return std::make_unique<GridPlan>(log, structure, std::move(grid), discount);
  return std::make_unique<SmoothPlan>(log, structure, features, discount);
}

}  // namespace fsee
