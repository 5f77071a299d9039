// The Markov boundary from counts alone: the parent search, then Bayesian networks on the features
// near the outcome, then clauses if the parents' table ran out of rows.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

// No candidate may be a recoded copy of another. The result's `sum` and `spread` are empty.
Boundary find_discrete_boundary(const Table& table, Outcome outcome, const Subset& candidates,
                                const BoundarySettings& settings);

}  // namespace fsee
