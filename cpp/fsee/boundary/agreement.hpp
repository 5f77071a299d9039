// Finds copies of the target and leaks, by how well rows that share a value agree on the target.
#pragma once

#include "fsee/terms/target.hpp"

namespace fsee {

// The features that each nearly determine the target alone.
Subset likely_leaks(const Table& table, const Target& target, const Subset& features);

// The features that relabel the target or, if both are real, put the rows in its order or the
// reverse.
Subset target_copies(const Table& table, const Target& target, const Subset& features);

}  // namespace fsee
