#include "fsee/terms/response.hpp"

#include <cmath>

#include "fsee/base/indexing.hpp"
#include "fsee/base/random.hpp"
#include "fsee/terms/constants.hpp"

namespace fsee {
namespace {

template <class Value>
Equation equation_of(std::vector<Row> rows, Value value) {
  Equation equation{std::move(rows)};
  equation.y.resize(ceil_div(equation.rows.size(), kStripRows));
  for (size_t i = 0; i < equation.rows.size(); ++i)
    equation.y[i / kStripRows].value[i % kStripRows] = static_cast<float>(value(equation.rows[i]));
  return equation;
}

}  // namespace

Response Response::of_numbers(std::span<const double> values, std::vector<Row> rows) {
  Response response;
  const auto count = static_cast<double>(rows.size());
  for (const Row r : rows) response.mean += values[r] / count;
  const auto half_error = [&](Row r) { return values[r] / 2 - response.mean / 2; };
  double widest = 0;  // the largest deviation; dividing by it keeps squares from overflowing
  for (const Row r : rows) widest = std::max(widest, std::abs(half_error(r)));
  const bool varies =
      std::ranges::any_of(rows, [&](Row r) { return values[r] != values[rows[0]]; });
  const double squares = sum_of(rows, [&](Row r) { return std::pow(half_error(r) / widest, 2); });
  response.deviation = varies ? 2 * std::sqrt(squares / count) * widest : 0;
  response.equations.push_back(equation_of(
      std::move(rows), [&](Row r) { return varies ? half_error(r) / response.deviation * 2 : 0; }));
  return response;
}

Response Response::of_classes(Outcome outcome, const Subset& order, std::vector<Row> rows) {
  Response response{.logistic = true};
  for (size_t place = 0; place == 0 || place + 1 < order.size(); ++place) {
    const auto in_class = [&](Row r) { return outcome.codes[r] == order[place]; };
    response.equations.push_back(equation_of(rows, in_class));
    std::erase_if(rows, in_class);
  }
  return response;
}

Subset chain_order(const Table& table, Outcome outcome) {
  std::vector<std::pair<Row, std::uint64_t>> keys(outcome.classes);
  for (const Code code : outcome.codes) ++keys[code].first;
  Subset order = filtered(first_features(keys.size()), [&](int c) { return keys[c].first > 0; });
  const auto key = [&](int c) { return keys[c]; };
  std::ranges::stable_sort(order, std::greater(), key);
  if (order.size() > 2 && std::ranges::adjacent_find(order, {}, key) != order.end()) {
    for (int f = 0; f < std::ssize(table.arities()); ++f) {
      std::vector<std::uint64_t> sums(outcome.classes);
      for (size_t r = 0; r < table.rows(); ++r) sums[outcome.codes[r]] += table.column(f)[r];
      for (const int c : order) keys[c].second += Random(sums[c]).bits();
    }
    std::ranges::stable_sort(order, std::greater(), key);
  }
  order.resize(std::min(order.size(), terms::kMostClasses));
  return order;
}

std::vector<Row> rows_up_to(size_t count, size_t most) {
  std::vector<Row> rows(std::min(count, most));
  Random random(0);  // jitter, since a fixed stride could alias with a cycle in the rows
  for (size_t i = 0; i < rows.size(); ++i) {
    const size_t first = i * count / rows.size();
    rows[i] = static_cast<Row>(first + random.below((i + 1) * count / rows.size() - first));
  }
  return rows;
}

}  // namespace fsee
