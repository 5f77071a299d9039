// The tuned numbers of fitted Q iteration and evaluation, each with what it trades off.
#pragma once

#include <array>

#include "fsee/base/types.hpp"

namespace fsee::fitted {

// The features of value functions.

// A column with at most this many values has a knot at each. Others have them at these quantiles,
// and are held flat beyond the outer two, so that no outlier sets the scale.
inline constexpr size_t kKnotAtEachValue = 12;
inline constexpr std::array kKnotQuantiles{0.001, 0.08, 0.28, 0.5, 0.72, 0.92, 0.999};
// A spline's basis functions have unit variance, or less if they would then pass this height.
inline constexpr double kHighestPeak = 4;
// Caps on a column's label indicators, and on the actions whose logging probability is a feature.
inline constexpr size_t kMostIndicators = 128, kMostChances = 16;
// A column with at most this many basis functions uses all in interactions; others, only the first.
inline constexpr size_t kFewFunctions = 3;
// The cap on the features from one term in a next value's forecast, and the soft cap on all of a
// value function's features. Linear features and one column's label indicators may exceed the
// second. A standard error costs the square of the number of features.
inline constexpr size_t kWidestTerm = 32, kMostFeatures = 128;
// Scales of the kinds of feature, where a linear one has scale 1. A smaller scale shrinks a
// coefficient more, so that finer features come into play only in larger logs.
inline constexpr double kChanceScale = 2, kBendScale = 0.5, kPairScale = 0.3, kCurveScale = 0.25;
inline constexpr double kBentPairScale = 0.1;

// The ridge prior, as variances of a coefficient over that of the noise.

// The prior variance of the coefficients that all actions share, which are hardly shrunk.
inline constexpr double kSharedVariance = 10;
// The prior variance of the differences between actions. A lower one fits less noise, but hides
// small gains from the policy, and makes the evaluator overconfident.
inline constexpr double kActionVariance = 0.1;
// Shares of `kActionVariance` for a slope and a curvature over ordered actions, and for each alone.
inline constexpr double kSlopeShare = 0.45, kBendShare = 0.15, kOwnShare = 0.2;
// The cap on an action's ordered parts with a linear trend. Each adds a coefficient per feature.
inline constexpr size_t kMostSlopes = 3;
// The pseudo-count that shrinks a Q table's cell to its state's mean, and that to the overall mean.
inline constexpr double kTableRidge = 0.25;
// The pseudo-count that shrinks to 0 the targeting shift of Q at the evaluated policy's actions.
// Fewer leave less bias in a short log, but let rare actions' weights run away over many steps.
inline constexpr double kTargetRidge = 40;
// Values are tabled if at most this share of the steps is the only visit to its state. That share
// is the chance that a new step finds its state unknown.
inline constexpr double kMostSingletons = 0.03;

// The planner picks among these multiples of the prior variances, separately for linear and finer
// features. The first is in effect 0. Actions' effects vary with the state only if that gains this
// much log evidence, and the search is skipped past this many multiplications a candidate.
inline constexpr std::array kVarianceMultiples{1e-5, 0.03, 0.3, 3.0};
inline constexpr double kEvidenceToVary = 2, kMostPriorWork = 3e8;
// Factors tried on `kSharedVariance` for the finer features. Their noise passes for an effect of
// the action one backup later.
inline constexpr std::array kSharedMultiples{1e-2, 1e-4};
// A factor tried on the prior variance of each ordered action's departure from the actions' trend.
inline constexpr double kSmoothMultiple = 0.03;
// The floor on an evaluator's factor on prior variances. Less narrows intervals until they miss.
inline constexpr double kLeastJudgedMultiple = 0.3;
// An evaluator's factor on `kSharedVariance` for curves and products. With more, a lone step in a
// corner decides a coefficient, and importance weights grow without bound from stage to stage.
inline constexpr double kJudgedSharedMultiple = 0.03;
// The number of pilot Bellman backups. Prior variances are fitted to the last one's targets.
inline constexpr size_t kPilotBackups = 12;

// Planning.

// Standard errors taken off each value, in the choice and the backup. Two cost a third of the gain.
inline constexpr double kStandardErrors = 1;
// Steps sampled to measure a backup's noise and action gaps. Using all would cost a third more.
inline constexpr size_t kProbedSteps = 10'000;
// Backups end once the gaps between actions move by less than this share of their standard errors,
// this many times running, but not before a delayed effect has had time to show.
inline constexpr double kSettledGaps = 0.02;
inline constexpr size_t kSettledBackups = 3, kFewestBackups = 12, kMostBackups = 200;
// A policy depends on the time step only if ignoring it loses this share of the policy's gain, and
// also, per step, the second share of the rewards' standard deviation.
inline constexpr double kStepWorth = 0.07, kLeastStepWorth = 0.005;

// The estimate of a policy's gain, and the checks on it.

// An action's effects are followed for this many steps, or for as many more as this work allows, in
// steps times features. What they seem to add later, in up to this many more quarters of that
// window, widens the interval.
inline constexpr size_t kShortestWindow = 80;
inline constexpr size_t kStageOverhead = 40;  // the rest of a stage's work, in features
inline constexpr double kWindowWork = 3e8, kMostLaterQuarters = 12;
inline constexpr size_t kFolds = 4;
// The fewest episodes for estimating a gain. With fewer, their spread says too little of the error.
inline constexpr size_t kFewestEpisodes = 20;
// Propensities, or a table's empty cells, may show that the log could not have taken the policy's
// action. There is no overlap past this share of such steps.
inline constexpr double kMostUnsupported = 0.1;
// Regression may replace a sparse Q table unless its residuals keep this share of the signal that
// the table finds in the returns. Returns are discounted, since a state predicts only a few steps.
inline constexpr double kMostMissed = 0.2, kFitDiscount = 0.9;
// The significance level of the test for a confounder. A false alarm only widens the interval.
inline constexpr double kConfoundingAlpha = 0.001;
// A gain's margin is at least this share of a return's standard deviation, to cover rounding. The
// rewards' standard deviation is taken as at least the second share of the largest reward.
inline constexpr double kNarrowest = 1e-3, kLeastSpread = 1e-7;

// Evaluation by replaying nearest logged steps (replay.hpp).

// A system is nearly deterministic if neighbours predict each column's change to within this share,
// on this many steps. A step is far at this multiple of the 99th percentile of neighbour distances.
inline constexpr double kNearlyExact = 0.25;
inline constexpr size_t kCalibrationSteps = 1000;
inline constexpr float kFarMultiple = 1.5;
// An action's slopes of the dynamics are shrunk to those of all actions by this many steps.
inline constexpr double kPooledSlopeSteps = 50;
// The share of a gain that is in doubt, since a replayed step is only the nearest logged one.
inline constexpr double kReplayError = 0.1;
// The logged steps whose episodes are replayed, and the fewest episodes that are replayed.
inline constexpr size_t kReplayedSteps = 40'000, kFewestReplays = 40;

}  // namespace fsee::fitted
