#include "fsee/offline/trend_test.hpp"

#include "fsee/offline/constants.hpp"
#include "fsee/terms/constants.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {
namespace {

// Numbers the steps' distinct combinations of the action and `features`.
std::vector<Row> cells_of(const Observations& seen, const Subset& features) {
  std::vector<Row> cells(seen.trajectories().actions.begin(), seen.trajectories().actions.end());
  for (const int feature : features) {
    const std::vector<double> values = seen.read(feature).values;
    std::map<std::pair<Row, double>, Row> numbers;
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::pair key(cells[i], std::isnan(values[i]) ? INFINITY : values[i]);
      cells[i] = numbers.try_emplace(key, numbers.size()).first->second;
    }
  }
  return cells;
}

// Each step's value less its cell's mean, in units of the largest value; 0 where it is missing.
std::vector<double> centred(std::vector<double> values, std::span<const Row> cells) {
  values.resize(cells.size());
  const double unit =
      scale_of(mapped(values, [](double value) { return std::isnan(value) ? 0 : value; }));
  std::vector<Average> means(std::ranges::max(cells) + 1);
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!std::isnan(values[i])) means[cells[i]].add(values[i] / unit);
  }
  for (size_t i = 0; i < cells.size(); ++i)
    values[i] = std::isnan(values[i]) ? 0 : values[i] / unit - means[cells[i]].mean();
  return values;
}

}  // namespace

// A score test, with the variance taken from the products themselves, since rewards may be rare.
Subset trending_features(const Observations& seen, const Subset& state, const Subset& parents) {
  const Subset numbers = filtered(without(first_features(seen.features()), state),
                                  [&](int feature) { return !seen.has_labels(feature); });
  if (numbers.empty()) return {};
  const std::vector<Row> cells = cells_of(seen, parents);
  const std::vector<double> residuals = centred(seen.trajectories().rewards, cells);
  if (deviation_of(residuals) < terms::kExactError) return {};
  const double bar = std::log(offline::kParentAlpha / static_cast<double>(numbers.size()));
  return filtered(numbers, [&](int feature) {
    std::vector<double> products = seen.read(feature).values;
    if (!few_values(products, 2).empty()) return false;
    products = centred(std::move(products), cells);
    if (deviation_of(products) < terms::kExactError) return false;
    std::ranges::transform(products, residuals, products.begin(), std::multiplies());
    return chi_squared(std::pow(sum_of(products), 2) / dot(products, products), 1).log_p < bar;
  });
}

}  // namespace fsee
