// The tuned numbers of counting and testing, each with what it trades off.
#pragma once

#include "fsee/base/types.hpp"

namespace fsee::count {

// The G test's null moments.

// Past this variance a cell's count is taken as normal, and its moments come from a series. Higher
// is more exact, and sums more terms.
inline constexpr double kNearlyNormal = 10;
// Below it, the sum stops at terms this much less likely than the mode.
inline constexpr double kNegligibleTerm = 1e-9;

// Rows are sorted by a joint value in one pass if it has so many codes. With fewer, a pass for each
// binary feature is as quick, and with more, the places that are written leave the cache.
inline constexpr double kFewestJointCodes = 8, kMostJointCodes = 8192;

// Sweeps.

// For `top` results, a sweep shortlists this times (top + 1) tables of each size by G, and gives up
// on a size after this many fall short. More find the best p more surely, at a sort of the rows
// each.
inline constexpr size_t kShortlistFactor = 2;
inline constexpr int kMostMisses = 3;
// A value with fewer rows leaves most of its cells empty, and adds little to G by chance.
inline constexpr Row kRowsOfAFullValue = 10;
// Bit planes are counted while the table has at most this many entries a row. Past that, adding up
// the entries costs more than scanning the rows.
inline constexpr double kMostEntriesARow = 3;
// The cycles that a tile takes to count one word of a pair of planes, or to score one entry.
inline constexpr double kCyclesATileEntry = 100;
inline constexpr double kCyclesAPackedWord = 800;  // of a page; each group takes at least one
// The entries of one subset's table, each of which takes 256 bytes while a tile is scored.
inline constexpr double kMostEntries = 1 << 16;
// The pair counts that each thread keeps for triples. Without them, every row must be counted.
inline constexpr double kMostPairCounts = 1 << 24;
// Pairs are counted by adding up rows if groups have this many, and later features this many
// planes. Each sum costs a transposition, and a whole page however little of it is used.
inline constexpr size_t kRowsToAddUp = 128, kPlanesToAddUp = 512;
// Packing a word's rows anew takes as long as this many passes of a tile over it, and far longer
// once a page has more rows than the cache holds.
inline constexpr double kPassesToPack = 25, kPassesToPackUncached = 70;
inline constexpr size_t kCachedBatches = 16'384;
// The first features of the pairs in one task. More share each page's trip from memory, and fewer
// spread better over threads.
inline constexpr size_t kStripeFeatures = 64;
// The words counted between checks for an interrupt. With fewer, even reading the clock shows.
inline constexpr size_t kWorkACheck = 1 << 17;
// A tile that the coarse screen does not rule out loses what so many others gain. Past the most
// that it may lose, it is tried again only once in so many tiles. None of these changes a result.
inline constexpr int kCoarseMissCost = 2, kMostCoarseMisses = 32;
inline constexpr size_t kTilesARetry = 1024;
// What rounding may take off a bound: a share, a further share for each term added, and nats for
// each row. They are above the worst case; more only let more subsets be scored exactly.
inline constexpr double kBoundSlack = 1e-4, kBoundSlackAClass = 1.2e-7, kBoundSlackARow = 1e-6;

// `sweep_work`'s model of the time, in cycles. Changing one moves the order at which a budget
// stops.
inline constexpr double kCyclesAnEntry = 1.3;
inline constexpr double kPlaneRowsACycle = 230;
inline constexpr double kCyclesAScannedRow = 4;
inline constexpr double kCyclesASortedRow = 8;

}  // namespace fsee::count
