// Learns where to cut an ordered column, from the target and from quantiles.
#pragma once

#include "fsee/math/cholesky.hpp"

namespace fsee {

// counts[code][class] is the total weight of the rows with that code and class, read as a count.
// Returns the codes that begin a new bin, ascending: at least one, if two codes have rows.
std::vector<int> learn_cuts(const Matrix& counts);
// As `learn_cuts`, for a target of variance 1. sums[code] is {total weight, weighted target sum}.
std::vector<int> learn_value_cuts(const Matrix& sums);

// The G statistic of a two-way split of the class counts `all`, into `part` and `all` - `part`.
double split_statistic(std::span<const double> part, std::span<const double> all);

// The log p-value of a chi-squared statistic by Wilson-Hilferty's approximation; never far too low.
double rough_log_p(double statistic, double freedom);

}  // namespace fsee
