#include "fsee/fitted_q/spline.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/fitted_q/constants.hpp"
#include "fsee/terms/cholesky.hpp"

namespace fsee {
namespace {

std::vector<double> commonest(std::span<const double> sorted) {
  std::vector<std::pair<std::ptrdiff_t, double>> counts;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto last = std::upper_bound(first, sorted.end(), *first);
    counts.emplace_back(first - last, *first);
    first = last;
  }
  std::ranges::sort(counts);
  counts.resize(std::min(counts.size(), fitted::kMostIndicators));
  std::vector<double> labels(counts.size());
  std::ranges::transform(counts, labels.begin(), [](const auto& count) { return count.second; });
  return labels;
}

std::vector<double> knots_of(std::span<const double> sorted) {
  std::vector<double> knots = few_values(sorted, fitted::kKnotAtEachValue);
  if (!knots.empty()) return knots;
  for (const double quantile : fitted::kKnotQuantiles)
    knots.push_back(sorted[std::lround(quantile * static_cast<double>(sorted.size() - 1))]);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

}  // namespace

void Spline::raw(double value, std::span<double> out) const {
  out[0] = 1, out[1] = std::isnan(value) ? 1 : 0;
  if (labels) {
    for (size_t k = 0; k < knots.size(); ++k) out[2 + k] = value == knots[k] ? 1 : 0;
    return;
  }
  // Halves cannot overflow.
  const double at = std::clamp(std::isnan(value) ? fill : value, knots[0], knots.back()) / 2;
  const double range = knots.back() / 2 - knots[0] / 2;
  for (size_t k = 0; k + 1 < knots.size(); ++k)
    out[2 + k] = at > knots[k] / 2 ? (at - knots[k] / 2) / range : 0;
}

Spline Spline::fit(std::span<const double> values, bool labels) {
  std::vector<double> sorted;
  std::ranges::copy_if(values, std::back_inserter(sorted), [](double v) { return std::isfinite(v); });
  if (sorted.empty()) sorted.push_back(0);
  std::ranges::sort(sorted);
  Spline spline{labels, labels ? commonest(sorted) : knots_of(sorted), sorted[sorted.size() / 2]};

  // Each function is made orthogonal to those before it, and the line comes before the indicator.
  const size_t size = spline.raw_size();
  const auto line_first = [&](std::span<double> row) {
    if (size > 2) std::swap(row[1], row[2]);
  };
  Matrix moments(size, size);
  std::vector<double> row(size);
  for (const double value : values) {
    spline.raw(value, row);
    line_first(row);
    for (size_t i = 0; i < size; ++i) {
      const double share = row[i] / static_cast<double>(values.size());
      for (size_t j = i; j < size && share != 0; ++j) moments[i][j] += share * row[j];
    }
  }
  constexpr double kCollinear = 1e-9;
  for (size_t i = 0; i < size; ++i) row[i] = kCollinear * moments[i][i];
  const Cholesky factor(std::move(moments), row);
  for (size_t i = 1; i < size; ++i) {
    if (!factor.kept(i)) continue;
    std::ranges::fill(row, 0);
    row[i] = 1;
    factor.unwhiten(row);
    line_first(row);
    spline.weights.insert(spline.weights.end(), row.begin(), row.end());
    spline.lines += static_cast<size_t>(i <= 2);
  }
  if (labels) spline.lines = std::min(spline.size(), fitted::kFewFunctions);
  return spline;
}

void Spline::validate() const {
  const auto finite = [](double value) { return std::isfinite(value); };
  require(!knots.empty() && std::ranges::all_of(knots, finite) && finite(fill) &&
              (labels || std::ranges::is_sorted(knots)) && std::ranges::all_of(weights, finite) &&
              weights.size() % raw_size() == 0 && lines <= size(),
          "a spline is malformed");
}

void Spline::expand(std::span<const double> values, Strip* out) const {
  std::vector<double> row(raw_size());
  const size_t count = size();
  for (size_t i = 0; i < values.size(); ++i) {
    raw(values[i], row);
    for (size_t f = 0; f < count; ++f) {
      const auto own = std::span(weights).subspan(f * row.size(), row.size());
      out[f].value[i] = static_cast<float>(dot(own, row));
    }
  }
}

}  // namespace fsee
