// The tuned numbers of the model of a logging policy, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::logger {

// The softmax model of a logging policy with discrete actions.

// The sample size for the logging policy's softmax fit, and the iterations and memory of L-BFGS.
inline constexpr size_t kRuleSteps = 8000;
inline constexpr int kRuleIterations = 60;
inline constexpr size_t kRuleMemory = 10;
// The share of uniformly random actions mixed into the logging policy's softmax. Without it, a few
// exploratory actions would flatten the fit to a sharp policy.
inline constexpr double kRandomShare = 0.1;
inline constexpr double kRuleRidge = 0.01;

// The regression model of a logging policy with a continuous action (an "amount").

// A continuous action's offset from its predicted value falls into this many equal bins, or a tail
// of this share at each end, which is never chosen. More bins are finer, but each costs a fit.
inline constexpr size_t kOffsetRanges = 11;
inline constexpr double kTailShare = 0.01;
// A value of a continuous action is an atom (point mass), such as a dose of 0, if it holds this
// share of the steps and is this many times as common as the values beside it.
inline constexpr double kAtomShare = 0.01, kAtomSpike = 2;
inline constexpr size_t kMostAtoms = 3;
// The Huber loss's threshold, in mean absolute residuals, and the number of reweighted fits.
inline constexpr double kHuberBend = 2;
inline constexpr int kAmountFits = 3;
// The floor on a continuous action's fitted residual spread, as a share of the mean spread.
inline constexpr double kLeastSpread = 0.05;

// The tree that predicts departures from the logging policy's likeliest action (choice_tree.hpp).

// The false split rate per node. It is lower for lags, which make a policy need a history.
inline constexpr double kSplitAlpha = 0.01, kLagSplitAlpha = 1e-4;
// A label of a categorical input gets its own branch if its log Bayes factor exceeds this.
inline constexpr double kOwnBranch = 1;
// The most steps times columns that the tree is grown on, unless that leaves fewer steps than this.
inline constexpr size_t kMostCells = 4'000'000, kFewestSteps = 10'000;
inline constexpr size_t kMostNodes = 4096, kDeepest = 40;
// Past this many tree nodes plus three per action, the policy is refitted with finer features.
inline constexpr size_t kLargeTree = 15;

// Fences: bounds on the region of states where each action was tried (fences.hpp).

// Caps on the discrete actions that get fences (bounds on where they were tried), on a continuous
// action's quantile bins that do, and on a column's distinct values for bounding them one by one.
inline constexpr size_t kMostFenced = 32, kFencedQuantiles = 6, kMostFencedLabels = 256;
// A region with few expected uses of an action must hold this many steps to bar the action there.
inline constexpr int kFewestFenced = 10;
// An action's absence past a bound on one column is not chance if this many uses were expected.
inline constexpr double kClearTries = 6;
// An action is barred beyond an oblique bound if this many uses were expected there, plus the
// second number per axis. Twice that rules out chance. Fewer would bar more regions by chance.
inline constexpr double kFaceTries = 2, kFaceTriesAnAxis = 1.5;
inline constexpr size_t kMostFaces = 3, kFacesBeside = 6;
// An oblique bound that makes a policy read more columns needs this many times the expected uses.
inline constexpr double kUnreadFaceMultiple = 3;
// The cap on the columns searched for oblique or box-shaped regions where an action is untried.
inline constexpr size_t kMostFencedColumns = 10;
// Boxes where an action is untried: the grid's bins per side, and the cap on boxes per action. Then
// the significance level, and the action's expected uses that a box must add to regions barred.
inline constexpr size_t kBoxBins = 12, kMostBoxes = 4;
inline constexpr double kBoxAlpha = 0.005, kLeastBoxWorth = 1;
// Quantile bins of the predicted continuous action, within which a range's rate is estimated.
inline constexpr int kUsualGroups = 24;
// In a region of this many steps, all continuous actions past the most extreme logged are barred.
inline constexpr size_t kStepsToWiden = 50;
// The hill climb for a convex hull's face: its sample size and rotations per axis. Then the last
// rotation's angle as a share of the first, and the widest angle to a nearby face, in radians.
inline constexpr size_t kHullRows = 4000, kTurnsAnAxis = 50;
inline constexpr double kSlightestTurn = 0.005, kBesideTurn = 0.5;

// Which actions count as tried in a node of the logging policy's tree.

// An action is scarce in a tree node if it has fewer steps than this, or under this share of those
// expected at the parent node's rate. So few steps may be mistakes in the log.
inline constexpr double kFewestTries = 2, kStrayShare = 0.01;
// An action that is scarce in a tree node counts as untried if its expected count is at least this
// times (1 + its count). Otherwise the node is too small to tell, and its parent decides.
inline constexpr double kExpectedTries = 2;
// The logging policy counts as deterministic if, in the `kSurestShare` of steps that its model
// predicts best, under `kLeastDepartures` of actions differ. Elsewhere the model may be at fault.
inline constexpr double kSurestShare = 2.0 / 3, kLeastDepartures = 0.005;
// A logging policy counts as uniform if its likeliest action's rate is within this of 1 / actions.
inline constexpr double kFaintestHabit = 0.1;

}  // namespace fsee::logger
