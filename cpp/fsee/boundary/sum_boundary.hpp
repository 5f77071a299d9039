// The Markov boundary by sums of terms: a pass for each way in which a target can depend on a
// column.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

// A real target is fitted for its mean and then for the size of its errors. Classes are fitted by
// logits, after a pass for their mean if they are numbers. If classes have a `known` boundary, its
// columns stay, and its search stands in for the sweeps.
Boundary find_sum_boundary(const Table& table, Variables& variables, const Target& target,
                           const Subset& candidates, const BoundarySettings& settings,
                           const Boundary* known = nullptr);

}  // namespace fsee
