// Rank correlations between columns.
#pragma once

#include "fsee/math/cholesky.hpp"
#include "fsee/terms/variable.hpp"

namespace fsee {

// For each of `others` and each of `some`, on `rows`, which must not descend. Labels have no order,
// so those with more than two values get 0.
Matrix rank_correlations(const Variables& variables, const Subset& others, const Subset& some,
                         std::span<const Row> rows);

}  // namespace fsee
