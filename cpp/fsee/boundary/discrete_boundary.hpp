// Finds a Markov boundary among discrete columns: by G tests, then Bayesian networks on the
// features near the outcome, then Tsetlin clauses if the contingency table is too sparse.
#pragma once

#include "fsee/boundary/boundary.hpp"

namespace fsee {

// No candidate may be a recoded copy of another. The result's `sum` and `spread` are empty.
Boundary find_discrete_boundary(const Table& table, Outcome outcome, const Subset& candidates,
                                const BoundarySettings& settings);

}  // namespace fsee
