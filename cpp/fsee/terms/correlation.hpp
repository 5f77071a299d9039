// Rank correlations between columns.
#pragma once

#include "fsee/math/cholesky.hpp"
#include "fsee/terms/variable.hpp"

namespace fsee {

// Entry [i][j] is the rank correlation of others[i] with some[j], over the sorted `rows`.
// Categories have no order, so a column of more than two categories gets 0.
Matrix rank_correlations(const Variables& variables, const Subset& others, const Subset& some,
                         std::span<const Row> rows);

}  // namespace fsee
