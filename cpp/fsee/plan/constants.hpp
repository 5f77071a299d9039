// The tuned numbers of planning, which AutoFSEE and a log's policy share, and what each trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee {

// Which planner (planner.cpp). Higher limits give exact plans on more problems, and slower ones.
inline constexpr double kMaxExactPairs = 1 << 21;   // of a state and an action
inline constexpr double kMaxExactOperations = 3e7;  // of one backup
inline constexpr double kExactMemoryBudget = 1 << 30;

// A cell's uncertainty (bonus.hpp). Larger numbers ask for more visits before a cell is trusted:
// an agent then explores for longer, and a log's policy keeps closer to what was tried.
// The visits that leave 1/16 of the uncertainty where outcomes never vary. One leaves 1/81.
inline constexpr double kNoiselessVisits = 0.5;
// What each unit of error rate times ln(steps) adds to those visits.
inline constexpr double kVisitsPerError = 2;
// The error rate assumed for an action paired with a feature that no table pairs it with.
inline constexpr double kUnmodelledErrorRate = 0.15;

// The model's weight against joint counts, in visits (exact_planner.hpp). More weight gives
// steadier values; less corrects a wrong model sooner.
inline constexpr double kMinModelWeight = 0.01;  // one visit overrules a deterministic model
inline constexpr double kModelWeightPerScatter = 5;
inline constexpr double kMinAccuracy = 1e-6;  // keeps the weight finite
inline constexpr double kModelWeightForNoisyReward = 200;
// The reward counts as noise if this share of its deviation remains within joint states.
inline constexpr double kNoisyRewardShare = 0.5;

// The exact planner's effort: precision against time.
inline constexpr double kPlanTolerance = 1e-4;       // as a share of the reward's range
inline constexpr size_t kColdStartIterations = 100;  // the fewest allowed with no earlier plan

// Rollouts. More of each sees further or with less noise, and costs time at every action.
inline constexpr int kRolloutDepth = 10;
inline constexpr size_t kFirstRoundRollouts = 4;  // each later round has twice as many
inline constexpr size_t kLastRoundRollouts = 32;
inline constexpr size_t kMinActionsKept = 4;

// Value iteration takes this share of each step for the average reward, and once a discounted one
// is slow. Any share below 1 stops a periodic chain from cycling; nearer 1 is quicker on others.
inline constexpr double kAperiodicStep = 0.9;
// It gives up if the error falls by less than `kMinProgress` in a window of one backup a state,
// within these limits. A longer window waits for slower chains, and reports a failure later.
inline constexpr size_t kMinStallWindow = 1000, kMaxStallWindow = 10'000;
inline constexpr double kMinProgress = 1e-6;
// A stall with changes below this share of the values is rounding, and no failure.
inline constexpr double kStalledRounding = 1e-12;

}  // namespace fsee
