// Finds the Markov boundary by stepwise additive regressions of the target's mean, spread or class.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

// A real target is fitted for its mean, then for the size of its residuals. Classes are fitted by
// logits, after a pass for their mean if they are numbers. Given a boundary `known` from
// contingency tables, its columns stay and the exhaustive search for interactions is skipped.
Boundary find_sum_boundary(const Table& table, Variables& variables, const Target& target,
                           const Subset& candidates, const BoundarySettings& settings,
                           const Boundary* known = nullptr);

}  // namespace fsee
