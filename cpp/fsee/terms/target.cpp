#include "fsee/terms/target.hpp"

#include <algorithm>
#include <cmath>

#include "fsee/data/ranks.hpp"

namespace fsee {

void require_target(const Target& target, size_t rows) {
  require_outcome(target.outcome, rows);
  require(target.values.size() == rows || (target.values.empty() && !target.real),
          "each row needs one value of the target");
  require(all_finite(target.values), "the target must be finite");
  if (target.relation != nullptr) target.relation->validate(rows);
}

std::vector<double> numbers_on(const Target& target, Scale scale) {
  if (scale == Scale::kValues) return {target.values.begin(), target.values.end()};
  return mapped(mid_ranks(target.values), [](double rank) { return std::log(rank / (1 - rank)); });
}

std::vector<Row> rows_off_the_mode(std::span<const double> values) {
  std::vector<double> ordered(values.begin(), values.end());
  const auto median = ordered.begin() + std::ssize(ordered) / 2;
  std::ranges::nth_element(ordered, median);
  const auto rows =
      filtered(rows_up_to(values.size()), [&](Row r) { return values[r] != *median; });
  return 2 * rows.size() < values.size() ? rows : std::vector<Row>();
}

Response response_of(const Table& table, const Target& target, Scale scale, std::vector<Row> rows) {
  Response response = scale == Scale::kClasses
                          ? Response::of_classes(target.outcome, chain_order(table, target.outcome),
                                                 std::move(rows))
                          : Response::of_numbers(numbers_on(target, scale), std::move(rows));
  response.relation = target.relation;
  return response;
}

Matrix chances_of(const Matrix& logits) {
  Matrix chances(logits.rows() + 1, logits.columns());
  const auto left = chances[logits.rows()];
  std::ranges::fill(left, 1);
  for (size_t e = 0; e < logits.rows(); ++e) {
    for (size_t r = 0; r < left.size(); ++r) {
      chances[e][r] = left[r] / (1 + std::exp(-logits[e][r]));
      left[r] /= 1 + std::exp(logits[e][r]);
    }
  }
  return chances;
}

}  // namespace fsee
