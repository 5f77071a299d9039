// The tuned numbers of the Markov boundary search and its reports, each with what it trades off.
#pragma once

#include <array>

#include "fsee/base/types.hpp"

namespace fsee::boundary {

// The search by contingency tables, for discrete columns.

// The CPU cycles for testing all column sets of one size, once there are parents. It is a tenth of
// `search::kBoundaryWork`, since cells then hold fewer rows and a find is less likely.
inline constexpr double kBoundaryWorkWithParents = 2e8;
// Parents that determine the outcome end the search if their G statistic exceeds `kDecisiveG`, and
// `kDecisiveRatio` times its null mean. Lower is quicker, but trusts cells pure for lack of rows.
inline constexpr double kDecisiveG = 100;
inline constexpr double kDecisiveRatio = 5;
// Bayesian networks are fitted to up to `kNeighbourhood` features or, if more, `kRoomForSpouses`
// beyond those associated with the outcome. Time grows with about the square of their number.
inline constexpr size_t kNeighbourhood = 30;
inline constexpr size_t kRoomForSpouses = 8;
// The false pairwise links expected per feature, when choosing features for the Bayesian networks.
// More admit fainter links, but the noise crowds out real ones.
inline constexpr double kChanceLinks = 0.5;
// A feature's priority for the Bayesian networks is multiplied by this for each link between it and
// the outcome. Higher reaches along chains; lower keeps to the outcome's neighbours.
inline constexpr double kLinkDecay = 0.3;

// The search by stepwise additive regression.

// Above this kurtosis of the errors, a few rows decide a least-squares fit, so the target's ranks
// are fitted instead. Normal errors have 3, and exponential ones 9.
inline constexpr double kHeavyTails = 20;
// An integer target with fewer distinct values than this is always described as classes.
inline constexpr int kFewestNumericClasses = 5;
// An integer target is numeric if least squares gets this share of the logistic fit's AIC gain.
inline constexpr double kAmountShare = 0.5;

// Whole numbers are tried as codes from this many values. With fewer, a curve fits each one anyway.
inline constexpr size_t kFewestCodes = 6;

// Order MCMC and its family scores.

// The number of MCMC chains, and each one's burn-in and kept rounds. Higher values give less noisy
// probabilities, and cost time in proportion.
inline constexpr int kChains = 4;
inline constexpr int kWarmUpRounds = 12;
inline constexpr int kKeptRounds = 12;
// An MCMC chain starts at temperature 1 + this * rows, as the gaps between modes grow with the
// rows, and reaches 1 with `kColdRounds` of burn-in left. Hotter escapes a mode more surely.
inline constexpr double kTemperatureARow = 0.003;
inline constexpr int kColdRounds = 2;
// Parent sets that score `kNegligibleNats` below the best that the node order allows are skipped,
// and those `kUnpooledNats` below a subset are not stored. Larger is more exact, and slower.
inline constexpr double kNegligibleNats = 8;
inline constexpr double kUnpooledNats = 4;
// The Dirichlet concentrations that a score averages over, from near-deterministic tables to faint
// effects. Each costs one more pass over the counts.
inline constexpr std::array kConcentrations{0.5, 3.0, 20.0};
// The weight of the uniform distribution in the Dirichlet prior's mean; the rest is the child
// node's frequencies. More makes a rare value less of a surprise, and fits a skewed child worse.
inline constexpr double kUniformShare = 0.2;
// Minus the log prior of an edge. Higher gives fewer false neighbours, and misses faint ones.
inline constexpr double kEdgeNats = 3;
// Rising factorials are precomputed up to this count. More save log-gamma calls, but slow set-up.
inline constexpr int kTabledCounts = 128;

// Partial dependence curves.

// Partial dependence: the rows averaged over, the grid values of a real column, and the share of
// rows beyond each end of the grid. More rows or values cost time in proportion.
inline constexpr size_t kAveragedRows = 1024;
inline constexpr size_t kGridValues = 21;
inline constexpr double kGridMargin = 0.025;
// A partial dependence curve omits as noise a category (or missing value) with under this many rows
// and under `kGridMargin` of all rows, unless it has `kRareShare` of the curve's sum of squares.
inline constexpr size_t kFewestShownRows = 20;
inline constexpr double kRareShare = 0.25;
// By chance, about 2 / n of all rows lie outside the range of n of them, and seldom over this / n.
inline constexpr size_t kUnlikeByChance = 12;
// A partial dependence curve is drawn for each half of an interacting column, if the halves explain
// this share of the effect's variance. Lower shows weaker interactions, and clutters the plot.
inline constexpr double kSplitShare = 0.15;

// Held-out scores.

// Each cross-validation fold reruns the selection. More folds train on more rows, and overlap more.
inline constexpr size_t kFolds = 5;
// The most rows cross-validated. Scores are then good to about 0.003, but weak columns may be lost.
inline constexpr size_t kMostHeldOutRows = 50'000;
// The fewest groups of rows that cross-validation samples, however large the groups are.
inline constexpr size_t kFewestSampledGroups = 50;
// Past this many table entries the folds run one at a time, since each holds a copy of its rows.
inline constexpr size_t kMostSharedEntries = 20'000'000;

// Warnings of near-copies and target leaks.

// Two columns are near-copies at this rank correlation or, if categorical, with this share of each
// one's entropy in common. Both mean about four fifths of the information.
inline constexpr double kCopyCorrelation = 0.9;
inline constexpr double kCopyEntropyShare = 0.8;
// A column is a likely leak if rows that share its value differ in the target at most this share as
// much as random rows do. Legitimate predictors come nearer to 0 for numbers than for classes.
inline constexpr double kLeakShareOfClasses = 0.05, kLeakShareOfNumbers = 0.01;
// The fewest rows to flag a leak of the target. With fewer, one arises by chance.
inline constexpr size_t kFewestLeakRows = 50;

}  // namespace fsee::boundary
