// Makes a selection of a given size, for prediction.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

// Drops the columns that add least to `found`'s model of the target, or adds those of `candidates`
// that add most, significant or not, until it has `size`. It has fewer if no more can be fitted.
Boundary resized(Boundary found, size_t size, const Table& table, Variables& variables,
                 const Target& target, const Subset& candidates, int threads);

}  // namespace fsee
