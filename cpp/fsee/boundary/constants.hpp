// The tuned numbers of a table's boundary and of the evidence for it, each with what it trades off.
#pragma once

#include <array>

#include "fsee/base/types.hpp"

namespace fsee::boundary {

// The search on counts.

// A sweep's work budget once there are parents. It is a tenth of `search::kBoundaryWork`, since
// each order then splits thinner cells and is less likely to find anything.
inline constexpr double kBoundaryWorkWithParents = 2e8;
// Parents that determine the outcome end the search if G, and G over its null mean, exceed these.
// Lower skips the networks more often, but trusts cells that are pure only by being thin.
inline constexpr double kDecisiveG = 100;
inline constexpr double kDecisiveRatio = 5;
// The fewest features in the networks, and the fewest beyond the outcome's direct links, as room
// for spouses. Time grows with about the square of the number of features.
inline constexpr size_t kNeighbourhood = 30;
inline constexpr size_t kRoomForSpouses = 8;
// The expected false links of each feature, which bring noise into the networks. More admit fainter
// links, and crowd out real ones.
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
// With more values they count as amounts if a fit of the mean has this share of the logits' gain.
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
// The uniform share of the Dirichlet's mean; the rest is the child's frequencies. More makes a rare
// value less of a surprise, and fits a skewed child worse.
inline constexpr double kUniformShare = 0.2;
// Minus the log prior of an edge. Higher gives fewer false neighbours, and misses faint ones.
inline constexpr double kEdgeNats = 3;
// Counts whose rising factorials are tabled. More save log-gamma calls, and take longer to set up.
inline constexpr int kTabledCounts = 128;

// Effects.

// Partial dependence: the rows averaged over, the grid values of a real column, and the share of
// rows beyond each end of the grid. More rows or values cost time in proportion.
inline constexpr size_t kAveragedRows = 1024;
inline constexpr size_t kGridValues = 21;
inline constexpr double kGridMargin = 0.025;
// A label, or the missing value, is shown if it has this many rows or the margin's share of them.
// Rarer ones are extreme by chance, so they are shown only with this share of the whole effect.
inline constexpr size_t kFewestShownRows = 20;
inline constexpr double kRareShare = 0.25;
// An effect is shown for each half of a partner column, if the halves explain this share of its
// variance. Lower shows fainter interactions, and clutters the picture.
inline constexpr double kSplitShare = 0.15;

// Held-out scores.

// Each fold costs a selection. More train on more rows, and overlap more.
inline constexpr size_t kFolds = 5;
// A longer table is subsampled. A score is then good to about 0.003, but faint columns may be lost.
inline constexpr size_t kMostHeldOutRows = 50'000;
// The fewest groups in a subsample, however large the groups are.
inline constexpr size_t kFewestSampledGroups = 50;
// Past this many entries the folds run one at a time, since each holds a copy of its rows.
inline constexpr size_t kMostSharedEntries = 20'000'000;

// Warnings.

// Near-copies have this rank correlation or, for labels, this share of each one's entropy in
// common. Both mean about four fifths of the information.
inline constexpr double kCopyCorrelation = 0.9;
inline constexpr double kCopyEntropyShare = 0.8;
inline constexpr size_t kCopyRows = 20'000;
// A column is a likely leak if it leaves at most this share of the disagreement between rows.
// Honest predictors leave less for a number than for a class.
inline constexpr double kLeakShareOfClasses = 0.05, kLeakShareOfNumbers = 0.01;
// With fewer rows, or fewer repeated values, apparent leaks and subjects arise by chance.
inline constexpr size_t kFewestLeakRows = 50;
inline constexpr size_t kFewestSubjects = 20;
// A value marks a subject if its rows' disagreement is at most this share of that between
// neighbouring values. An ordinary label can explain half, so under sqrt(rows) values the second
// share applies. The difference must also reach this chi-squared, which is p = 6e-5.
inline constexpr double kSubjectShare = 0.5, kLargeSubjectShare = 0.02;
inline constexpr double kSubjectChiSquared = 16;
// A value counts for at most this many pairs of rows, so that no one value decides.
inline constexpr size_t kMostPairsAValue = 5;

}  // namespace fsee::boundary
