// Finds rows that are nearly copies of each other, as after augmentation or in repeated readings.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

// By row, the first row of its clump: rows that lie far nearer to each other, in the real columns
// among `features`, than the density around them explains. Empty if few rows are in one.
std::vector<Row> clumps_of(const Table& table, const Subset& features);

}  // namespace fsee
