#include "fsee/tsetlin/examples.hpp"

#include <algorithm>
#include <cmath>

namespace fsee {
namespace {

// The cap on rows per class at which classes of these `sizes` keep `most` rows in total.
double class_quota(std::vector<double> sizes, double most) {
  std::ranges::sort(sizes);
  for (size_t k = 0; k < sizes.size(); most -= sizes[k++]) {
    const double share = most / static_cast<double>(sizes.size() - k);
    if (sizes[k] > share) return std::max(share, 1.0);
  }
  return sizes.back();
}

}  // namespace

void require_weights(std::span<const double> weights, size_t rows) {
  require(weights.size() == rows, "each row needs one weight");
  require(std::ranges::all_of(weights, [](double w) { return w >= 0 && w <= 1e100; }) &&
              std::ranges::any_of(weights, [](double w) { return w >= 1e-100; }),
          "weights must be finite and not negative, and one must be above zero");
}

void Examples::require_rows(size_t count) const {
  require_outcome(outcome, count);
  require_weights(weights, count);
  require(values.empty() || values.size() == count, "each row needs one value");
  require(blocks.empty() || blocks.size() == count, "each row needs one block");
  const auto reach = [&](double size) {
    return std::ranges::any_of(values, [&](double value) { return !(std::abs(value) <= size); });
  };
  require(!reach(1e100) && reach(1e-100) == reach(0),
          "the target's largest value must be from 1e-100 to 1e100 in size");
}

std::vector<Row> rows_to_show(size_t samples, std::span<const double> weights, Random& random) {
  std::vector<Row> shown = numbers_below<Row>(weights.empty() ? samples : 0);
  const auto weighted = std::ranges::count_if(weights, [](double weight) { return weight > 0; });
  const double mean = sum_of(weights) / static_cast<double>(weighted);
  for (Row sample = 0; sample < weights.size(); ++sample) {
    const double times = weights[sample] / mean;
    const double whole = std::floor(times);
    const bool once_more = times > whole && random.uniform() < times - whole;
    shown.insert(shown.end(), static_cast<size_t>(whole) + (once_more ? 1 : 0), sample);
  }
  random.shuffle(std::span(shown));
  return shown;
}

double weighted_mean(std::span<const double> values, std::span<const double> weights) {
  double sum = 0;
  double total = 0;
  for (size_t i = 0; i < values.size(); ++i)
    sum += weights[i] * (values[i] - values[0]), total += weights[i];
  return values[0] + sum / total;
}

WeightedRows sample_rows(const Examples& examples, size_t most, std::uint64_t seed) {
  std::vector<double> sizes(examples.outcome.classes);
  for (size_t r = 0; r < examples.rows(); ++r)
    sizes[examples.outcome.codes[r]] += examples.weights[r] > 0 ? 1 : 0;
  const double quota = class_quota(sizes, static_cast<double>(most));
  const auto thinning = [&](double size) { return std::max(1.0, size / std::floor(quota)); };
  // The second commonest class's size limits the information, so its sampling rate is the unit.
  const std::vector<double> descending = highest_by(sizes, std::identity());
  const double unit = thinning(descending[descending.size() > 1 && descending[1] > 0 ? 1 : 0]);
  WeightedRows sample;
  Random random(seed);
  std::vector<double> left = sizes;
  std::vector<double> wanted(sizes.size(), std::floor(quota));
  double sum = 0;
  double squares = 0;
  for (Row r = 0; r < examples.rows(); ++r) {
    const Code label = examples.outcome.codes[r];
    if (examples.weights[r] <= 0 || random.uniform() * left[label]-- >= wanted[label]) continue;
    --wanted[label];
    const double weight = examples.weights[r];
    sample.rows.push_back(r);
    sample.weights.push_back(weight * thinning(sizes[label]) / unit);
    sum += weight, squares += weight * weight;
  }
  for (double& weight : sample.weights) weight *= sum / squares;
  return sample;
}

Standardised standardised(const Examples& examples, const WeightedRows& sample) {
  Standardised result;
  if (examples.values.empty()) return result;
  for (const Row row : sample.rows) result.values.push_back(examples.values[row]);
  result.mean = weighted_mean(result.values, sample.weights);
  const auto squares =
      mapped(result.values, [&](double y) { return std::pow(y - result.mean, 2); });
  const double variance = weighted_mean(squares, sample.weights);
  // A constant target is scaled by its magnitude, so that integer rule points can give it exactly.
  if (variance > 0 || result.mean != 0)
    result.deviation = variance > 0 ? std::sqrt(variance) : std::abs(result.mean);
  for (double& value : result.values) value = (value - result.mean) / result.deviation;
  return result;
}

}  // namespace fsee
