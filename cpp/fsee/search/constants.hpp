// The searches' tuned numbers, each with what it trades off. Work is in `sweep_work`'s cycles.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::search {

// Parents and clauses.

// An order is swept only if some cell would keep this many rows for each part that the sweep splits
// it into. With fewer, hardly any part holds two rows to compare.
inline constexpr double kFewestRowsAPart = 2;
// Clauses take over below this many rows a cell: the least that one more binary parent needs.
inline constexpr double kThinCell = 2 * kFewestRowsAPart;
// Verifying a proposal takes a test for each feature, so more features cost time.
inline constexpr size_t kMostClauseFeatures = 2000;
// Each class of the outcome takes a bank of clauses, so with more the search does not fall back.
inline constexpr int kMostClauseClasses = 64;
// Rows sampled for networks and clauses; sweeps use them all. More show fainter links, slowly.
inline constexpr size_t kMostSampledRows = 50'000;

// Sweeps of a table.

// The work of one sweep: about half a second, and more for each of the table's entries.
inline constexpr double kBoundaryWork = 2e9;
inline constexpr double kBoundaryWorkAnEntry = 20;
// Pairs are by far the likeliest interaction, so their sweep may take this many times the work.
inline constexpr double kPairWorkFactor = 10;

// The stepwise search for a sum of terms.

// No term is admitted above this p, where one coefficient stops paying for itself by the AIC.
// Columns with a higher p are not retested until the other columns have been admitted.
inline constexpr double kWeakestP = 0.157;
// The level for terms among columns already kept. It can be lenient, since such terms admit no new
// column, and a missed shape lets a correlated column enter as its proxy.
inline constexpr double kRefiningAlpha = 0.05;
// The most coefficients that refining terms may add. Every later test costs time in proportion.
inline constexpr size_t kMostRefinements = 200;
// The most coefficients in a pair of kept columns, and in a set that a sweep proposed. Wider terms
// fit more shapes, and take longer to test. Each coefficient also needs `kRowsACoefficient` rows.
inline constexpr size_t kWidestPair = 32, kWidestProposal = 128;
inline constexpr size_t kRowsACoefficient = 10;
// The most coefficients in a table of labels that a sweep found significant.
inline constexpr size_t kWidestTable = 512;
// A step gives up after this many terms pass the score test but fail a confirming test.
inline constexpr int kMostConfirmations = 6;
// A term's sandwich log p stays about the same share of its score log p as the sum changes. A term
// that failed the sandwich test is retried only if this many times that share would pass.
inline constexpr double kRetryRoom = 1.2;
// Log p's this close, relatively, differ only by rounding.
inline constexpr double kTiedLogP = 1e-4;
// A column may be a proxy for the kept columns if they predict this share of its variance.
inline constexpr double kPredictedShare = 0.25;
// The most correlates that are offered a column's terms before its retest. Each costs a test.
inline constexpr size_t kMostCorrelates = 3;
// A column with no correlates is kept without a retest if its log p is this many times its bar.
inline constexpr double kDecisiveBars = 3;
// A column that passed a retest is spared another while its log p keeps this share of its size.
inline constexpr double kSteadyShare = 0.9;
// Rows sampled for correlations and shadows, which need be right only to about 0.01.
inline constexpr size_t kCorrelationRows = 20'000;
// The sets that a sweep proposes, and the highest order that is swept unless more is asked for.
inline constexpr size_t kProposedSets = 5;
inline constexpr int kHighestTermOrder = 5;
// The work of a sweep past pairs, once there are terms. See kBoundaryWork.
inline constexpr double kTermSweepWork = 1e8;
// The most sets taken from clauses for testing, commonest first.
inline constexpr size_t kMostClauseSets = 2000;
// Classes are swept within strata of the fitted logit, one for `kRowsAStratum` rows, within these
// bounds. More strata remove more of the fitted effects, but thin the cells.
inline constexpr size_t kRowsAStratum = 2000;
inline constexpr size_t kFewestStrata = 4, kMostStrata = 32;

}  // namespace fsee::search
