#include "fsee/data/relation.hpp"

#include <algorithm>
#include <utility>

#include "fsee/base/indexing.hpp"

namespace fsee {

Chains Chains::of_units(std::span<const Row> units, std::span<const Row> order) {
  std::vector<Row> next(std::ranges::max(units) + 1);
  for (const Row unit : units) ++next[unit];
  Chains chains{std::vector<Row>(order.size())};
  for (Row end = 0; Row& size : next) {
    if (size > 0) chains.ends.push_back(end + size);
    end += std::exchange(size, end);
  }
  for (const Row row : order) chains.rows[next[units[row]]++] = row;
  return chains;
}

Chains Chains::of_series(std::vector<Row> order) {
  const auto end = static_cast<Row>(order.size());
  return {std::move(order), {end}};
}

std::vector<Row> Chains::numbers() const {
  std::vector<Row> found(rows.size());
  for (Row number = 0; number < count(); ++number) {
    for (const Row row : chain(number)) found[row] = number;
  }
  return found;
}

Chains Chains::taken(std::span<const Row> origins) const {
  std::vector<Row> firsts(rows.size() + 1);  // by old row, the first new row that is not before it
  for (const Row origin : origins) ++firsts[origin + 1];
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  Chains result;
  for (size_t number = 0; number < count(); ++number) {
    const size_t before = result.rows.size();
    for (const Row old : chain(number)) {
      for (Row row = firsts[old]; row < firsts[old + 1]; ++row) result.rows.push_back(row);
    }
    if (result.rows.size() > before) result.ends.push_back(static_cast<Row>(result.rows.size()));
  }
  return result;
}

bool Kinship::is_named_by(int feature) const {
  return kind == Kind::kBatches && contains(columns, feature);
}

Relation Relation::taken(std::span<const Row> origins) const {
  Relation result = *this;
  for (Kinship& each : result.kinships) each.chains = each.chains.taken(origins);
  if (std::ranges::adjacent_find(origins) != origins.end()) {
    const Chains copies = Chains::of_units(origins, numbers_below<Row>(origins.size()));
    result.kinships.push_back({Kinship::Kind::kCopies, copies});
    result.blocks = copies.numbers();
  }
  if (!blocks.empty()) result.blocks = gathered(blocks, origins);
  return result;
}

void Relation::validate(size_t rows) const {
  const auto fits = [&](const Kinship& each) { return each.chains.rows.size() == rows; };
  require(std::ranges::all_of(kinships, fits) && (blocks.empty() || blocks.size() == rows),
          "the relation is of another table");
}

}  // namespace fsee
