#include "fsee/boundary/codes.hpp"

#include "fsee/base/indexing.hpp"
#include "fsee/base/parallel.hpp"
#include "fsee/boundary/constants.hpp"
#include "fsee/data/ranks.hpp"
#include "fsee/search/constants.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {
namespace {

// Each row's value, numbered from 1, with 0 for missing. Empty unless all are whole numbers.
std::vector<Row> labels_of(const Table& table, int feature) {
  const auto real = table.values(feature);
  const auto is_fraction = [](double value) { return value > std::floor(value); };
  const std::vector<double> values = real ? real->to_vector() : std::vector<double>();
  if (std::ranges::any_of(values, is_fraction) ||
      std::ranges::any_of(table.levels(feature), is_fraction))
    return {};
  if (!real) return {table.column(feature).begin(), table.column(feature).end()};
  std::vector<Row> labels(values.size());
  const Ranking ranking(values);
  for (Row run = 0; run < ranking.runs(); ++run) {
    for (const Row row : ranking.run(run)) labels[row] = run + 1;
  }
  return labels;
}

// The score test of an effect for each label, with no allowance for the model's other terms.
Significance test_of(const Regression& model, std::span<const Row> labels, double design_effect) {
  double gain = 0;
  double freedom = 0;
  for (const EquationFit& fit : model.fits()) {
    std::vector<Average> sums(std::ranges::max(labels) + 1);
    for (size_t i = 0; const Row row : fit.equation().rows) {
      sums[labels[row]].sum += fit.residual(i / kStripRows).value[i % kStripRows];
      sums[labels[row]].count += fit.weight(i / kStripRows).value[i % kStripRows], ++i;
    }
    // A label that a class is not expected in even once would sway the sum.
    std::erase_if(sums, [](const Average& label) { return label.count < 1; });
    gain += sum_of(sums, [](const Average& label) { return label.sum * label.mean(); });
    freedom += std::max(0.0, static_cast<double>(sums.size()) - 1);
  }
  return model.test(gain / design_effect, freedom);
}

}  // namespace

Subset likely_codes(const Table& table, const Variables& variables, const Target& target,
                    const Boundary& found, Subset features, double alpha) {
  std::erase_if(features, [&](int f) {
    return !variables[f].ordered() || variables[f].values() < boundary::kFewestCodes ||
           variables[f].values() * search::kRowsACoefficient > table.rows();
  });
  if (features.empty() || found.limit == Limit::kExact) return {};
  const Response response = response_of(table, target, found.scale, rows_up_to(table.rows()));
  Regression model = Regression(variables, response).refitted(found.sum);
  model.settle();
  const Relation* relation = target.relation;
  return filtered(features, [&](int feature) {
    checkpoint();
    const std::vector<Row> labels = labels_of(table, feature);
    if (labels.empty()) return false;
    double design_effect = 1;
    for (size_t k = 0; relation != nullptr && k < relation->kinships.size(); ++k) {
      const Kinship& kinship = relation->kinships[k];
      if (!kinship.is_named_by(feature))
        design_effect = std::max(design_effect, kinship.design_effect);
    }
    const Significance left = test_of(model, labels, design_effect);
    if (left.log_p >= std::log(alpha)) return false;
    const Significance fitted = model.wald_test(feature);
    return 2 * (left.statistic - left.expected) > fitted.statistic - fitted.expected;
  });
}

}  // namespace fsee
