// Tuning constants for counting contingency tables and for the G test, each with its trade-off.
#pragma once

#include <array>

#include "fsee/base/types.hpp"

namespace fsee::count {

// Above this null variance of a cell's count, the moments of its term in G come from a series, not
// from a sum over the hypergeometric distribution. Higher is more exact, and slower.
inline constexpr double kNearlyNormal = 10;
// A sum over a cell count's null distribution stops at this share of the mode's probability.
inline constexpr double kNegligibleTerm = 1e-9;

// Rows are sorted by several features in one pass if the number of joint values is in this range.
// With fewer, a pass for each binary feature is as quick; with more, the writes miss the cache.
inline constexpr double kFewestJointCodes = 8, kMostJointCodes = 8192;

// A scan for a feature's loss adds up rows, and not entries, if there are under `kRowsAnEntry` rows
// an entry, and under `kEntriesARow` entries a row to clear.
inline constexpr size_t kRowsAnEntry = 4, kEntriesARow = 16;

// To return the `top` feature subsets, a search shortlists kShortlistFactor * (top + 1) by G for
// each size of contingency table, and stops testing a size once `kMostMisses` of them fail to make
// the top. Higher values find the lowest p more surely, but each test sorts the rows.
inline constexpr size_t kShortlistFactor = 2;
inline constexpr int kMostMisses = 3;
// A feature's value with fewer rows is rare: its cells are mostly empty, and add little to null G.
inline constexpr Row kRowsOfAFullValue = 10;
// Counting by bitmaps is used while a contingency table has at most this many entries per data row.
// Past that, adding up the entries costs more than scanning the rows.
inline constexpr double kMostEntriesARow = 3;
// The CPU cycles, for 4 x 16 feature pairs, to count one word of two bitmaps or score one entry.
inline constexpr double kCyclesATileEntry = 100;
inline constexpr double kCyclesAPackedWord = 800;  // to transpose 32 rows, or a smaller group
// The most entries in a subset's contingency table. Each takes 256 bytes, for 64 subsets at once.
inline constexpr double kMostEntries = 1 << 16;
// The most pair counts that a thread caches, to get some counts of triples by subtraction.
inline constexpr double kMostPairCounts = 1 << 24;
// Feature pairs are counted by summing rows of indicator bits, not by ANDing bitmaps, if row groups
// average `kRowsToAddUp` rows and the remaining features have `kPlanesToAddUp` indicators. Smaller
// sums do not repay the fixed cost of keeping and transposing 512 counters.
inline constexpr size_t kRowsToAddUp = 128, kPlanesToAddUp = 512;
// Transposing 32 rows into bitmap words costs `kPassesToPack` counting passes over those words, or
// `kPassesToPackUncached` once there are more than `kCachedBatches` rows.
inline constexpr double kPassesToPack = 25, kPassesToPackUncached = 70;
inline constexpr size_t kCachedBatches = 16'384;
// One parallel task scores all pairs whose first feature lies in a run of this many. Longer runs
// share each load from memory more, and shorter ones spread better over threads.
inline constexpr size_t kStripeFeatures = 64;
// The words counted between checks for an interrupt. With fewer, reading the clock slows a sweep.
inline constexpr size_t kWorkACheck = 1 << 17;
// A loose bound on a pair's gain is tried only while it saves time. A counter rises by the bound's
// `kMissCosts` for each 8 pairs that it fails to rule out, and otherwise falls by 1. Above
// `kMostMissCost`, the bound is skipped for `kTilesARetry` blocks of pairs. No result changes.
inline constexpr std::array kMissCosts{2, 1};
inline constexpr int kMostMissCost = 256;
inline constexpr size_t kTilesARetry = 1024;
// Rounding allowances in the bound on a pair's log-likelihood gain: relative, relative per class,
// and in nats per row. They cover the worst case; more would only score more subsets exactly.
inline constexpr double kBoundSlack = 1e-4, kBoundSlackAClass = 1.2e-7, kBoundSlackARow = 1e-6;

// CPU cycle costs in `sweep_work`'s estimate of run time. Changing one changes the subset size at
// which a search runs out of budget.
inline constexpr double kCyclesAnEntry = 1.3;
inline constexpr double kPlaneRowsACycle = 230;
inline constexpr double kCyclesAScannedRow = 4;
inline constexpr double kCyclesASortedRow = 8;

}  // namespace fsee::count
