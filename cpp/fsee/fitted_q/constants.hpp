// The tuned numbers of fitted Q iteration and evaluation, each with what it trades off.
#pragma once

#include <array>

#include "fsee/base/types.hpp"

namespace fsee::fitted {

// The features of value functions.

// A column with at most this many values has a spline knot at each. Others have knots at these
// quantiles, and their splines are flat beyond the outer two, so that no outlier sets the scale.
inline constexpr size_t kKnotAtEachValue = 12;
inline constexpr std::array kKnotQuantiles{0.001, 0.08, 0.28, 0.5, 0.72, 0.92, 0.999};
// A spline's basis functions have unit variance, or less if they would then pass this height.
inline constexpr double kHighestPeak = 4;
// Caps on a column's label indicators, and on the actions whose logging probability is a feature.
inline constexpr size_t kMostIndicators = 128, kMostChances = 16;
// A column with at most this many basis functions uses all in interactions; others, only the first.
inline constexpr size_t kFewFunctions = 3;
// Caps on the features from one term of a next-state regression, and on all of a value function's.
// Linear features and one column's label indicators may exceed the second cap. A standard error
// costs the square of the number of features.
inline constexpr size_t kWidestTerm = 32, kMostFeatures = 128;
// Feature scales, with 1 for a linear one: logging probabilities, a spline's first hinge, products,
// further hinges, and products of hinges. Small scales shrink fine features away in short logs.
inline constexpr double kChanceScale = 2, kBendScale = 0.5, kPairScale = 0.3, kCurveScale = 0.25;
inline constexpr double kBentPairScale = 0.1;

// The ridge prior of the Q regression. Each variance is a coefficient's, over the noise variance.

// The prior variance of the coefficients that all actions share, which are hardly shrunk.
inline constexpr double kSharedVariance = 10;
// The prior variance of the differences between actions. A lower one fits less noise, but hides
// small gains from the policy, and makes the evaluator overconfident.
inline constexpr double kActionVariance = 0.1;
// Shares of `kActionVariance` for ordered actions: their linear trend, curvature and residuals.
inline constexpr double kSlopeShare = 0.45, kBendShare = 0.15, kOwnShare = 0.2;
// The most ordered components of an action that get a linear trend in Q. Each widens the fit.
inline constexpr size_t kMostSlopes = 3;
// The pseudo-count that shrinks a Q table's cell to its state's mean, and that to the overall mean.
inline constexpr double kTableRidge = 0.25;
// The pseudo-count that shrinks to 0 the TMLE-style correction of Q at the evaluated policy's
// actions. Fewer leave less bias in a short log, but let rare actions' importance weights explode.
inline constexpr double kTargetRidge = 40;
// Q is estimated by a table if at most this share of the steps is the only visit to its state. That
// share estimates the chance that a new step's state is not in the table.
inline constexpr double kMostSingletons = 0.03;

// Empirical Bayes picks among these factors on the prior variance of action-by-feature effects,
// separately for linear and nonlinear features. Any but the first, in effect 0, must gain
// `kEvidenceToVary` in log evidence. There is no search past `kMostPriorWork` operations per fit.
inline constexpr std::array kVarianceMultiples{1e-5, 0.03, 0.3, 3.0};
inline constexpr double kEvidenceToVary = 2, kMostPriorWork = 3e8;
// Factors tried on `kSharedVariance` for spline and product features. Noise in their coefficients
// would pass for an effect of the action in the next Bellman backup.
inline constexpr std::array kSharedMultiples{1e-2, 1e-4};
// A factor tried on the prior variance of each ordered action's departure from the actions' trend.
inline constexpr double kSmoothMultiple = 0.03;
// The least factor on prior variances in policy evaluation. Less gives intervals that undercover.
inline constexpr double kLeastJudgedMultiple = 0.3;
// The factor on `kSharedVariance` for spline and product features in policy evaluation. With more,
// one outlying step decides a coefficient, and importance weights grow without bound over time.
inline constexpr double kJudgedSharedMultiple = 0.03;
// The number of pilot Bellman backups. Prior variances are fitted to the last one's targets.
inline constexpr size_t kPilotBackups = 12;

// Planning.

// Standard errors taken off each Q value, for pessimism. Taking two loses a third of the gain.
inline constexpr double kStandardErrors = 1;
// Steps sampled to measure a backup's residuals and advantages. Using all takes a third longer.
inline constexpr size_t kProbedSteps = 10'000;
// Fitted Q iteration stops once advantages move by under `kSettledGaps` standard errors in
// `kSettledBackups` backups running. `kFewestBackups` gives delayed effects time to show.
inline constexpr double kSettledGaps = 0.02;
inline constexpr size_t kSettledBackups = 3, kFewestBackups = 12, kMostBackups = 200;
// A policy depends on the time step only if ignoring time loses over `kStepWorth` of its gain, and
// also, per step, over `kLeastStepWorth` of the rewards' standard deviation.
inline constexpr double kStepWorth = 0.07, kLeastStepWorth = 0.005;

// The estimate of a policy's gain, and the checks on it.

// Evaluation follows an action's effects for `kShortestWindow` steps, or as many as `kWindowWork`
// allows (window x logged steps x features). Later effects, extrapolated for up to
// `kMostLaterQuarters` quarters of the window, widen the interval.
inline constexpr size_t kShortestWindow = 80;
inline constexpr size_t kStageOverhead = 40;  // a backup's fixed work per step, in features
inline constexpr double kWindowWork = 3e8, kMostLaterQuarters = 12;
inline constexpr size_t kFolds = 4;
// The fewest episodes for estimating a gain. Fewer give too poor an estimate of its standard error.
inline constexpr size_t kFewestEpisodes = 20;
// A policy's gain is not estimated if over this share of its steps lack overlap: the logging policy
// would never take that action there, or the log has no such state.
inline constexpr double kMostUnsupported = 0.1;
// Regression may replace a sparse Q table unless its residuals keep `kMostMissed` of the signal
// that the table finds in the returns. Those are discounted, as a state predicts only a few steps.
inline constexpr double kMostMissed = 0.2, kFitDiscount = 0.9;
// The significance level of the test for a confounder. A false alarm only widens the interval.
inline constexpr double kConfoundingAlpha = 0.001;
// A gain's interval has a half-width of at least `kNarrowest` standard deviations of a return, for
// rounding. The rewards' standard deviation counts as at least `kLeastSpread` times the largest.
inline constexpr double kNarrowest = 1e-3, kLeastSpread = 1e-7;

// Evaluation by replaying nearest logged steps (replay.hpp).

// Dynamics are nearly deterministic if nearest neighbours predict each column's change to within
// `kNearlyExact` of it, on `kCalibrationSteps` steps. A neighbour is too far to use past
// `kFarMultiple` times the 99th percentile of neighbour distances.
inline constexpr double kNearlyExact = 0.25;
inline constexpr size_t kCalibrationSteps = 1000;
inline constexpr float kFarMultiple = 1.5;
// The pseudo-count that shrinks each action's linear dynamics towards those pooled over actions.
inline constexpr double kPooledSlopeSteps = 50;
// The share of a replayed gain that is added to its margin, for nearest-neighbour bias.
inline constexpr double kReplayError = 0.1;
// Replay covers episodes with about this many logged steps in all, but at least this many episodes.
inline constexpr size_t kReplayedSteps = 40'000, kFewestReplays = 40;

}  // namespace fsee::fitted
