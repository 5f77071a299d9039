// Rank correlations between columns.
#pragma once

#include "fsee/math/cholesky.hpp"
#include "fsee/terms/variable.hpp"

namespace fsee {

// Rank correlations of `others` (matrix rows) with `some` (columns), over the sorted `rows`. Labels
// have no order, so a column of more than two labels gets 0.
Matrix rank_correlations(const Variables& variables, const Subset& others, const Subset& some,
                         std::span<const Row> rows);

}  // namespace fsee
