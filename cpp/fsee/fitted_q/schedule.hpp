// The stages over which an evaluator follows the effects of the logged steps.
//
// Each stage costs a few passes over the log. Where episodes are short, a stage is a step of the
// episode. In longer ones, all steps but the last few enter at the first stage together, so that
// each is followed for a window of the same length.
#pragma once

#include "fsee/data/trajectories.hpp"

namespace fsee {

struct Schedule {
  // If the steps' order is unknown, effects are followed for `window` stages under `discount`.
  Schedule(const Trajectories& steps, size_t window, double discount);

  size_t stages() const { return going_on.size(); }

  // By stage, the share of episodes that are not cut after it. The policy is judged under the same
  // cuts as the log, so that their returns compare.
  std::vector<double> going_on;
  std::vector<Row> entry;  // by step, the stage at which it enters
  size_t unfollowed = 0;   // the steps by which the longest episode passes the window
};

}  // namespace fsee
