// Finds the Markov boundary by sums of terms, in a pass for each kind of dependence.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

// A real target is fitted for its mean, then for the size of its residuals. Classes are fitted by
// logits, after a pass for their mean if they are numbers. A `known` boundary of classes keeps its
// columns, and replaces the sweeps for interactions.
Boundary find_sum_boundary(const Table& table, Variables& variables, const Target& target,
                           const Subset& candidates, const BoundarySettings& settings,
                           const Boundary* known = nullptr);

}  // namespace fsee
