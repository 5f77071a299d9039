// The tuned numbers of counting and testing, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::count {

// The G test's null moments.

// Past this variance a cell's count is taken as normal, and its moments come from a series. Higher
// is more exact, and sums more terms.
inline constexpr double kNearlyNormal = 10;
// A sum over a thin cell's counts stops at terms this much less likely than the mode.
inline constexpr double kNegligibleTerm = 1e-9;

// Rows are sorted by a joint value in one pass if its number of codes is in this range. With fewer,
// a pass for each binary feature is as quick, and with more, the writes miss the cache.
inline constexpr double kFewestJointCodes = 8, kMostJointCodes = 8192;

// Sweeps.

// For `top` results, a sweep shortlists kShortlistFactor * (top + 1) tables of each size by G, and
// gives up on a size once `kMostMisses` fail to rank. More find the best p more surely, but each
// sorts the rows.
inline constexpr size_t kShortlistFactor = 2;
inline constexpr int kMostMisses = 3;
// A value with fewer rows than this leaves most of its cells empty, and adds little to G by chance.
inline constexpr Row kRowsOfAFullValue = 10;
// Bit planes are counted while the table has at most this many entries a row. Past that, adding up
// the entries costs more than scanning the rows.
inline constexpr double kMostEntriesARow = 3;
// The cycles that a tile takes to count one word of a pair of planes, or to score one entry.
inline constexpr double kCyclesATileEntry = 100;
inline constexpr double kCyclesAPackedWord = 800;  // to pack a page's word; a group has at least 1
// The most entries in one subset's table. Each takes 256 bytes while a tile is scored.
inline constexpr double kMostEntries = 1 << 16;
// The most pair counts that a thread keeps for triples. Without them, every row must be counted.
inline constexpr double kMostPairCounts = 1 << 24;
// Pairs are counted by adding up rows if groups average `kRowsToAddUp` rows and the later features
// have `kPlanesToAddUp` planes. Each sum costs a transposition, and a whole page however empty.
inline constexpr size_t kRowsToAddUp = 128, kPlanesToAddUp = 512;
// Repacking a word's rows takes as long as this many passes of a tile over the word, and far longer
// once a page has more than `kCachedBatches` rows.
inline constexpr double kPassesToPack = 25, kPassesToPackUncached = 70;
inline constexpr size_t kCachedBatches = 16'384;
// The first features of the pairs in one task. More share each page's trip from memory, and fewer
// spread better over threads.
inline constexpr size_t kStripeFeatures = 64;
// The words counted between checks for an interrupt. With fewer, reading the clock slows a sweep.
inline constexpr size_t kWorkACheck = 1 << 17;
// A tile that passes the coarse screen adds `kCoarseMissCost` misses; one ruled out takes one off.
// Past `kMostCoarseMisses`, that screen rests for `kTilesARetry` tiles. None changes a result.
inline constexpr int kCoarseMissCost = 2, kMostCoarseMisses = 32;
inline constexpr size_t kTilesARetry = 1024;
// Allowance for rounding in a bound: a share of it, a further share for each class added, and nats
// for each row. These exceed the worst case; more would only have more subsets scored exactly.
inline constexpr double kBoundSlack = 1e-4, kBoundSlackAClass = 1.2e-7, kBoundSlackARow = 1e-6;

// `sweep_work`'s model of the time, in cycles. Changing one moves the order at which a budget
// stops.
inline constexpr double kCyclesAnEntry = 1.3;
inline constexpr double kPlaneRowsACycle = 230;
inline constexpr double kCyclesAScannedRow = 4;
inline constexpr double kCyclesASortedRow = 8;

}  // namespace fsee::count
