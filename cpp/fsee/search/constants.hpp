// Tuning constants for the parent search, the exhaustive subset search and stepwise regression.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::search {

// The parent search, and its fallback on Tsetlin clauses.

// Sets of k more parents are tried only if k features would split the largest cell of the current
// parents' table into parts of this mean size. With fewer rows, hardly any part has two to compare.
inline constexpr double kFewestRowsAPart = 2;
// Tsetlin clauses take over below this many rows per cell: too few to test one more binary parent.
inline constexpr double kThinCell = 2 * kFewestRowsAPart;
// The clause search's limit on features. Verifying a proposed parent takes a test for each feature.
inline constexpr size_t kMostClauseFeatures = 2000;
// The search falls back on clauses only up to this many classes, since each needs its own clauses.
inline constexpr int kMostClauseClasses = 64;
// The most rows sampled for Bayesian networks or Tsetlin clauses. More find weaker links, slowly.
inline constexpr size_t kMostSampledRows = 50'000;

// Sweeps: exhaustive tests of a table's column sets of one size.

// CPU cycles for testing all column sets of one size: about 0.5 s, plus some for each data entry.
inline constexpr double kBoundaryWork = 2e9;
inline constexpr double kBoundaryWorkAnEntry = 20;
// Pairs are by far the likeliest interaction, so their search gets this multiple of the CPU budget.
inline constexpr double kPairWorkFactor = 10;

// The stepwise search for a sum of terms.

// No term is admitted above this p-value, where one coefficient stops paying for itself by the AIC.
// Columns with a higher p-value are not retested until the other columns have been admitted.
inline constexpr double kWeakestP = 0.157;
// The significance level for terms among columns already kept. It can be lenient, since such terms
// admit no new column, and a missed nonlinearity lets a correlated column enter as its proxy.
inline constexpr double kRefiningAlpha = 0.05;
// The most coefficients that curves and interactions of kept columns may add. Each slows all tests.
inline constexpr size_t kMostRefinements = 200;
// The most coefficients in a term on two kept columns, and in a term on a proposed column set. More
// fit more shapes, and take longer to test. Each coefficient also needs `kRowsACoefficient` rows.
inline constexpr size_t kWidestPair = 32, kWidestProposal = 128;
inline constexpr size_t kRowsACoefficient = 10;
// The most coefficients in an interaction of categorical columns that a G test found significant.
inline constexpr size_t kWidestTable = 512;
// A forward step gives up after this many terms pass the score test but fail a confirming test.
inline constexpr int kMostConfirmations = 6;
// Backward elimination starts from at most this many columns, as its time grows with the fourth
// power.
inline constexpr size_t kMostEliminated = 128;
// A term that failed the sandwich test is retried only if this * r * its score-test log p passes,
// where r, its last sandwich log p over its last score-test log p, hardly changes.
inline constexpr double kRetryRoom = 1.2;
// Two log p-values within this relative difference count as tied: they differ only by rounding.
inline constexpr double kTiedLogP = 1e-4;
// A column may be a proxy for the kept columns if they predict this share of its variance.
inline constexpr double kPredictedShare = 0.25;
// When a column is tested for removal, at most this many correlated columns may stand in for it.
inline constexpr size_t kMostCorrelates = 3;
// Pruning skips a column with no close correlate if its log p is this multiple of the threshold.
inline constexpr double kDecisiveBars = 3;
// Pruning skips a column whose |log p| is still this share of what it was when it last survived.
inline constexpr double kSteadyShare = 0.9;
// Rows sampled to correlate columns, or to regress one on others: enough for errors under 0.01.
inline constexpr size_t kCorrelationRows = 20'000;
// How many column sets an interaction search proposes, and their largest size by default.
inline constexpr size_t kProposedSets = 5;
inline constexpr int kHighestTermOrder = 5;
// The CPU cycles allowed for searching sets of three or more columns, once the model has terms.
inline constexpr double kTermSweepWork = 1e8;
// The most column sets taken from Tsetlin clauses to test as interactions, commonest first.
inline constexpr size_t kMostClauseSets = 2000;
// For classes, interactions are sought within strata of the fitted logit: one per `kRowsAStratum`
// rows, within the bounds below. More strata remove more of the fitted effects, but thin the cells.
inline constexpr size_t kRowsAStratum = 2000;
inline constexpr size_t kFewestStrata = 4, kMostStrata = 32;

// The parents of one outcome of a step (dependence.hpp).

// A state of at most this many variables is small enough to predict a parent by curves in all.
inline constexpr size_t kSmallState = 10;
// In the test for redundant parents, the deviance explained by a trace (a fading sum of past
// actions) counts this many times, since an action's effect through it adds up over many steps.
inline constexpr double kTraceWorth = 4;
// The share of residual deviance that a parent must explain where the outcome has little noise: in
// a simulator, or a logging policy's rule. There any column would be significant in the end.
inline constexpr double kFaintShare = 0.02;
// The sample size for predicting a parent from the rest of the state, to test if it is redundant.
inline constexpr size_t kForecastSteps = 5000;
// A parent is redundant if replacing it by its prediction from the other state variables adds under
// `kEchoShare` of the residual deviance plus `kEchoShareOfAll` of the null deviance. Lower values
// keep fainter causes, and more columns that only make up for a missing nonlinearity.
inline constexpr double kEchoShare = 0.005, kEchoShareOfAll = 0.001;
// A parent this many times over the redundancy threshold is not retested as the state grows.
inline constexpr double kClearOfEchoes = 10;

}  // namespace fsee::search
