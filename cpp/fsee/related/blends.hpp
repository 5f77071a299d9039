// Finds rows that were made by blending two others of their class, as SMOTE oversamples.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

// By row: itself or, if it lies on the line between two rows of its class, the nearest row that
// does not. Empty if no class has many such rows, or if all have, as rows on one curve would.
std::vector<Row> sources_of_blends(const Table& table, Outcome classes, const Subset& features);

}  // namespace fsee
