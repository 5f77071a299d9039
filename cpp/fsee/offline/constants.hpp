// The tuned numbers of a log's search and its exact policy, and what each trades off. Numbers
// shared with AutoFSEE are in plan/constants.hpp and search/constants.hpp.
#pragma once

#include <array>

#include "fsee/base/types.hpp"
#include "fsee/network/constants.hpp"

namespace fsee::offline {

// The penalty (penalty.hpp). Larger ones keep closer to what the log tried, and gain less on it.
inline constexpr double kStandardErrors = 1;  // standard errors taken off each reward
// For rollouts, the unknown state is worth this many reward ranges less than an ordinary one.
inline constexpr double kUnknownDisadvantage = 2;
// An action counts as avoided in a state once the state has this many visits for each action. With
// fewer, some actions go untried by chance.
inline constexpr double kVisitsToShowAvoidance = 10;

// A fixed log cannot explore to make up for noisy joint counts. So the factored model gets this
// many times its usual weight against the counts, unless episodes end or the reward is inexact.
inline constexpr double kWellFittedModelTrust = 20;

// The policy is planned once, so this only bounds the time of a discount near 1.
inline constexpr size_t kBackups = 1000;
// A plan for a horizon looks ahead by at most this many steps, and by no more than this many
// operations allow. It keeps the values of this many pairs of a state and an action in all.
inline constexpr size_t kMostStages = 200, kMostStagedPairs = 1 << 22;
inline constexpr double kStagedOperations = 1e9;

// A policy replaces imitation of the logging policy if its gain passes this share of its 95%
// margin: about one standard error. Asking for the whole margin would forfeit many real gains.
inline constexpr double kPromisingShare = 0.5;
// The most constant actions compared in one-step episodes. Longer episodes get half as many.
inline constexpr size_t kMostConstants = 16;
// The most thresholds of a user's policy that get a step function in its value function.
inline constexpr size_t kMostThresholds = 8;
// The ranges of offsets by which a continuous action is moved to measure the bias of binning it
// (blur.hpp). A shorter move makes the correction noisier, and a longer one less linear.
inline constexpr size_t kBlurRanges = 2;
// A policy is run for this many steps to see if it leaves the log (coverage.hpp). A state within
// `kLeastFar` standard deviations of a logged one is never outside the log.
inline constexpr double kCoverageSteps = 4000;
inline constexpr float kLeastFar = 0.5;
// A plan that is outside the log for more than this share of its steps is made again, with fences.
// The log's own steps stay under it.
inline constexpr double kSlightDepartures = 0.02;

// Drift.

// The significance level for drift in the actions or the rewards. A false alarm only adds features.
inline constexpr double kDriftAlpha = 0.01;
// A clock or column is cut into this many stretches to compare means. A clock may get up to
// `kMostStretches`, so that its curve can follow a cycle.
inline constexpr size_t kStretches = 8, kMostStretches = 64;
// A column counts as sorted if its falls number under this share of its rises, or the reverse.
inline constexpr double kSortedTurns = 0.05;
inline constexpr size_t kMostPeriods = 48;
// Actions are compared within same-time cohorts if this share of a cohort's pairs differ in choice.
inline constexpr double kLeastMixture = 0.03;

// An unlogged confounder that lasts for an episode (lasting_cause.hpp).

// Residuals count as correlated if the correlation per step exceeds this, and this many standard
// errors. Two such tests must pass at once, so each can be lenient.
inline constexpr double kLeastLasting = 0.01, kLastingErrors = 2.5;
// A correlation is put down to misfit if the residuals of like steps in other episodes show this
// share of it.
inline constexpr double kMisfitShare = 0.5;

// Propensities.

// A sum of inverse propensities is wrong if it is off by this many standard errors and by this
// share, since logged chances are often rounded.
inline constexpr double kImbalanceErrors = 4.5, kInverseSlack = 0.05;
// An action is sure if all others together had less than this chance.
inline constexpr double kLeastChance = 0.02;
// Columns determine the propensities if they explain this share of the variance, given the action.
inline constexpr double kDetermined = 0.95;
// The family-wise level for finding that the action caused a column, and the most labels tested.
inline constexpr double kCausedAlpha = 0.001;
inline constexpr size_t kMostGroups = 64;

// Telling whether a column's numbers are only labels (numbering.hpp).

// Neighbouring values are 1 + values / `kCurvePoints` places apart. The values are labels if
// neighbours show over `kRoughShare` of the variance between values, by this many standard errors.
inline constexpr size_t kCurvePoints = 40;
inline constexpr double kRoughShare = 0.4, kNumberingErrors = 5;
// A feature counts as a deterministic state only above this mean of visits per (value, action).
inline constexpr double kAutomatonVisits = 5;

// The search for the state by sums of terms.

// The significance level for a new parent, or a lag in a discrete log. A false one adds ancestors.
inline constexpr double kParentAlpha = network::kNewFeatureAlpha;
// The window lengths, in steps, of the action's traces: fading sums of past actions.
inline constexpr std::array kTraceWindows{12, 24, 50};
// Episodes that reach back fewer steps than this get no traces. Their single lags are enough.
inline constexpr int kShortestTrace = 5;
inline constexpr size_t kTracedLabels = 3;
// In the test for redundant parents, the deviance explained by a trace (a fading sum of past
// actions) counts this many times, since an action's effect through it adds up over many steps.
inline constexpr double kTraceWorth = 4;
// The mean action at one step of the episodes is shrunk to that of all steps by this many episodes.
inline constexpr double kPriorEpisodes = 10;
// Numbers with at most this many values can have a level for each, as in a table's encoding.
inline constexpr size_t kFewValues = 20;
// An outcome with at most this many values is fitted as classes, and an action with at most this
// many is read as labels. Labels past it share the last class. Each class costs a regression.
inline constexpr size_t kFewClasses = 8;
// An outcome is first searched on this many steps, enough for any parent above `kEchoShare`. If
// under `kWellExplained` of it is explained, the outcome may be rare, and all steps are used.
// Otherwise more steps would mostly find finer shapes, and columns that stand in for shapes.
inline constexpr size_t kFirstSteps = 12'000;
inline constexpr double kWellExplained = 0.75;
// Time grows with about the cube of the state's size. So past this size an outcome gets fewer steps
// in proportion, down to `kFewestSteps`, and never all steps.
inline constexpr size_t kSmallState = 10, kFewestSteps = 3000;
// The sample size for predicting a parent from the rest of the state, to test if it is redundant.
inline constexpr size_t kForecastSteps = 5000;
// A parent is an echo (redundant) if it beats its forecast from the state by under `kEchoShare` of
// the residual deviance plus `kEchoShareOfAll` of the null deviance. Lower values keep fainter
// causes, and more columns that only make up for a shape that the terms lack.
inline constexpr double kEchoShare = 0.005, kEchoShareOfAll = 0.001;
// Tests assume noise of at least this share of the null deviance. On a noiseless outcome, every
// column would otherwise be significant for mending the last of a shape.
inline constexpr double kTolerance = 0.02;
// A lag only makes up for a missing nonlinearity if this share of its improvement also shows at the
// nearest neighbours of the `kAnchors` steps whose fit it changes most.
inline constexpr double kStandInShare = 0.6;
inline constexpr size_t kAnchors = 600;
// A parent this many times over the redundancy threshold is not retested as the state grows.
inline constexpr double kClearOfEchoes = 10;
// The share of residual deviance that a parent of the action must explain. Each widens later fits.
inline constexpr double kRuleShare = 0.02;
// The search for the action's parents starts from a line in each column, if there are this few.
inline constexpr size_t kMostStartingLines = 30;
// The steps on which the action's parents are sought. Weak parents do not matter.
inline constexpr size_t kRuleSteps = 10'000;
// The levels into which a reward is cut, to test on counts whether it depends on earlier steps.
inline constexpr int kRewardLevels = 4;

}  // namespace fsee::offline
