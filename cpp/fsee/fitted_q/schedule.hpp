// The stages (Bellman backups) over which policy evaluation follows each logged step's effects.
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

  // By stage, the share of episodes that are not truncated after it. The policy is evaluated under
  // the same truncation as the log, so that their returns compare.
  std::vector<double> going_on;
  std::vector<Row> entry;  // by logged step, the first stage at which its effects are followed
  size_t unfollowed = 0;   // the longest episode's length beyond the window, in steps
};

}  // namespace fsee
