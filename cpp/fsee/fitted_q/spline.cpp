#include "fsee/fitted_q/spline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fsee/fitted_q/constants.hpp"
#include "fsee/math/cholesky.hpp"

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
  const size_t outliers = tail_size(sorted.size());
  std::vector<double> knots =
      few_values(sorted.subspan(outliers, sorted.size() - 2 * outliers), fitted::kKnotAtEachValue);
  if (knots.size() == 1) return {sorted.front(), sorted.back()};  // only the outliers vary
  if (!knots.empty()) return knots;
  for (const double quantile : fitted::kKnotQuantiles)
    knots.push_back(sorted[std::lround(quantile * static_cast<double>(sorted.size() - 1))]);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

// The order in which basis functions are orthogonalised: the constant, the missingness indicator,
// the linear term, then hinges from the middle outwards. So the linear term is 0 at a missing
// value, and a fit to complete rows, such as episodes' last steps, still holds at incomplete ones.
std::vector<size_t> coarsest_first(size_t size, bool labels) {
  std::vector<size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  const double middle = static_cast<double>(size + 2) / 2;
  const auto from_middle = [&](size_t raw) { return std::abs(static_cast<double>(raw) - middle); };
  if (size > 3 && !labels) std::ranges::stable_sort(std::span(order).subspan(3), {}, from_middle);
  return order;
}

}  // namespace

size_t tail_size(size_t count) {
  return std::lround(fitted::kKnotQuantiles[0] * static_cast<double>(count));
}

void Spline::raw(double value, std::span<double> out) const {
  out[0] = 1, out[1] = std::isnan(value) ? 1 : 0;
  if (labels) {
    for (size_t k = 0; k < knots.size(); ++k) out[2 + k] = value == knots[k] ? 1 : 0;
    return;
  }
  // Values are halved so that their differences cannot overflow.
  const double at = std::clamp(std::isnan(value) ? fill : value, knots[0], knots.back()) / 2;
  const double range = knots.back() / 2 - knots[0] / 2;
  for (size_t k = 0; k + 1 < knots.size(); ++k)
    out[2 + k] = at > knots[k] / 2 ? (at - knots[k] / 2) / range : 0;
}

Spline Spline::fit(std::span<const double> values, bool labels) {
  std::vector<double> sorted;
  std::ranges::copy_if(values, std::back_inserter(sorted),
                       [](double v) { return std::isfinite(v); });
  if (sorted.empty()) sorted.push_back(0);
  std::ranges::sort(sorted);
  Spline spline{labels, labels ? commonest(sorted) : knots_of(sorted), sorted[sorted.size() / 2]};

  const std::vector<size_t> order = coarsest_first(spline.raw_size(), labels);
  const size_t size = order.size();
  Matrix moments(size, size);
  std::vector<double> row(size);
  for (const double value : values) {
    spline.raw(value, row);
    for (size_t i = 0; i < size; ++i) {
      const double share = row[order[i]] / static_cast<double>(values.size());
      for (size_t j = i; j < size && share != 0; ++j) moments[i][j] += share * row[order[j]];
    }
  }
  constexpr double kCollinear = 1e-9;
  for (size_t i = 0; i < size; ++i) row[i] = kCollinear * moments[i][i];
  const Cholesky factor(std::move(moments), row);
  for (size_t place = 1; place < size; ++place) {
    const size_t i = place <= 2 && size > 2 ? 3 - place : place;  // the linear term goes first
    if (!factor.kept(i)) continue;
    std::ranges::fill(row, 0);
    row[i] = 1;
    factor.unwhiten(row);
    const size_t first = spline.weights.size();
    spline.weights.resize(first + size);
    for (size_t j = 0; j < size; ++j) spline.weights[first + order[j]] = row[j];
    spline.lines += static_cast<size_t>(i <= 2);
  }
  spline.limit_peaks();
  if (labels) spline.lines = std::min(spline.size(), fitted::kFewFunctions);
  return spline;
}

// Scales down basis functions that peak too high. One that is nonzero on few rows must be huge
// there to have unit variance, so those rows would decide its coefficient and backups diverge.
void Spline::limit_peaks() {
  std::vector<double> extremes = knots;
  extremes.push_back(NAN);
  if (labels) extremes.push_back(INFINITY);  // a label that has no indicator
  std::vector<double> row(raw_size());
  for (size_t f = 0; f < size(); ++f) {
    const auto mix = std::span(weights).subspan(f * row.size(), row.size());
    double peak = fitted::kHighestPeak;
    for (const double value : extremes) {
      raw(value, row);
      peak = std::max(peak, std::abs(dot(mix, row)));
    }
    for (double& weight : mix) weight *= fitted::kHighestPeak / peak;
  }
}

void Spline::validate() const {
  require(!knots.empty() && all_finite(knots) && std::isfinite(fill) &&
              (labels || std::ranges::is_sorted(knots)) && all_finite(weights) &&
              weights.size() % raw_size() == 0 && lines <= size(),
          "a spline is malformed");
}

void Spline::expand(std::span<const double> values, Strip* out) const {
  std::vector<double> row(raw_size());
  const size_t count = size();
  for (size_t i = 0; i < values.size(); ++i) {
    raw(values[i], row);
    // For labels, at most one indicator is 1, so a lookup replaces the dot product.
    const size_t mark = labels ? std::find(row.begin() + 1, row.end(), 1) - row.begin() : 0;
    for (size_t f = 0; f < count; ++f) {
      const auto mix = std::span(weights).subspan(f * row.size(), row.size());
      const double value = labels ? mix[0] + (mark < mix.size() ? mix[mark] : 0) : dot(mix, row);
      out[f].value[i] = static_cast<float>(value);
    }
  }
}

}  // namespace fsee
