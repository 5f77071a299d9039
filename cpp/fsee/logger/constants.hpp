// The tuned numbers of the model of a logging policy, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::logger {

// The softmax model of a logging policy whose actions are labels.

// The sample size for the logging policy's softmax fit, and the iterations and memory of L-BFGS.
inline constexpr size_t kRuleSteps = 8000;
inline constexpr int kRuleIterations = 60;
inline constexpr size_t kRuleMemory = 10;
// The share of actions that is taken to be random. Without it, a few random actions would blur a
// sharp rule.
inline constexpr double kRandomShare = 0.1;
inline constexpr double kRuleRidge = 0.01;

// The regression model of a logging policy whose actions are amounts.

// Offsets from the usual amount fall into this many equal ranges, and a tail of this share at each
// end, which is never chosen. More ranges give finer amounts, and each costs a regression.
inline constexpr size_t kOffsetRanges = 11;
inline constexpr double kTailShare = 0.01;
// An amount is an atom, such as a dose of 0, if it holds this share of the steps and is this many
// times as common as the amounts beside it.
inline constexpr double kAtomShare = 0.01, kAtomSpike = 2;
inline constexpr size_t kMostAtoms = 3;
// The Huber loss's threshold, in mean absolute residuals, and the number of reweighted fits.
inline constexpr double kHuberBend = 2;
inline constexpr int kAmountFits = 3;
// The floor on the fitted spread about the usual amount, as a share of the mean spread.
inline constexpr double kLeastSpread = 0.05;

// The tree of departures from the usual action (choice_tree.hpp).

// The false split rate per node. It is lower for lags, which make a policy need a history.
inline constexpr double kSplitAlpha = 0.01, kLagSplitAlpha = 1e-4;
// A label gets a branch of its own with this log Bayes factor.
inline constexpr double kOwnBranch = 1;
// The most steps times columns that the tree is grown on, unless that leaves fewer steps than this.
inline constexpr size_t kMostCells = 4'000'000, kFewestSteps = 10'000;
inline constexpr size_t kMostNodes = 4096, kDeepest = 40;
// If the tree has more nodes than this plus three per choice, a rule with finer features is tried.
inline constexpr size_t kLargeTree = 15;

// Fences: bounds on the region of states where each action was tried (fences.hpp).

// Caps on the action labels that get fences (bounds on where they were tried), on the quantile bins
// of an amount that do, and on a column's distinct values for fencing them one by one.
inline constexpr size_t kMostFenced = 32, kFencedQuantiles = 6, kMostFencedLabels = 256;
// A fence is dropped if few tries were expected beyond it and fewer steps than this lie there.
inline constexpr int kFewestFenced = 10;
// An action's absence past a bound on one column is not chance if this many tries were expected.
inline constexpr double kClearTries = 6;
// An oblique fence is kept if this many tries were expected beyond it, plus the second number for
// each axis. Twice that rules out chance. Fewer would fence off more that was untried by chance.
inline constexpr double kFaceTries = 2, kFaceTriesAnAxis = 1.5;
inline constexpr size_t kMostFaces = 3, kFacesBeside = 6;
// An oblique fence on a column not otherwise read needs this many times the expected tries.
inline constexpr double kUnreadFaceMultiple = 3;
// The cap on the columns searched for oblique or box-shaped regions where an action is untried.
inline constexpr size_t kMostFencedColumns = 10;
// Boxes where an action is untried: the grid's bins per side, and the cap on boxes per action. Then
// the significance level, and the expected tries that a box must add to those already fenced off.
inline constexpr size_t kBoxBins = 12, kMostBoxes = 4;
inline constexpr double kBoxAlpha = 0.005, kLeastBoxWorth = 1;
// The number of quantile bins of the usual amount within which an action's rate is estimated.
inline constexpr int kUsualGroups = 24;
// With this many steps beyond it, a fence on amounts widens to the furthest amount given there.
inline constexpr size_t kStepsToWiden = 50;
// The hill climb for a convex hull's face: its sample size and rotations per axis. Then the share
// to which the rotation angle shrinks, and the widest angle to a neighbouring face, in radians.
inline constexpr size_t kHullRows = 4000, kTurnsAnAxis = 50;
inline constexpr double kSlightestTurn = 0.005, kBesideTurn = 0.5;

// Which choices count as tried in a node of the tree.

// A choice is scarce in a node with fewer steps than this, or with less than this share of what the
// node's parent leads one to expect. Such steps may be mistakes in the log.
inline constexpr double kFewestTries = 2, kStrayShare = 0.01;
// A scarce choice is untried if this many steps were expected for each that was seen, and one more.
// Otherwise the node is too small to tell, and its parent decides.
inline constexpr double kExpectedTries = 2;
// There is no overlap if, in this share of the steps where the model is surest, fewer actions than
// the second share depart from it. Where it is unsure, a departure may be its own mistake.
inline constexpr double kSurestShare = 2.0 / 3, kLeastDepartures = 0.005;
// A logging policy has no habit if its likeliest action is within this of a uniform chance.
inline constexpr double kFaintestHabit = 0.1;

}  // namespace fsee::logger
