// The tuned numbers of the model and grid for real-valued features, and what each trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::continuous {

// The most actions and features with which a grid is tried. Each action multiplies its work, and is
// a level in every regression.
inline constexpr int kMaxActions = 64, kMaxFeatures = 1024;
// The most features that are planned on, and the most that are taken to be controllable.
inline constexpr size_t kMostPlanned = 16;

// ---- The structure (structure.cpp).
inline constexpr size_t kSearchRows = 1500;  // steps sampled; more find fainter parents, slowly
// Tests add this share of an outcome's variance to its error. With no noise, as in a simulator, any
// effect would otherwise be significant.
inline constexpr double kTolerance = 1e-4;
// A product of features must explain this share of an outcome's variance. Fainter ones help little,
// and can be far off in the corners that no step has reached.
inline constexpr double kLeastProductShare = 0.003;
// A feature's change is a jump if its residual exceeds this many standard deviations of all its
// changes. Jumps would dominate a least-squares fit, so they are left out.
inline constexpr double kJumpDeviations = 4;
// A feature's predicted change may exceed the range of its observed changes by this share of it.
inline constexpr double kResultMargin = 0.25;

// ---- Trees of thresholds (threshold_tree.cpp).
inline constexpr int kMostSplits = 10;  // the greatest depth of a tree
// The log loss, in nats, that a tree's split must save. A split on a feature that actions do not
// control must also pay for the choice of feature and threshold.
inline constexpr double kSplitNats = 4;

// ---- The grid (grid.cpp, grid_plan.cpp). A finer one plans better, and slower.
// The most pairs of an action and a grid point, or a replayed step.
inline constexpr double kMostPairs = 1 << 16;
inline constexpr size_t kMostAxisPoints = 128;
// A grid axis extends this share of its range past the values seen, so that a plan can lead there.
inline constexpr double kMargin = 0.1;
// A grid axis moves this share of the way from even spacing to the quantiles of the values seen.
// More resolves where the agent spends its time, and blurs the paths that lead there.
inline constexpr double kQuantileShare = 0.4;
// In a table, a real-valued feature has cbrt(steps) / 2 bins, and at least this many. If a grid's
// axis gives it fewer points than this, smooth values replace the grid.
inline constexpr size_t kFewestBins = 8;
inline constexpr size_t kFitRows = 5000;
// Noise quantiles per step. This plus 1 must be prime, to permute them differently by feature.
inline constexpr size_t kDraws = 4;
// The exploration bonus comes from visit counts in up to this many bins per grid axis.
inline constexpr size_t kNoveltyBins = 24;
// While every step has had a cost, each plan explores for the log's length to this power.
inline constexpr double kCostlyExploringPower = 2.0 / 3;
// An unvisited bin's exploration bonus is this times the largest reward, to outweigh action costs.
inline constexpr double kNoveltyWorth = 20;

// ---- Smooth values (smooth_plan.cpp). Their ridge is this times the share of the values' variance
// that the basis misses. More keeps noisy values stable, and shifts the peak of exact ones.
inline constexpr double kSmoothRidge = 1500;

}  // namespace fsee::continuous
