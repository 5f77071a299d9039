// The actions that a policy may take in each state, and which time-indexed stage of it applies.
#pragma once

#include <algorithm>

#include "fsee/base/types.hpp"

namespace fsee {

// The choices allowed in each state ("point"); always at least one. A choice is a discrete action,
// or a bin of a continuous action's offset from the logging policy's typical one.
struct Menu {
  static constexpr Code kBarred = kMaxArity;

  size_t choices = 1;
  std::vector<Code> actions;  // by state and then choice: the action to take, or `kBarred`

  size_t points() const { return actions.size() / choices; }
  Code action(size_t point, size_t choice) const { return actions[point * choices + choice]; }
  bool offers(size_t point, size_t choice) const { return action(point, choice) != kBarred; }
};

// The policy's stage at `time`: the number of steps left after this one, capped at the last stage.
// A step past the horizon gets the last stage, since its episode will evidently go on.
inline size_t stage_at(size_t time, size_t horizon, size_t stages) {
  return time < horizon ? std::min(horizon - 1 - time, stages - 1) : stages - 1;
}

}  // namespace fsee
