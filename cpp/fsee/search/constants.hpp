// The searches' tuned numbers. A sweep tests all column sets of one size; work is in CPU cycles.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::search {

// The parent search, and its fallback on Tsetlin clauses.

// Sets of a given size are searched only if the largest cell of the parents' table, split by such a
// set, would average this many rows per part. With fewer, hardly any part has two rows to compare.
inline constexpr double kFewestRowsAPart = 2;
// Tsetlin clauses take over below this many rows per cell: too few to test one more binary parent.
inline constexpr double kThinCell = 2 * kFewestRowsAPart;
// The clause search's limit on features. Verifying a proposed parent takes a test for each feature.
inline constexpr size_t kMostClauseFeatures = 2000;
// The search falls back on clauses only up to this many classes, since each needs its own clauses.
inline constexpr int kMostClauseClasses = 64;
// The row limit of Bayesian networks and clauses (not sweeps). More show fainter links, slowly.
inline constexpr size_t kMostSampledRows = 50'000;

// Sweeps: exhaustive tests of a table's column sets of one size.

// A sweep's budget in CPU cycles: about half a second, plus an allowance for each table entry.
inline constexpr double kBoundaryWork = 2e9;
inline constexpr double kBoundaryWorkAnEntry = 20;
// Pairs are by far the likeliest interaction, so their sweep may take this many times the work.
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
// The ratio of a term's sandwich-test log p to its score-test log p hardly changes as the model
// grows. A term that failed the sandwich test is retried only if this times its ratio would pass.
inline constexpr double kRetryRoom = 1.2;
// Two log p-values within this relative difference count as tied: they differ only by rounding.
inline constexpr double kTiedLogP = 1e-4;
// A column may be a proxy for the kept columns if they predict this share of its variance.
inline constexpr double kPredictedShare = 0.25;
// Before a column's retest, at most this many correlated columns may take over its terms.
inline constexpr size_t kMostCorrelates = 3;
// A column with no close correlate skips its retest if its log p is this many times the threshold.
inline constexpr double kDecisiveBars = 3;
// A column is not retested while its |log p| is at least this share of that at its last retest.
inline constexpr double kSteadyShare = 0.9;
// Rows sampled to correlate columns or predict one from others. An error of 0.01 is tolerable.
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

}  // namespace fsee::search
