// Value iteration on a grid over real states, with steps predicted by additive regressions.
#pragma once

#include "fsee/continuous/grid.hpp"
#include "fsee/continuous/structure.hpp"

namespace fsee {

// Each point and action leads to its expected next state, or to a few draws around it if steps are
// noisy, interpolated between the nearest points. An exploring step also earns the novelty of its
// features' values until a reward is found, and then briefly if the reward has a few values.
class GridPlan {
 public:
  // Plans on the features of `structure.explored` nearest to the reward, as many as fit in a grid.
  GridPlan(const AgentLog& log, const RealStructure& structure, double discount);

  const Subset& features() const { return grid_.features(); }
  bool is_coarse() const { return grid_.is_coarse(); }
  // `age` is the number of steps since the plan was made.
  std::vector<double> action_values(std::span<const double> state, bool explore,
                                    size_t age = 0) const;

 private:
  Grid grid_;
  size_t actions_, exploring_steps_;
  // By point and then action: the plain values, and those with novelty.
  std::vector<double> plain_, novel_;
};

}  // namespace fsee
