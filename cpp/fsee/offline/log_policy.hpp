// A cautious policy, planned once on the model of a fixed log.
#pragma once

#include "fsee/fitted_q/menu.hpp"
#include "fsee/network/network.hpp"
#include "fsee/offline/penalty.hpp"
#include "fsee/plan/planner.hpp"

namespace fsee {

struct PlanSettings {
  double discount;
  std::uint64_t seed;
  size_t horizon = 0;  // 0 for a discounted infinite horizon, which rollouts always use
  Mask tried;          // by action and then joint state; empty if every pair was tried
};

// A pessimistic policy on a log's factored MDP. It is immutable, so threads may share it.
class LogPolicy {
 public:
  // `log` and `network` come from `narrowed()`, and the log must outlive this. Given the `stages`
  // of a saved policy, it reuses those and does not plan.
  LogPolicy(const Log& log, const Network& network, const PlanSettings& settings,
            std::vector<ValueFunction> stages = {});
  LogPolicy(const LogPolicy&) = delete;  // members refer to each other
  LogPolicy& operator=(const LogPolicy&) = delete;

  bool exact() const { return planner_->kind() == Planner::Kind::kExact; }
  const std::vector<ValueFunction>& stages() const { return stages_; }
  size_t horizon() const { return horizon_; }
  // The number of features in a state, which may be 0.
  size_t width() const { return model_.features().size(); }
  int actions() const { return model_.log().actions(); }
  double reward_deviation() const { return model_.reward_deviation(); }

  size_t stage_at(Row time) const { return fsee::stage_at(time, horizon_, stages_.size()); }
  // Each action's value, less the penalty for this step's uncertainty if `cautious`.
  std::vector<double> values(std::span<const Code> state, size_t stage, bool cautious) const;

  // `act` and `uncertainty` take concatenated states. Uncertainty is by state and then action.
  std::vector<Code> act(std::span<const Code> states, std::span<const Row> times,
                        const Menu& menu) const;
  std::vector<double> uncertainty(std::span<const Code> states, size_t count) const;

 private:
  std::vector<Code> checked(std::span<const Code> state) const;

  LearnedMdp model_;
  UncertaintyPenalty penalty_;
  std::unique_ptr<Planner> planner_;
  std::vector<ValueFunction> stages_;
  size_t horizon_;
  std::uint64_t seed_;
};

// The number of features in a log from `narrowed()`, or 0 if it has only the placeholder constant.
size_t state_width(const Log& log, const Network& network);
// Whether a policy on a log from `narrowed()` would be planned exactly, and not by rollouts.
bool plans_exactly(const Log& log, const Network& network);
// The highest-valued action that `menu` allows in state `point`. Ties go to the first.
Code best_offered(std::span<const double> values, const Menu& menu, size_t point);

}  // namespace fsee
