// The tuned numbers of R-max and the tests, and what each trades off. FS-EE's own constants, such
// as m, H and epsilon, are settings of the agent.
#pragma once

namespace fsee::fs_ee {

// An agent plans hundreds of times. Higher limits refuse fewer problems, and slow every plan.
inline constexpr double kMaxStates = 1 << 16;
inline constexpr double kMaxOperations = 5e7;  // of one backup
// Of the values, as a share of the largest reward: precision against time.
inline constexpr double kTolerance = 1e-2;
// The levels on which the superset test sees a reward. More show finer effects, in thinner cells.
inline constexpr int kRewardLevels = 8;

}  // namespace fsee::fs_ee
