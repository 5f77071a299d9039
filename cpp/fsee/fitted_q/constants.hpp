// The tuned numbers of fitted Q iteration and of its verdict, each with what it trades off.
#pragma once

#include <array>

#include "fsee/base/types.hpp"

namespace fsee::fitted {

// Features.

// A column with at most this many values has a knot at each. Others have them at these quantiles,
// and are held flat beyond the outer two, so that no outlier sets the scale.
inline constexpr size_t kKnotAtEachValue = 12;
inline constexpr std::array kKnotQuantiles{0.001, 0.08, 0.28, 0.5, 0.72, 0.92, 0.999};
// Functions have unit variance, or less if they would then pass this height.
inline constexpr double kHighestPeak = 4;
// The commonest labels that have an indicator, and the commonest actions whose chance is a feature.
inline constexpr size_t kMostIndicators = 128, kMostChances = 16;
// Columns with at most this many functions enter pairs with all of them, and others by their line.
inline constexpr size_t kFewFunctions = 3;
// The widest term that a forecast takes over from the search, and the features past which only
// lines and a first column's indicators are added. A standard error costs the square of their
// number.
inline constexpr size_t kWidestTerm = 32, kMostFeatures = 128;
// Lines have unit variance. A smaller scale shrinks a feature's coefficient more, so that the finer
// ones come into play only in larger logs.
inline constexpr double kChanceScale = 2, kBendScale = 0.5, kPairScale = 0.3, kCurveScale = 0.25;
inline constexpr double kBentPairScale = 0.1;

// The ridge prior, as variances of a coefficient over that of the noise.

// Of the coefficients that all actions share, which are hardly shrunk.
inline constexpr double kSharedVariance = 10;
// Of the differences between actions. A lower one fits less noise, but hides small gains from the
// policy, and makes the evaluator overconfident.
inline constexpr double kActionVariance = 0.1;
// The shares of `kActionVariance` in a slope and a bend across ordered actions, and in each alone.
inline constexpr double kSlopeShare = 0.45, kBendShare = 0.15, kOwnShare = 0.2;
// The ordered parts of an action that get a slope. Each widens the shared system by a whole set.
inline constexpr size_t kMostSlopes = 3;
// A table's cell is shrunk to its state's mean, and that to the whole's, by this many rows.
inline constexpr double kTableRidge = 0.25;
// The shift of the values at a judged policy's actions is shrunk to 0 by this many rows.
inline constexpr double kTargetRidge = 1;
// Values are tabled if at most this share of the steps is the only visit to its state. That share
// is the chance that a new step finds its state unknown.
inline constexpr double kMostSingletons = 0.03;

// The planner picks among these multiples of the prior variances, for lines and for finer features
// apart. The first is in effect 0. Actions' effects vary with the state only if that gains this
// much log evidence, and the search is skipped past this many multiplications a candidate.
inline constexpr std::array kVarianceMultiples{1e-5, 0.03, 0.3, 3.0};
inline constexpr double kEvidenceToVary = 2, kMostPriorWork = 3e8;
// The multiple tried for each ordered action's variance about the slope and bend.
inline constexpr double kSmoothMultiple = 0.03;
// The least multiple that an evaluator takes. Less narrows its intervals, until they miss.
inline constexpr double kLeastJudgedMultiple = 0.3;
// The backups whose targets the prior variances are fitted to.
inline constexpr size_t kPilotBackups = 12;

// Planning.

// Standard errors taken off each value, in the choice and the backup. Two cost a third of the gain.
inline constexpr double kStandardErrors = 1;
// The steps at which a backup's noise and gaps are measured. All of them would cost a third more.
inline constexpr size_t kProbedSteps = 10'000;
// Backups end once the gaps between actions move by less than this share of their standard errors,
// this many times running, but not before a delayed effect has had time to show.
inline constexpr double kSettledGaps = 0.02;
inline constexpr size_t kSettledBackups = 3, kFewestBackups = 12, kMostBackups = 200;
// A policy reads the step of the episode only if that makes this share of its gain, and the
// second share of the rewards' deviation at each step.
inline constexpr double kStepWorth = 0.07, kLeastStepWorth = 0.005;

// The verdict.

// An action's effects are followed for this many steps, or for as many more as this work allows, in
// steps times features. What they seem to add later, in up to this many more quarters of that
// window, widens the interval.
inline constexpr size_t kShortestWindow = 80;
inline constexpr size_t kStageOverhead = 40;  // the rest of a stage's work, in features
inline constexpr double kWindowWork = 3e8, kMostLaterQuarters = 12;
inline constexpr size_t kFolds = 4;
// With fewer episodes, their spread says too little of the error.
inline constexpr size_t kFewestEpisodes = 20;
// Propensities, or a table's empty cells, may show that the log could not have taken the policy's
// action. There is no overlap past this share of such steps.
inline constexpr double kMostUnsupported = 0.1;
// Features may fill a table's gaps unless their residuals keep this share of the signal that the
// table finds in the returns. Returns are discounted, since a state predicts only a few steps.
inline constexpr double kMostMissed = 0.2, kFitDiscount = 0.9;
// The significance level of the test for a confounder. A false alarm only widens the interval.
inline constexpr double kConfoundingAlpha = 0.001;
// The interval is no narrower than this share of the spread of a return, as floats round. Rewards
// spread by at least the second share of the largest.
inline constexpr double kNarrowest = 1e-3, kLeastSpread = 1e-7;

// Replays.

// A system is nearly deterministic if neighbours predict each column's change to within this share,
// on this many steps. A step is far at this multiple of the 99th percentile of neighbour distances.
inline constexpr double kNearlyExact = 0.25;
inline constexpr size_t kCalibrationSteps = 1000;
inline constexpr float kFarMultiple = 1.5;
// The share of a gain that is in doubt, since a replayed step is only the nearest logged one.
inline constexpr double kReplayError = 0.1;
// The logged steps whose episodes are replayed, and the fewest episodes that are replayed.
inline constexpr size_t kReplayedSteps = 40'000, kFewestReplays = 40;

}  // namespace fsee::fitted
