// Sums, means and variances of a range of numbers. Each adds in order, so results are repeatable.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fsee {

double sum_of(const auto& values) { return std::accumulate(values.begin(), values.end(), 0.0); }
double mean_of(const auto& values) { return sum_of(values) / static_cast<double>(values.size()); }

// The sum of squared deviations from the mean, divided by n - `lost` degrees of freedom.
double variance_of(const auto& values, double lost = 0) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / (static_cast<double>(values.size()) - lost);
}

// The sample standard deviation, or 0 for fewer than two values.
double deviation_of(const auto& values) {
  return values.size() > 1 ? std::sqrt(variance_of(values, 1)) : 0;
}

bool all_finite(const auto& values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

}  // namespace fsee
