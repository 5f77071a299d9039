// Sums, means and variances of a range of numbers. Each adds in order, so results are repeatable.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace fsee {

double sum_of(const auto& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

// The sum of term(item) over the items, as a `Total`. `term` may be a pointer to a member.
template <class Total = double>
Total sum_of(const auto& items, auto term) {
  Total total = 0;
  for (const auto& item : items) total += std::invoke(term, item);
  return total;
}

double mean_of(const auto& values) { return sum_of(values) / static_cast<double>(values.size()); }

// The sum of squared deviations from the mean, divided by n - `lost` degrees of freedom.
double variance_of(const auto& values, double lost = 0) {
  const double mean = mean_of(values);
  const double squares = sum_of(values, [&](double x) { return (x - mean) * (x - mean); });
  return squares / (static_cast<double>(values.size()) - lost);
}

// The sample standard deviation, or 0 for fewer than two values.
double deviation_of(const auto& values) {
  return values.size() > 1 ? std::sqrt(variance_of(values, 1)) : 0;
}

// The largest absolute value, or 1 if all are 0, so that it can divide them.
double scale_of(const auto& values) {
  const auto [lowest, highest] = std::ranges::minmax(values);
  return lowest == 0 && highest == 0 ? 1 : std::max(-lowest, highest);
}

struct Average {
  void add(double value, double weight = 1) { sum += weight * value, count += weight; }
  double mean() const { return sum / count; }

  double sum = 0, count = 0;
};

bool all_finite(const auto& values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

}  // namespace fsee
