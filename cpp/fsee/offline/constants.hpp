// The tuned numbers of a log's search and its exact policy, and what each trades off. Numbers
// shared with AutoFSEE are in plan/constants.hpp and search/constants.hpp.
#pragma once

#include <array>

#include "fsee/base/types.hpp"
#include "fsee/network/constants.hpp"

namespace fsee::offline {

// The pessimism penalty (penalty.hpp). A larger one keeps closer to the log, and gains less.
inline constexpr double kStandardErrors = 1;  // standard errors taken off each reward
// In rollouts, the state after an untried action is worth this many reward ranges less than usual.
inline constexpr double kUnknownDisadvantage = 2;
// An action counts as avoided in a state once the state has this many visits for each action. With
// fewer, some actions go untried by chance.
inline constexpr double kVisitsToShowAvoidance = 10;

// A fixed log cannot explore to fix noisy state-action counts. So the factored model gets this many
// times its usual weight against them, unless episodes terminate or the reward fit is inexact.
inline constexpr double kWellFittedModelTrust = 20;

// The cap on value iteration's backups. It only bounds the time taken with a discount near 1.
inline constexpr size_t kBackups = 1000;
// A finite-horizon plan looks ahead by at most `kMostStages` steps, and by no more than
// `kStagedOperations` allow. It stores at most `kMostStagedPairs` Q values over all time steps.
inline constexpr size_t kMostStages = 200, kMostStagedPairs = 1 << 22;
inline constexpr double kStagedOperations = 1e9;

// A policy replaces imitation of the logging policy if its gain passes this share of its 95%
// margin: about one standard error. Asking for the whole margin would forfeit many real gains.
inline constexpr double kPromisingShare = 0.5;
// The most constant actions compared in one-step episodes. Longer episodes get half as many.
inline constexpr size_t kMostConstants = 16;
// The most thresholds of a user's policy that get a step function in its value function.
inline constexpr size_t kMostThresholds = 8;
// The multiple of the correction for binning a continuous action (blur.hpp) that widens the margin.
// At a kink in the reward, the bias is linear in the blur's width, and about this much is left.
inline constexpr double kBlurAllowance = 2.5;
// A policy is simulated for this many steps to see if it leaves the logged states (coverage.hpp). A
// state within `kLeastFar` standard deviations of a logged one never counts as too far.
inline constexpr double kCoverageSteps = 4000;
inline constexpr float kLeastFar = 0.5;
// A policy that leaves the logged states in over this share of its steps is planned again, made to
// follow the logging policy in the columns' tails. The log's own steps stay under this share.
inline constexpr double kSlightDepartures = 0.02;

// Drift.

// The significance level for drift in the actions or the rewards. A false alarm only adds features.
inline constexpr double kDriftAlpha = 0.01;
// A time axis or column is cut into this many quantile bins to compare means. A time axis may get
// up to `kMostStretches`, so that its spline can follow a cycle.
inline constexpr size_t kStretches = 8, kMostStretches = 64;
// A column counts as sorted if its falls number under this share of its rises, or the reverse.
inline constexpr double kSortedTurns = 0.05;
inline constexpr size_t kMostPeriods = 48;
// Actions are compared among same-time steps only if this share of such pairs differ in action, and
// within episodes only if this share of the actions' residual variance lies there.
inline constexpr double kLeastMixture = 0.03;

// An unlogged confounder that lasts for an episode (lasting_cause.hpp).

// Residuals count as correlated if the correlation per step exceeds this, and this many standard
// errors. A confounder is declared only if two such tests pass, so each can be lenient.
inline constexpr double kLeastLasting = 0.01, kLastingErrors = 2.5;
// A correlation of residuals is put down to misfit, not to a confounder, if the residuals of
// nearest neighbours in other episodes show this share of it.
inline constexpr double kMisfitShare = 0.5;

// Propensities.

// A sum of inverse propensities is wrong if it is off by this many standard errors and by this
// share, since logged chances are often rounded.
inline constexpr double kImbalanceErrors = 4.5, kInverseSlack = 0.05;
// A logged action counts as certain if its propensity is within this of 1.
inline constexpr double kLeastChance = 0.02;
// Columns determine the propensities if they explain this share of the variance, given the action.
inline constexpr double kDetermined = 0.95;
// The family-wise level for finding that the action caused a column, and the most labels tested.
inline constexpr double kCausedAlpha = 0.001;
inline constexpr size_t kMostGroups = 64;

// Telling whether a column's numbers are only labels (numbering.hpp).

// Of n distinct values, neighbours are 1 + n / `kCurvePoints` ranks apart. Values are labels if
// neighbours' mean outcomes show over `kRoughShare` of the variance between values, and noise is
// ruled out by `kNumberingErrors` standard errors.
inline constexpr size_t kCurvePoints = 40;
inline constexpr double kRoughShare = 0.4, kNumberingErrors = 5;
// A feature counts as a deterministic state only above this mean of visits per (value, action).
inline constexpr double kAutomatonVisits = 5;

// The search for the state's variables by additive regressions.

// The significance level for a new parent or lag. A false one brings its ancestors into the state.
inline constexpr double kParentAlpha = network::kNewFeatureAlpha;
// The window lengths, in steps, of the action's traces: fading sums of past actions.
inline constexpr std::array kTraceWindows{12, 24, 50};
// Fading sums of past actions need episodes with this many lags. In shorter ones, single lags do.
inline constexpr int kShortestTrace = 5;
inline constexpr size_t kTracedLabels = 3;
// The pseudo-count that shrinks the mean action at each time step to the mean over all steps.
inline constexpr double kPriorEpisodes = 10;
// A numeric column with at most this many distinct values may get a coefficient for each.
inline constexpr size_t kFewValues = 20;
// An outcome with at most this many values is fitted as classes, and such an action is categorical.
// An outcome's rarer labels share the last class, since each class costs a regression.
inline constexpr size_t kFewClasses = 8;
// An outcome's parents are first sought on this many steps, enough for any that is no echo. If
// they explain under `kWellExplained` of the deviance, the outcome may be rare, and all steps are
// used. Otherwise more steps would mostly find slight nonlinearities, and proxies for them.
inline constexpr size_t kFirstSteps = 12'000;
inline constexpr double kWellExplained = 0.75;
// Search time grows with about the cube of the number of state variables. So past
// `search::kSmallState`, the sample shrinks in proportion, down to `kFewestSteps`, and is never
// extended to all steps.
inline constexpr size_t kFewestSteps = 3000;
// Tests assume noise of at least this share of the null deviance. On a noiseless outcome, every
// column would otherwise be significant for fitting the model's slight approximation error.
inline constexpr double kTolerance = 0.02;
// A lag only makes up for a missing nonlinearity if this share of its improvement also shows at the
// nearest neighbours of the `kAnchors` steps whose fit it changes most.
inline constexpr double kStandInShare = 0.6;
inline constexpr size_t kAnchors = 600;
// With at most this many columns, the search for the action's parents starts with all as linear.
inline constexpr size_t kMostStartingLines = 30;
// The sample size for finding the logging policy's inputs. Weak ones do not matter.
inline constexpr size_t kRuleSteps = 10'000;
// The levels into which a reward is cut, to test on counts whether it depends on earlier steps.
inline constexpr int kRewardLevels = 4;

}  // namespace fsee::offline
