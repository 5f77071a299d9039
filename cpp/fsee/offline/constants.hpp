// The tuned numbers of a log's search and its exact policy, and what each trades off. Those that it
// shares with AutoFSEE are in plan/constants.hpp and search/constants.hpp.
#pragma once

#include <array>

#include "fsee/base/types.hpp"
#include "fsee/network/constants.hpp"

namespace fsee::offline {

// The penalty (penalty.hpp). Larger ones keep closer to what the log tried, and gain less on it.
inline constexpr double kStandardErrors = 1;  // taken off each reward
// For rollouts, the unknown state is worth this many reward ranges less than an ordinary one.
inline constexpr double kUnknownDisadvantage = 2;
// An action counts as avoided in a state once the state has this many visits for each action. With
// fewer, some actions go untried by chance.
inline constexpr double kVisitsToShowAvoidance = 10;

// A fixed log cannot explore to make up for the noise in joint counts. So the model weighs this
// many times more against them, unless they are needed to correct an ending or an inexact reward.
inline constexpr double kWellFittedModelTrust = 20;

// The policy is planned once, so this only bounds the time of a discount near 1.
inline constexpr size_t kBackups = 1000;
// A plan for a horizon looks ahead by at most this many steps, and by no more than this many
// operations allow. It keeps the values of this many pairs of a state and an action in all.
inline constexpr size_t kMostStages = 200, kMostStagedPairs = 1 << 22;
inline constexpr double kStagedOperations = 1e9;

// A policy replaces the logging policy's habit if its gain passes this share of its margin, which
// is about one standard error. Asking for the whole margin would forfeit many real gains.
inline constexpr double kPromisingShare = 0.5;
// The constant actions that are compared in one step, and half as many in longer episodes.
inline constexpr size_t kMostConstants = 16;

// Drift.

// The level for a change in the actions or the rewards. A false alarm only adds features.
inline constexpr double kDriftAlpha = 0.01;
// The stretches of a clock, or of any column, whose means are compared. A clock may get up to the
// second number, so that its curve can follow a cycle.
inline constexpr size_t kStretches = 8, kMostStretches = 64;
// Values are sorted if they turn against their order at under this share of their changes.
inline constexpr double kSortedTurns = 0.05;
inline constexpr size_t kMostPeriods = 48;
// Actions are compared within cohorts if this share of the pairs in one took different choices.
inline constexpr double kLeastMixture = 0.03;

// A lasting cause.

// Residuals are correlated if their steps are by this much, and by this many standard errors. Two
// such tests must pass at once, so each can be lenient.
inline constexpr double kLeastLasting = 0.01, kLastingErrors = 2.5;

// Propensities.

// A sum of inverses is wrong if it is off by this many standard errors and by this share, since
// logged chances are often rounded.
inline constexpr double kImbalanceErrors = 4.5, kInverseSlack = 0.05;
// An action is sure if all others together had less than this chance.
inline constexpr double kLeastChance = 0.02;
// The share of the propensities' variance, given the action, that columns must explain to be what
// they came from.
inline constexpr double kDetermined = 0.95;
// The level for taking any column to follow the action, and the labels that are tested apart.
inline constexpr double kCausedAlpha = 0.001;
inline constexpr size_t kMostGroups = 64;

// Numbers that are labels.

// Values that are this share of the range apart, or adjacent, are neighbours. They are labels if
// neighbours differ by the second share of what any two do, with this many standard errors.
inline constexpr size_t kCurvePoints = 40;
inline constexpr double kRoughShare = 0.4, kNumberingErrors = 5;
// Of each pair of a value and an action, on average, for a feature to be read as an automaton.
inline constexpr double kAutomatonVisits = 5;

// The search for the state by sums of terms.

// The level for a new parent, and for a lag in the table search. A false one brings its ancestors.
inline constexpr double kParentAlpha = network::kNewFeatureAlpha;
// The steps that each trace of the action sums, the longest first, and the labels that get traces.
inline constexpr std::array kTraceWindows{50, 24, 12};
inline constexpr size_t kTracedLabels = 3;
// What a trace explains counts this many times against an echo's share, since an action's effect
// through it adds up over many steps.
inline constexpr double kTraceWorth = 4;
// The mean action at one step of the episodes is shrunk to that of all steps by this many episodes.
inline constexpr double kPriorEpisodes = 10;
// Numbers with at most this many values can have a level for each, as in a table's encoding.
inline constexpr size_t kFewValues = 20;
// An outcome with at most this many values is fitted as classes, and an action with at most this
// many is read as labels. Labels past it share the last class. Each class costs a regression.
inline constexpr size_t kFewClasses = 8;
// An outcome is first searched on this many steps, which show any parent that is not as faint as an
// echo. If they leave more than a little of it unexplained, it may be rare, and all steps are used.
// Otherwise those would mostly find shapes, and columns that stand in for shapes.
inline constexpr size_t kFirstSteps = 12'000;
inline constexpr double kWellExplained = 0.75;
// Time grows with about the cube of the state's size. So past this size an outcome gets fewer steps
// in proportion, down to the second number, and never all of them.
inline constexpr size_t kSmallState = 10, kFewestSteps = 3000;
// The steps on which a parent's forecast is fitted.
inline constexpr size_t kForecastSteps = 5000;
// An echo explains less than this share of the error that is left, plus the second share of the
// error of a constant, beyond what its own forecast from the state does. Lower keeps fainter
// causes, and more columns that only make up for a shape that the terms lack.
inline constexpr double kEchoShare = 0.005, kEchoShareOfAll = 0.001;
// Tests take an outcome to have at least this share of a constant's error as noise. Where it has
// none, every column would otherwise be significant for mending the last of a shape.
inline constexpr double kTolerance = 0.02;
// A lag stands in for a shape if this share of what it adds shows at the nearest steps, among this
// many at which it adds most.
inline constexpr double kStandInShare = 0.6;
inline constexpr size_t kAnchors = 600;
// A parent that explains this many times as much is not tried again as the state grows.
inline constexpr double kClearOfEchoes = 10;
// A parent of the logged action must explain this share. Each one widens every later regression.
inline constexpr double kRuleShare = 0.02;
// The steps on which the action's parents are sought. Its rule is a strong effect, or no matter.
inline constexpr size_t kRuleSteps = 10'000;
// The levels into which a reward is cut, to test on counts whether it depends on earlier steps.
inline constexpr int kRewardLevels = 4;

}  // namespace fsee::offline
