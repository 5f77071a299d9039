// Tuning constants for counting contingency tables and for the G test, each with its trade-off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::count {

// Constants for the mean and variance of the G statistic under independence.

// Past this variance a cell's count is taken as normal, and its moments come from a series. Higher
// is more exact, and sums more terms.
inline constexpr double kNearlyNormal = 10;
// A sum over a sparse cell's possible counts stops at those this much less likely than the mode.
inline constexpr double kNegligibleTerm = 1e-9;

// Rows are sorted by a joint value in one pass if its number of codes is in this range. With fewer,
// a pass for each binary feature is as quick, and with more, the writes miss the cache.
inline constexpr double kFewestJointCodes = 8, kMostJointCodes = 8192;

// Constants for sweeps, which score every feature subset of one size.

// To return `top` subsets, a sweep keeps the kShortlistFactor * (top + 1) with the highest G at
// each table size, and stops testing a size once `kMostMisses` miss the top. Higher values find the
// best p more surely, but each test sorts the rows.
inline constexpr size_t kShortlistFactor = 2;
inline constexpr int kMostMisses = 3;
// A value with fewer rows than this leaves most of its cells empty, and adds little to G by chance.
inline constexpr Row kRowsOfAFullValue = 10;
// Counting by bitmaps is used while a contingency table has at most this many entries per data row.
// Past that, adding up the entries costs more than scanning the rows.
inline constexpr double kMostEntriesARow = 3;
// The CPU cycles, for 4 x 16 feature pairs, to count one word of two bitmaps or score one entry.
inline constexpr double kCyclesATileEntry = 100;
inline constexpr double kCyclesAPackedWord = 800;  // to transpose 32 rows, or a smaller group
// The most entries in a subset's contingency table. Each takes 256 bytes, for 64 subsets at once.
inline constexpr double kMostEntries = 1 << 16;
// The most pair counts that a thread caches. With them, triples skip the commonest value's rows.
inline constexpr double kMostPairCounts = 1 << 24;
// Feature pairs are counted row by row if row groups average `kRowsToAddUp` rows and later features
// have `kPlanesToAddUp` bit planes. Each sum costs a transposition and a whole 512-plane page.
inline constexpr size_t kRowsToAddUp = 128, kPlanesToAddUp = 512;
// Transposing 32 rows into bitmap words costs `kPassesToPack` counting passes over those words, or
// `kPassesToPackUncached` once there are more than `kCachedBatches` rows.
inline constexpr double kPassesToPack = 25, kPassesToPackUncached = 70;
inline constexpr size_t kCachedBatches = 16'384;
// A task scores the pairs that start with any of this many features. More features share each load
// from memory, and fewer spread better over threads.
inline constexpr size_t kStripeFeatures = 64;
// The words counted between checks for an interrupt. With fewer, reading the clock slows a sweep.
inline constexpr size_t kWorkACheck = 1 << 17;
// A counter rises by `kCoarseMissCost` if the coarse bound fails to rule out a block of pairs, else
// falls 1. Past `kMostCoarseMisses`, the bound rests for `kTilesARetry` blocks. No result changes.
inline constexpr int kCoarseMissCost = 2, kMostCoarseMisses = 32;
inline constexpr size_t kTilesARetry = 1024;
// Rounding allowance in the bound on a pair's gain: relative, relative per class, and in nats per
// row. These exceed the worst case; more would only have more subsets scored exactly.
inline constexpr double kBoundSlack = 1e-4, kBoundSlackAClass = 1.2e-7, kBoundSlackARow = 1e-6;

// CPU cycle costs in `sweep_work`'s estimate of run time. Changing one changes the subset size at
// which a search runs out of budget.
inline constexpr double kCyclesAnEntry = 1.3;
inline constexpr double kPlaneRowsACycle = 230;
inline constexpr double kCyclesAScannedRow = 4;
inline constexpr double kCyclesASortedRow = 8;

}  // namespace fsee::count
