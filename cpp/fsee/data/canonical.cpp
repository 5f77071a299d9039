#include "fsee/data/canonical.hpp"

#include <algorithm>
#include <map>

#include "fsee/base/parallel.hpp"
#include "fsee/base/random.hpp"

namespace fsee {
namespace {

std::uint64_t hash(std::uint64_t a, std::uint64_t b) { return Random(a, b).bits(); }

}  // namespace

std::uint64_t fingerprint(Outcome column) {
  std::vector<std::uint64_t> label(column.classes);  // hashed order of first appearance
  std::uint64_t seen = 0;
  std::uint64_t sum = 0;
  for (const Code code : column.codes) {
    if (label[code] == 0) label[code] = hash(++seen, 0) | 1;
    sum = ((sum << 7 | sum >> 57) + label[code]) * 0x9e3779b97f4a7c15;
  }
  return sum;
}

Subset Extract::features_of(const Subset& columns) const {
  return sorted_distinct(gathered(features, columns));
}

// Orders by colour refinement: a column is hashed from its values and the rows' hashes, and a row
// from its values and the columns' hashes. Hashes are summed, so the input order cannot matter.
Extract extract(const Table& table, Outcome outcome, Subset features, std::vector<Row> usable,
                size_t most_rows, std::uint64_t seed) {
  std::ranges::sort(usable);  // so that columns are read in memory order
  auto rows = mapped(usable, [&](Row r) { return std::pair(hash(outcome.codes[r], 1), r); });
  std::map<int, std::uint64_t> names;
  for (int round = 0; round < 2; ++round) {
    for (const int feature : features) {
      const auto column = table.column(feature);
      auto& column_name = names[feature];
      for (const auto& [name, r] : rows) column_name += name * (column[r] + 1U);
    }
    for (const int feature : features) {
      checkpoint();
      std::vector<std::uint64_t> by_value(table.arity(feature));
      for (size_t v = 0; v < by_value.size(); ++v) by_value[v] = hash(names[feature], v);
      const auto column = table.column(feature);
      for (auto& [name, r] : rows) name += by_value[column[r]];
    }
    for (auto& [name, r] : rows) name = hash(name, 2);
  }
  std::ranges::stable_sort(features, {}, [&](int feature) { return names[feature]; });
  std::ranges::sort(rows);
  Random(seed).shuffle(std::span(rows));
  rows.resize(std::min(rows.size(), most_rows));

  const auto order = mapped(rows, [](const auto& named) { return named.second; });
  auto columns = mapped(features, [&](int f) { return gathered(table.column(f), order); });
  columns.push_back(gathered(outcome.codes, order));
  std::vector<int> arities = gathered(table.arities(), features);
  arities.push_back(outcome.classes);
  return {std::move(features), Table::of_columns(std::move(columns), std::move(arities))};
}

}  // namespace fsee
