// The tuned numbers of the search for related rows, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::related {

// Copies (copies.hpp).

// Copies are ignored unless a row of some class has this many on average. Fewer change no test.
inline constexpr double kLeastCopies = 0.1;
// A table of labels with fewer distinct rows than this is one of counts, however the rows differ.
// Copies must also number a third of this, or of the distinct rows.
inline constexpr size_t kFewestDistinctRows = 30;
// A row's copies are held against its neighbours, which differ in up to `kMostDifferences` columns.
// They are chance if those lead one to expect `kChanceShare` of them, on `kProbedRows` rows.
// Weights are counts only from `kCountedShare`, since a survey's would then pass for far more rows.
inline constexpr int kMostDifferences = 2;
inline constexpr double kChanceShare = 0.15, kCountedShare = 0.5;
inline constexpr size_t kProbedRows = 48;
inline constexpr double kFewValuesOdds = 0.01;  // of a tie, for a target of about 100 values

// The likeness of columns in rows that may be related (likeness.hpp).

// The most columns that are watched, besides those with many labels. Time grows with the square.
inline constexpr size_t kWatchedColumns = 128;
// The rows sampled to find a column's ties or to follow an order, and the most ties compared.
inline constexpr size_t kSampledRows = 2048, kMostTies = 512;
// A likeness counts from this many standard errors. Lower lets more tables on to the pilot fit.
// The target's likeness alone needs more, since the errors would only repeat its luck.
inline constexpr double kLikenessErrors = 3.5, kLoneLikenessErrors = 5;

// Units (units.hpp).

// A value names no unit if over one in `kFewestUnits` rows has it. Batches must be
// `kFewestBatches`.
inline constexpr size_t kFewestUnits = 8, kFewestBatches = 20;
// A column's ties suggest units if another has `kUnitLikeness`, or if likenesses of over
// `kFaintLikeness` add up to twice that. A trait counts 1. Lower takes ordinary columns for units.
inline constexpr double kFaintLikeness = 0.15, kUnitLikeness = 0.9;
// Labels with at most this many rows each name subjects, as each one's effect could not be learned.
inline constexpr double kMostVisits = 20;
// The most keys that are tried on the pilot fit's errors.
inline constexpr size_t kMostKeys = 3;

// Subjects that no column marks (unnamed.hpp). They need this many traits of few values. A row's
// likest is sought among the first `kScannedRows`.
inline constexpr size_t kFewestTraits = 5, kScannedRows = 50'000;

// Near-copies (clumps.hpp) and blends (blends.hpp).

// Distances are taken in this many real columns at most, and at least. In fewer, no gap can show.
inline constexpr size_t kPlaceColumns = 16, kFewestPlaceColumns = 3;
// A row is in a clump, of up to `kLargestClump` rows, if a gap between its neighbours' distances is
// this many times the usual one. Independent rows have such a gap once in 200 times.
inline constexpr double kClumpGap = 8;
inline constexpr size_t kLargestClump = 16;
// Rows are linked up to this many times the usual squared distance to the nearest. More merges
// clumps.
inline constexpr float kClumpReach = 3;
// In a series, a squared step of `kJump` times the median is a jump. Jumps part subjects if they
// make `kJumpShare` of all movement, and go that share of the way to a far row.
inline constexpr float kJump = 5;
inline constexpr double kJumpShare = 1.0 / 3;
inline constexpr int kClumpTrees = 6;  // more miss fewer links, and take longer

// A row is between two others if their directions from it have a cosine within this of -1, which
// allows for rounding. Larger classes than `kMostBlendedRows` are not searched: time is quadratic.
inline constexpr float kBlendMiss = 5e-5F;
inline constexpr size_t kMostBlendedRows = 30'000;

// Order (order.hpp).

// This many real columns that each sort the rows do so because they all grow with time.
inline constexpr size_t kFewestTrends = 3;

// In a sorted table, neighbours are compared with rows 1/64 of the table apart, within these
// bounds.
inline constexpr size_t kLeastLag = 4, kMostLag = 16;
// The stretches of a series that scores are compared on. A fold holds out several adjacent ones.
inline constexpr size_t kStretches = 20;
// Where nothing says that the order is time, folds take scattered stretches if each is this many
// times the design effect. Neighbours then leak little, and a fold lacks no part of the table.
inline constexpr double kLongStretch = 10;

// The pilot fit (pilot.hpp).

// Its most rows and kept columns. A cause that it lacks can only make errors seem more alike.
inline constexpr size_t kPilotRows = 20'000, kPilotColumns = 24;
// Rows are related if the errors are alike at this level, and a test could be overstated by this
// factor. Lower factors guard against less, and lose the search on counts on more tables.
inline constexpr double kAlikeAlpha = 0.02, kNotableEffect = 1.2;
// Errors say nothing of units if the fit has spent this share of the units' degrees of freedom.
inline constexpr double kSpentShare = 1.0 / 3;

}  // namespace fsee::related
