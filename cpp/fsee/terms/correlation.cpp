#include "fsee/terms/correlation.hpp"

#include <cmath>

#include "fsee/base/parallel.hpp"
#include "fsee/terms/constants.hpp"
#include "fsee/terms/panel.hpp"

namespace fsee {
namespace {

// Each feature's ranks, centred and scaled to unit norm, in blocks of 256 rows.
std::vector<std::vector<Strip>> unit_ranks(const Variables& variables,
                                           std::span<const int> features,
                                           std::span<const Row> rows) {
  std::vector<std::vector<Strip>> all;
  std::array<Strip, 2> functions;  // the rank, and whether it is missing
  for (const int feature : features) {
    const Variable& variable = variables[feature];
    const Shape shape = variable.resolve(Shape::kRank);
    auto& strips = all.emplace_back(ceil_div(rows.size(), kStripRows));
    if (!variable.ordered() && variable.width(shape) != 1) continue;
    const auto value = [&](size_t i) -> float& {
      return strips[i / kStripRows].value[i % kStripRows];
    };
    for (size_t s = 0; s < strips.size(); ++s) {
      const auto rest = rows.subspan(s * kStripRows);
      const auto some = rest.first(std::min(kStripRows, rest.size()));
      variable.expand(shape, some, functions.data());
      std::copy_n(functions[0].value.begin(), some.size(), strips[s].value.begin());
    }
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < rows.size(); ++i)
      sum += value(i), squares += double{value(i)} * value(i);
    const double mean = sum / static_cast<double>(rows.size());
    const double spread = squares - sum * mean;
    const double scale = spread > terms::kExactError * squares ? 1 / std::sqrt(spread) : 0;
    for (size_t i = 0; i < rows.size(); ++i)
      value(i) = static_cast<float>((value(i) - mean) * scale);
  }
  return all;
}

Basis strips_at(const std::vector<std::vector<Strip>>& ranks, size_t strip) {
  return mapped(ranks, [&](const auto& strips) { return &strips[strip]; });
}

}  // namespace

Matrix rank_correlations(const Variables& variables, const Subset& others, const Subset& some,
                         std::span<const Row> rows) {
  Matrix result(others.size(), some.size());
  if (some.empty()) return result;
  const auto few = unit_ranks(variables, some, rows);
  for (size_t first = 0; first < others.size(); first += terms::kBatchWidth) {
    checkpoint();
    const size_t count = std::min(terms::kBatchWidth, others.size() - first);
    const auto batch = unit_ranks(variables, std::span(others).subspan(first, count), rows);
    for (size_t s = 0; s < few[0].size(); ++s) {
      kernels().inner_products(strips_at(batch, s), strips_at(few, s), kStripRows,
                               result[first].data(), some.size());
    }
  }
  return result;
}

}  // namespace fsee
