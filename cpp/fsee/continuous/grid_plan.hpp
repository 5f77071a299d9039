// Value iteration on a grid over real states, with steps predicted by additive regressions.
#pragma once

#include "fsee/continuous/grid.hpp"
#include "fsee/continuous/structure.hpp"

namespace fsee {

// Each grid point and action leads to its expected next state, or to a few draws around it if steps
// are noisy, interpolated between the nearest points. Exploring adds a bonus for seldom seen
// feature values until a reward is found, and after that briefly if the reward has few values.
class GridPlan {
 public:
  // Plans on the features of `structure.explored` nearest to the reward, as many as fit in a grid.
  GridPlan(const AgentLog& log, const RealStructure& structure, double discount);

  const Subset& features() const { return grid_.features(); }
  bool is_coarse() const { return grid_.is_coarse(); }
  // Each action's interpolated value. `age`, the steps since planning, limits how long it explores.
  std::vector<double> action_values(std::span<const double> state, bool explore,
                                    size_t age = 0) const;

 private:
  Grid grid_;
  size_t actions_, exploring_steps_;
  // Q values by grid point and then action: without the exploration bonus, and with it.
  std::vector<double> plain_, novel_;
};

}  // namespace fsee
