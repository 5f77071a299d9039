// The tuned numbers of a table's boundary and of the evidence for it, each with what it trades off.
#pragma once

#include <array>

#include "fsee/base/types.hpp"

namespace fsee::boundary {

// The search on counts.

// The work of a sweep once there are parents. It is a tenth of `search::kBoundaryWork`, since each
// order then splits thinner cells and is less likely to repay.
inline constexpr double kBoundaryWorkWithParents = 2e8;
// Parents that leave nothing to explain end the search if G passes both this and that many times
// its null mean. Lower saves the networks' time, but trusts cells that are pure only by being thin.
inline constexpr double kDecisiveG = 100;
inline constexpr double kDecisiveRatio = 5;
// The networks see at least this many features, and this many beyond those that are linked to the
// outcome, as room for spouses. Time grows with about the square of their number.
inline constexpr size_t kNeighbourhood = 30;
inline constexpr size_t kRoomForSpouses = 8;
// The features that chance alone may link to any one, and so bring into the networks. More show
// the networks fainter links, and take the places of real ones.
inline constexpr double kChanceLinks = 0.5;
// Closeness is multiplied by this for each link from the outcome. Higher reaches along chains;
// lower keeps to the outcome's neighbours.
inline constexpr double kLinkDecay = 0.3;

// The search by a sum of terms.

// Above this kurtosis of the errors, a few rows decide a least-squares fit, so the target's ranks
// are fitted instead. Normal errors have 3, and exponential ones 9.
inline constexpr double kHeavyTails = 20;
// Whole numbers with fewer values than this are always described as classes.
inline constexpr int kFewestNumericClasses = 5;
// Others are described by their mean if its one equation gains this share of what the chain does.
inline constexpr double kAmountShare = 0.5;

// Order MCMC and its family scores.

// Chains, and the rounds of each that are discarded and kept. More steady the probabilities, and
// cost time in proportion.
inline constexpr int kChains = 4;
inline constexpr int kWarmUpRounds = 12;
inline constexpr int kKeptRounds = 12;
// A chain starts at temperature 1 + this * rows, since the gaps between modes grow with the rows.
// Hotter leaves a mode more surely, and needs longer to cool. The warm-up's last rounds are cold.
inline constexpr double kTemperatureARow = 0.003;
inline constexpr int kColdRounds = 2;
// Families this many nats below the best allowed one are skipped, and those this many below one of
// their subsets are not pooled. Larger is more exact, and slower.
inline constexpr double kNegligibleNats = 8;
inline constexpr double kUnpooledNats = 4;
// The Dirichlet concentrations that a score averages over, from near-deterministic tables to faint
// effects. Each costs one more pass over the counts.
inline constexpr std::array kConcentrations{0.5, 3.0, 20.0};
// The share of the Dirichlet's mean that is uniform; the rest is the child's frequencies. More
// makes a rare value less of a surprise, and fits a skewed child worse.
inline constexpr double kUniformShare = 0.2;
// Minus the log prior of an edge. Higher gives fewer false neighbours, and misses faint ones.
inline constexpr double kEdgeNats = 3;
// Counts whose rising factorials are tabled. More save log-gamma calls, and take longer to set up.
inline constexpr int kTabledCounts = 128;

// Effects.

// An effect is averaged over this many rows, at this many values of a real column, which leave out
// this share of the rows at each end. More cost time in proportion.
inline constexpr size_t kAveragedRows = 1024;
inline constexpr size_t kGridValues = 21;
inline constexpr double kGridMargin = 0.025;
// A label, or the missing value, is shown if it has this many rows or the margin's share of them.
// Rarer ones are extreme by chance, so they are shown only with this share of the whole effect.
inline constexpr size_t kFewestShownRows = 20;
inline constexpr double kRareShare = 0.25;
// An effect is shown for each half of another column, if the halves account for this share of how
// it varies. Lower shows fainter interactions, and clutters the picture.
inline constexpr double kSplitShare = 0.15;

// Held-out scores.

// Each fold costs a selection. More train on more rows, and overlap more.
inline constexpr size_t kFolds = 5;
// Rows that are sampled. A score is then good to about 0.003, but faint columns may not show.
inline constexpr size_t kMostHeldOutRows = 50'000;
// A sample has at least this many groups, however large they are.
inline constexpr size_t kFewestSampledGroups = 50;
// Past this many entries the folds take turns, since each holds a copy of its rows.
inline constexpr size_t kMostSharedEntries = 20'000'000;

// Warnings.

// Near-copies have this rank correlation or, for labels, this share of each one's entropy in
// common. Both mean about four fifths of the information.
inline constexpr double kCopyCorrelation = 0.9;
inline constexpr double kCopyEntropyShare = 0.8;
inline constexpr size_t kCopyRows = 20'000;
// A column all but fixes the target if it leaves this share of the disagreement between rows.
// Honest predictors of a number come closer to that than those of a class.
inline constexpr double kLeakShareOfClasses = 0.05, kLeakShareOfNumbers = 0.01;
// With fewer rows, or fewer repeated values, such patterns arise by chance.
inline constexpr size_t kFewestLeakRows = 50;
inline constexpr size_t kFewestSubjects = 20;
// Rows of one value are a subject's if they disagree this much less than rows of neighbouring
// values. An ordinary label can explain half, so with fewer than sqrt(rows) values the second share
// applies. The difference must also reach this chi-squared, which is p = 6e-5.
inline constexpr double kSubjectShare = 0.5, kLargeSubjectShare = 0.02;
inline constexpr double kSubjectChiSquared = 16;
// A value counts for at most this many pairs of rows, so that no one value decides.
inline constexpr size_t kMostPairsAValue = 5;

}  // namespace fsee::boundary
