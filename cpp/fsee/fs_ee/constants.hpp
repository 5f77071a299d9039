// The tuned numbers of R-max and the tests, and what each trades off. The paper's constants, such
// as m, H and epsilon, are settings of the agent.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::fs_ee {

// The bytes allowed to the tables of one K, to its targets, and to one plan.
inline constexpr double kMemoryBudget = 1 << 28;
// A plan is kept for at least states / this many steps. Higher replans sooner, at more cost a step.
inline constexpr size_t kStatesAStep = 32;
// With nothing newly known, a plan is kept until the log has grown by one part in this many.
inline constexpr size_t kRefresh = 20;

// An agent plans hundreds of times. Higher limits refuse fewer problems, and slow every plan.
inline constexpr double kMaxStates = 1 << 16;
inline constexpr double kMaxOperations = 5e7;  // of one backup
// Of the values, as a share of the largest reward: precision against time.
inline constexpr double kTolerance = 1e-2;
// The levels on which the superset test sees a reward. More show finer effects, in thinner cells.
inline constexpr int kRewardLevels = 8;

}  // namespace fsee::fs_ee
