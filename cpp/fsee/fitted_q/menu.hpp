// The choices that a policy may take at each point, and the stage of the policy that takes them.
#pragma once

#include <algorithm>

#include "fsee/base/types.hpp"

namespace fsee {

// A choice is an action or, where actions are amounts, a range of offsets from the usual amount.
// Every point offers at least one.
struct Menu {
  static constexpr Code kBarred = kMaxArity;

  size_t choices = 1;
  std::vector<Code> actions;  // by point and then choice: the action that it stands for there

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
