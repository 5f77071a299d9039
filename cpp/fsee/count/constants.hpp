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

// Sweeps.

// For `top` results, a sweep shortlists this times (top + 1) tables of each size by G, and gives up
// on a size after this many fall short. More find the best p more surely, at a sort of the rows
// each.
inline constexpr size_t kShortlistFactor = 2;
inline constexpr int kMostMisses = 3;
// Bit planes are counted while the table has at most this many entries a row. Past that, adding up
// the entries costs more than scanning the rows.
inline constexpr double kMostEntriesARow = 2;
// The pair counts kept to score triples in one pass. More are quicker until they leave the cache.
inline constexpr double kMostPairCounts = 1 << 23;
// Triples check for an interrupt only past this many rows. Below it, even reading the clock shows.
inline constexpr size_t kManyRows = 50'000;

// `sweep_work`'s model of the time, in cycles. Changing one moves the order at which a budget
// stops.
inline constexpr double kCyclesAnEntry = 3;
inline constexpr double kPlaneRowsACycle = 100;
inline constexpr double kCyclesAScannedRow = 4;
inline constexpr double kCyclesASortedRow = 8;

}  // namespace fsee::count
