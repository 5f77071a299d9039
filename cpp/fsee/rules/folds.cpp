#include "fsee/rules/folds.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/base/random.hpp"
#include "fsee/rules/constants.hpp"

namespace fsee {

Folds deal_folds(const Examples& examples, std::uint64_t seed) {
  using namespace rules;
  examples.require_rows(examples.rows());
  const WeightedRows all = sample_rows(examples, kMaxRows, seed);
  std::vector<std::vector<Row>> by_class(examples.outcome.classes);
  double effective = 0;
  for (size_t i = 0; i < all.rows.size(); ++i) {
    by_class[examples.outcome.codes[all.rows[i]]].push_back(all.rows[i]);
    effective += all.weights[i];
  }
  const auto shared = std::ranges::count_if(by_class, [](auto& own) { return own.size() > 1; });
  if (all.rows.size() < kFewestScoredRows || (shared < 2 && examples.values.empty())) return {};
  const size_t commonest = std::ranges::max_element(by_class, {}, &std::vector<Row>::size)->size();
  const auto rarer = static_cast<double>(std::max<size_t>(all.rows.size() - commonest, 1));
  const double share = std::min(1.0, std::max(kHeldOutRows / effective, kHeldOutRarer / rarer));
  const size_t count = std::clamp(static_cast<size_t>(1 / share), kFewestFolds, kMostFolds);

  Folds folds{std::vector<std::vector<Row>>(count), count >= kFoldsForOneFit};
  Random random(seed, 1);
  size_t dealt = 0;
  for (auto& rows : by_class) {
    if (rows.size() < 2) continue;
    random.shuffle(std::span(rows));
    for (const Row row : rows) folds.rows[dealt++ % count].push_back(row);
  }
  const auto needed = static_cast<size_t>(std::ceil(share * static_cast<double>(count)));
  folds.rows.resize(std::min({count > kFewestFolds ? 1 : needed, count, dealt}));
  for (auto& rows : folds.rows) std::ranges::sort(rows);
  return folds;
}

}  // namespace fsee
