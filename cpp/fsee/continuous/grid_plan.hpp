// Value iteration on a grid over real states, with steps predicted by additive regressions.
#pragma once

#include "fsee/continuous/grid.hpp"
#include "fsee/continuous/real_plan.hpp"

namespace fsee {

// Each grid point and action leads to its expected next state, or to a few draws around it if steps
// are noisy, interpolated between the nearest points. The parameters are Q values by point.
class GridPlan final : public RealPlan {
 public:
  GridPlan(const AgentLog& log, const RealStructure& structure, Grid grid, double discount);

  Planner::Kind kind() const override { return Planner::Kind::kGrid; }

 private:
  std::vector<double> values_at(std::span<const double> state,
                                std::span<const double> parameters) const override;

  Grid grid_;
};

}  // namespace fsee
