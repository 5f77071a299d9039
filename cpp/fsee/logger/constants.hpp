// The tuned numbers of the model of a logging policy, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::logger {

// The rule for labels.

// The steps that the rule is fitted on, and the iterations and memory of L-BFGS.
inline constexpr size_t kRuleSteps = 8000;
inline constexpr int kRuleIterations = 60;
inline constexpr size_t kRuleMemory = 10;
// The share of actions that is taken to be random. Without it, a few random actions would blur a
// sharp rule.
inline constexpr double kRandomShare = 0.1;
inline constexpr double kRuleRidge = 0.01;

// The rule for amounts.

// Offsets from the usual amount fall into this many equal ranges, and a tail of this share at each
// end, which is never chosen. More ranges give finer amounts, and each costs a regression.
inline constexpr size_t kOffsetRanges = 11;
inline constexpr double kTailShare = 0.01;
// An amount is an atom, such as a dose of 0, if it holds this share of the steps and is this many
// times as common as the amounts beside it.
inline constexpr double kAtomShare = 0.01, kAtomSpike = 2;
inline constexpr size_t kMostAtoms = 3;
// Huber's bend, in mean absolute offsets, and the fits that it is given to settle.
inline constexpr double kHuberBend = 2;
inline constexpr int kAmountFits = 3;
// The spread of offsets is nowhere below this share of its mean.
inline constexpr double kLeastSpread = 0.05;

// The tree.

// The chance of a false split at one node. One on a lag would make the policy need a history.
inline constexpr double kSplitAlpha = 0.01, kLagSplitAlpha = 1e-4;
// A label gets a branch of its own with this log Bayes factor.
inline constexpr double kOwnBranch = 1;
// The most steps times columns that the tree is grown on, unless that leaves fewer steps than this.
inline constexpr size_t kMostCells = 4'000'000, kFewestSteps = 10'000;
inline constexpr size_t kMostNodes = 4096, kDeepest = 40;
// Past this many nodes, and three more for each choice, a rule with finer features is tried.
inline constexpr size_t kLargeTree = 15;

// Fences.

// The labels of the action that get fences, the quantiles of an amount that do, and the labels of a
// column past which it gets none.
inline constexpr size_t kMostFenced = 32, kFencedQuantiles = 6, kMostFencedLabels = 256;
// A fence beyond which few tries were expected must still hold off this many steps.
inline constexpr int kFewestFenced = 10;
// A fence along one column is clear if this many tries were expected beyond it.
inline constexpr double kClearTries = 6;
// An oblique fence is kept if this many tries were expected beyond it, plus the second number for
// each axis. It is clear at twice that. Fewer would fence off more that was untried by chance.
inline constexpr double kFaceTries = 2, kFaceTriesAnAxis = 1.5;
inline constexpr size_t kMostFaces = 3, kFacesBeside = 6;
// An oblique fence on a column that the policy does not otherwise read needs this many times more.
inline constexpr double kUnreadFaceMultiple = 3;
// The columns that faces and boxes may read.
inline constexpr size_t kMostFencedColumns = 10;
// Boxes are sought on a grid of this many bins a side, up to the second number for each action.
// They are kept at this level, if they fence off steps at which this many more tries were expected.
inline constexpr size_t kBoxBins = 12, kMostBoxes = 4;
inline constexpr double kBoxAlpha = 0.005, kLeastBoxWorth = 1;
// The groups of steps, by their usual amount, in which the rate of tries is counted.
inline constexpr int kUsualGroups = 24;
// With this many steps beyond it, a fence on amounts widens to the furthest amount given there.
inline constexpr size_t kStepsToWiden = 50;
// The search for a face sees this many rows, and turns this many times for each axis, by angles
// that shrink to this share. The faces beside it are within the last angle, in radians.
inline constexpr size_t kHullRows = 4000, kTurnsAnAxis = 50;
inline constexpr double kSlightestTurn = 0.005, kBesideTurn = 0.5;

// What was tried.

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
