// The tuned numbers of R-max and the superset test, and what each trades off. The FS-EE paper's
// constants, such as m, H and epsilon, are settings of the agent.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::fs_ee {

// The bytes allowed for each of: one DBN's count tables, the exploration targets, and one plan.
inline constexpr double kMemoryBudget = 1 << 28;
// A plan is kept for at least (its states / this) steps. Higher replans sooner, and costs more.
inline constexpr size_t kStatesAStep = 32;
// If no cell has newly become known, a plan is kept until the log grows by one part in this many.
inline constexpr size_t kRefresh = 20;

// Limits on each of an agent's hundreds of plans. Higher ones refuse fewer problems, but are slow.
inline constexpr double kMaxStates = 1 << 16;
inline constexpr double kMaxOperations = 5e7;  // arithmetic operations in one Bellman backup
// Value iteration's tolerance, as a share of the largest reward: precision against time.
inline constexpr double kTolerance = 1e-2;
// The superset test bins a reward into this many levels. More show finer effects, but thin cells.
inline constexpr int kRewardLevels = 8;
// A sweep shared by many parent sets lists this many supersets for each. With fewer, more of the
// parent sets need a sweep of their own.
inline constexpr size_t kSupersetsAParentSet = 2;
// Such a superset gets the calibrated test if it would refute on this share of its degrees of
// freedom. A lower share misses fewer refutations in sparse tables, and tests more.
inline constexpr double kLeastFreedom = 0.75;
// Meteorologists with more pairs of experts than this do not tally them, however slow that is.
inline constexpr size_t kMostTallies = 1 << 21;
// K stops growing where the sets of K features have more cells in all, since each test sweeps them.
// Each feature past the third counts a cell four times, as it sorts the rows where others count
// bits.
inline constexpr double kMaxSweptCells = 1 << 24;
// A parent set of some size stands if any of the so many that predict best is unrefuted.
inline constexpr size_t kBestParentSets = 8;
// A plan reads all the features if they are this few. Otherwise it reads the reward's ancestors,
// and others in turn until it has as many states as so many binary features.
inline constexpr size_t kFewFeatures = 10;
// The ancestors are found anew when the log has grown by one part in this many, and by some steps.
inline constexpr size_t kRefocus = 8;
inline constexpr size_t kStepsARefocus = 25;

}  // namespace fsee::fs_ee
