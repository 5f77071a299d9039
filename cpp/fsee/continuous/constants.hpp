// The tuned numbers of the model and grid for amounts, and what each trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::continuous {

// The most actions and features with which a grid is tried. Each action multiplies its work, and is
// a level in every regression.
inline constexpr int kMaxActions = 64, kMaxFeatures = 1024;

// ---- The structure (structure.cpp).
inline constexpr size_t kSearchRows = 1500;  // steps sampled; more find fainter parents, slowly
// With no noise, as in a simulator, anything would be significant, so tests add this to the error.
// It and the next two are shares of the error in predicting a feature's change from its value.
inline constexpr double kTolerance = 1e-4;
// The least share of error that a parent must explain. A controllable one, no proxy, needs less.
inline constexpr double kLeastParentShare = 0.02;
inline constexpr double kLeastSteeredParentShare = 0.001;
// A product of features must explain this share of an outcome's variance. Fainter ones help little,
// and can be far off in the corners that no step has reached.
inline constexpr double kLeastProductShare = 0.003;
// A feature's change is a jump if its residual exceeds this many standard deviations of all its
// changes. Jumps would dominate a least-squares fit, so they are left out.
inline constexpr double kJumpDeviations = 4;
// A feature's predicted change may lie outside the range of observed changes by this share of it.
inline constexpr double kResultMargin = 0.25;

// ---- Trees of thresholds (threshold_tree.cpp).
inline constexpr int kMostSplits = 10;  // the greatest depth of a tree
// The log loss, in nats, that a tree's split must save. A split on a feature that actions do not
// control must also pay for the choice of feature and threshold.
inline constexpr double kSplitNats = 4;

// ---- The grid (grid.cpp, grid_plan.cpp). A finer one plans better, and slower.
inline constexpr double kMostPairs = 1 << 16;  // the most (grid point, action) pairs
inline constexpr size_t kMostAxisPoints = 128;
inline constexpr size_t kMostAxes = 10;
// A grid axis extends this share of its range past the values seen, so that a plan can lead there.
inline constexpr double kMargin = 0.1;
// In a table, an amount has cbrt(steps) / 2 bins, and at least these. If a grid gives it fewer
// points, the user is told that the plan is coarse.
inline constexpr size_t kFewestBins = 8;
inline constexpr size_t kFitRows = 5000;
// The draws of a noisy step. One more than this must be prime, for their orders to differ.
inline constexpr size_t kDraws = 4;
inline constexpr size_t kMostSweeps = 300;
// Novelty comes from visit counts in up to this many bins per grid axis.
inline constexpr size_t kNoveltyBins = 24;
// A wholly new value then earns this many times the largest reward, to outbid the cost of acting.
inline constexpr double kNoveltyWorth = 20;

}  // namespace fsee::continuous
