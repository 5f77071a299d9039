// Finds rows that are nearly copies of each other, as after augmentation or in repeated readings.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

// By row, the first row of its clump: rows that lie far nearer to each other, in the real columns
// among `features`, than the density around them explains. Empty if few rows are in one.
std::vector<Row> clumps_of(const Table& table, const Subset& features);

// By row, the first row of its run: along `order`, the real columns among `features` hardly move
// but for jumps to wholly new values. Empty if they do not move so.
std::vector<Row> runs_between_jumps(const Table& table, const Subset& features,
                                    std::span<const Row> order);

}  // namespace fsee
