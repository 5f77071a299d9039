// Tells rows that were copied, as by a join or by oversampling, from rows that are equal by chance.
#pragma once

#include "fsee/related/likeness.hpp"

namespace fsee {

// For each row, the first that equals it in the target and in all `features`. If copies are few, or
// are chance, the sources of blends (blends.hpp), which may be empty.
std::vector<Row> first_copies(const Table& table, const Target& target, const Subset& features);

// Whether rows that occur `counts` times could each be that many independent rows, as the cells of
// a contingency table are.
bool are_cells(const Table& table, const Target& target, const Subset& features,
               std::span<const double> counts);

}  // namespace fsee
