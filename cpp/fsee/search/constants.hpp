// The tuned numbers of the searches, each with what it trades off. Work is in `sweep_work`'s
// cycles.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::search {

// Parents and clauses.

// An order is not swept unless some cell would keep this many rows for each of its parts. With
// fewer, hardly any part holds two rows to compare.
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
// Pairs are by far the likeliest interaction, so they may take this many times as long.
inline constexpr double kPairWorkFactor = 10;

// The stepwise search for a sum of terms.

// No term is admitted above this p, where one coefficient stops paying for itself by the AIC.
// Columns above it wait while the others are admitted.
inline constexpr double kWeakestP = 0.157;
// The level for terms among columns that are kept already. It can be lenient, since they admit
// nobody, and a shape that is missed lets a correlated column stand in for it.
inline constexpr double kRefiningAlpha = 0.05;
// The coefficients that such terms may add. Every later test costs time in proportion.
inline constexpr size_t kMostRefinements = 200;
// The coefficients of a pair of kept columns, and of a set that a sweep proposed. Wider terms
// follow more, and take longer to test. Each coefficient also needs this many rows.
inline constexpr size_t kWidestPair = 32, kWidestProposal = 128;
inline constexpr size_t kRowsACoefficient = 10;
// A table of labels may have this many, if the sweep that proposed it found it significant.
inline constexpr size_t kWidestTable = 512;
// Terms that pass the score test but fail a confirming one, before a step gives up.
inline constexpr int kMostConfirmations = 6;
// A term that failed the sandwich test keeps about the same share of its score as the sum changes.
// It is tried again only if this many times that share would pass.
inline constexpr double kRetryRoom = 1.2;
// Log p's this close, relatively, differ only by rounding.
inline constexpr double kTiedLogP = 1e-4;
// A column may be standing in for kept ones if they predict this share of its variance.
inline constexpr double kPredictedShare = 0.25;
// The closest of those are given its terms before it is tested again. More cost a test each.
inline constexpr size_t kMostCorrelates = 3;
// A column with no such correlates stays without more tests if its log p is this many times its
// bar.
inline constexpr double kDecisiveBars = 3;
// So does one that has passed them, while its log p is at least this share of what it was then.
inline constexpr double kSteadyShare = 0.9;
// Rows sampled for correlations and shadows, which need be right only to about 0.01.
inline constexpr size_t kCorrelationRows = 20'000;
// The sets that a sweep proposes, and the highest order that is swept unless more is asked for.
inline constexpr size_t kProposedSets = 5;
inline constexpr int kHighestTermOrder = 5;
// The work of a sweep past pairs, once there are terms. See kBoundaryWork.
inline constexpr double kTermSweepWork = 1e8;
// The sets that are tested of those that clauses hold, commonest first.
inline constexpr size_t kMostClauseSets = 2000;
// Classes are swept within strata of the fitted logit: one for this many rows, within these bounds.
// More strata hide more of what the model knows, and thin the cells.
inline constexpr size_t kRowsAStratum = 2000;
inline constexpr size_t kFewestStrata = 4, kMostStrata = 32;

}  // namespace fsee::search
