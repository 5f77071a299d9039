// Finds leaks and subject identifiers, by how well rows that share a value agree on the target.
#pragma once

#include "fsee/terms/target.hpp"
#include "fsee/terms/variable.hpp"

namespace fsee {

// The features that each nearly determine the target alone.
Subset likely_leaks(const Table& table, const Target& target, const Subset& features);

// The features that seem to identify repeated subjects: they have many values, and rows of one
// value agree far better than rows of neighbouring values. Sorted by number of values, descending.
Subset likely_subjects(const Table& table, const Variables& variables, const Target& target,
                       const Subset& features);

}  // namespace fsee
