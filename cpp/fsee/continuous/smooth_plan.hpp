// Fitted value iteration at logged steps, for real states with too many features for a grid.
#pragma once

#include "fsee/continuous/real_plan.hpp"
#include "fsee/fitted_q/feature_map.hpp"

namespace fsee {

// Values are sums of splines and their products. The parameters are by action and then by term.
class SmoothPlan final : public RealPlan {
 public:
  SmoothPlan(const AgentLog& log, const RealStructure& structure, const Subset& features,
             double discount);

  Planner::Kind kind() const override { return Planner::Kind::kSmooth; }

 private:
  std::vector<double> values_at(std::span<const double> state,
                                std::span<const double> parameters) const override;

  FeatureMap basis_;
};

}  // namespace fsee
