// The tuned numbers of AutoFSEE on real values, and what each trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::continuous {

// Each action multiplies the grid's work, and is a level in every sum.
inline constexpr int kMaxActions = 64;

// ---- When to search and plan (agent.cpp). Shorter gaps learn sooner, and cost more a step.
inline constexpr size_t kLeastGap = 50;   // steps
inline constexpr double kGapShare = 0.2;  // of the log's length
// An action is random with chance this / (this + steps), so that every action's effect is sampled.
inline constexpr double kRandomSteps = 10;

// ---- The structure (structure.cpp).
inline constexpr size_t kSearchRows = 1500;  // sampled; more show fainter parents, slowly
inline constexpr double kAlpha = 0.001;
// This and the next two are shares of the error that a feature's value leaves of its change. With
// no noise, as in a simulator, anything would be significant, so tests add this to the error.
inline constexpr double kTolerance = 1e-4;
// The least that a parent must explain. A steered parent is no proxy, so it needs less.
inline constexpr double kLeastParentShare = 0.02;
inline constexpr double kLeastSteeredParentShare = 0.001;
// A product of features must explain this share of a result's variance. Fainter ones mend little,
// and can be far off in the corners that no step has reached.
inline constexpr double kLeastProductShare = 0.003;
// A change is a jump if its residual passes this many deviations of all the changes. Jumps would
// dominate a least-squares fit, so they are left out.
inline constexpr double kJumpDeviations = 4;
// A predicted change may pass those seen by this share of their range.
inline constexpr double kResultMargin = 0.25;

// ---- Trees of thresholds (threshold_tree.cpp).
inline constexpr int kMostSplits = 10;  // on one path
// The nats that a split must save. One on a feature that is not steered must also pay for naming
// the feature and the threshold.
inline constexpr double kSplitNats = 4;

// ---- The grid (grid.cpp, grid_plan.cpp). A finer one plans better, and slower.
inline constexpr double kMostPairs = 1 << 16;  // of a grid point and an action
inline constexpr size_t kMostAxisPoints = 128;
inline constexpr size_t kMostAxes = 10;
// An axis reaches this share of its range past the values seen, so that a plan can lead there.
inline constexpr double kMargin = 0.1;
// With fewer points on a real axis, the user is told that the plan is coarse.
inline constexpr size_t kCoarseAxisPoints = 8;
inline constexpr size_t kFitRows = 5000;
inline constexpr size_t kMostSweeps = 300;
// While seeking a reward, each axis has this many bins whose visits are counted.
inline constexpr size_t kNoveltyBins = 24;

}  // namespace fsee::continuous
