// Value iteration on a grid over real states, with steps predicted by additive regressions.
#pragma once

#include "fsee/continuous/grid.hpp"
#include "fsee/continuous/structure.hpp"

namespace fsee {

// Each point and action leads to its expected next state, interpolated between the corners around
// it. Until a reward is found, an exploring step also earns the novelty of its features' values.
class GridPlan {
 public:
  // Plans on the features of `structure.explored` nearest to the reward, as many as fit in a grid.
  GridPlan(const AgentLog& log, const RealStructure& structure, double discount);

  const Subset& features() const { return grid_.features(); }
  bool is_coarse() const { return grid_.is_coarse(); }
  std::vector<double> action_values(std::span<const double> state, bool explore) const;

 private:
  Grid grid_;
  size_t actions_;
  // By point and then action: the plain values and, while seeking a reward, those with novelty.
  std::vector<std::vector<double>> q_;
};

}  // namespace fsee
