#include "fsee/rules/folds.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/data/folds.hpp"
#include "fsee/rules/constants.hpp"

namespace fsee {

Folds calibration_folds(const Examples& examples, std::uint64_t seed, bool in_order) {
  using namespace rules;
  examples.require_rows(examples.rows());
  auto [rows, weights] = sample_rows(examples, kMaxRows, seed);
  const auto labels = examples.outcome.codes;
  std::vector<size_t> sizes(examples.outcome.classes);
  for (const Row row : rows) ++sizes[labels[row]];
  const auto repeated = std::ranges::count_if(sizes, [](size_t size) { return size > 1; });
  if (rows.size() < kFewestScoredRows || (repeated < 2 && examples.values.empty())) return {};
  double effective = sum_of(weights);
  if (!examples.blocks.empty())
    effective = std::min<double>(effective, std::ranges::max(examples.blocks) + 1);
  const double rarer = std::max(1.0, static_cast<double>(rows.size() - std::ranges::max(sizes)));
  const double share = std::min(1.0, std::max(kHeldOutRows / effective, kHeldOutRarer / rarer));
  const size_t count = std::clamp(static_cast<size_t>(1 / share), kFewestFolds, kMostFolds);

  std::erase_if(rows, [&](Row row) { return sizes[labels[row]] < 2; });
  auto folds = deal_folds(
      rows,
      {.folds = count, .strata = examples.outcome, .groups = examples.blocks, .in_order = in_order},
      Random(seed, 1));
  const auto needed = static_cast<size_t>(std::ceil(share * static_cast<double>(count)));
  std::erase_if(folds, [](const std::vector<Row>& fold) { return fold.empty(); });
  if (folds.size() < 2) return {};
  folds.resize(std::min(count > kFewestFolds ? 1 : needed, folds.size()));
  return {std::move(folds), count >= kFoldsForOneFit};
}

}  // namespace fsee
