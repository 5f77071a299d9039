#include "fsee/data/table.hpp"

#include <algorithm>

#include "fsee/base/indexing.hpp"

namespace fsee {

constexpr size_t kTileRows = 128;  // turns rows into columns and planes within the cache

void require_outcome(Outcome outcome, size_t rows) {
  require(outcome.codes.size() == rows, "each row needs one outcome");
  require(outcome.classes >= 1 && outcome.classes <= kMaxArity &&
              std::ranges::all_of(outcome.codes, [&](Code code) { return code < outcome.classes; }),
          "an outcome is not one of the classes");
}

Table::Table(std::vector<int> arities) : arities_(std::move(arities)) {
  require(!arities_.empty(), "a table needs at least one feature");
  require_arities(arities_);
  for (const int arity : arities_) {
    first_plane_.push_back(first_plane_.back() + (arity <= kMaxNarrowArity ? arity - 1 : 0));
  }
  columns_.resize(features());
  pages_.resize(ceil_div(first_plane_.back(), kBlockBits));
}

Table Table::of_columns(std::vector<std::vector<Code>> columns, std::vector<int> arities) {
  Table table(std::move(arities));
  require(columns.size() == table.features(), "each feature needs one column");
  table.rows_ = columns[0].size();
  table.columns_ = std::move(columns);
  for (int f = 0; f < std::ssize(table.columns_); ++f)
    require_outcome(table.outcome(f), table.rows_);
  for (auto& page : table.pages_) page.resize(table.rows_);
  for (size_t start = 0; start < table.rows_; start += kTileRows) {
    for (size_t f = 0; f < table.features(); ++f)
      table.set_planes(f, start, std::min(table.rows_, start + kTileRows));
  }
  return table;
}

void Table::set_planes(size_t feature, size_t start, size_t stop) {
  const Code* column = columns_[feature].data();
  for (size_t plane = first_plane_[feature]; plane < first_plane_[feature + 1]; ++plane) {
    Block* page = pages_[plane / kBlockBits].data();
    const size_t value = plane - first_plane_[feature];
    const size_t bit = plane % kBlockBits / kLanes;
    for (size_t r = start; r < stop; ++r) {
      page[r].lane[plane % kLanes] |= static_cast<Word>(column[r] == value) << bit;
    }
  }
}

void Table::reserve(size_t rows) {
  require(rows <= kMaxRows, "fsee takes at most 100,000,000 rows");
  for (auto& column : columns_) column.reserve(rows);
  for (auto& page : pages_) page.reserve(rows);
}

void Table::append(std::span<const Code> codes) {
  const size_t width = features();
  const size_t added = codes.size() / width;
  require(values_.empty(), "a table that keeps values takes no more rows");
  require(codes.size() % width == 0, "the rows do not have the table's number of features");
  require(rows_ + added <= kMaxRows, "fsee takes at most 100,000,000 rows");
  for (size_t r = 0; r < added; ++r) require_state(codes.subspan(r * width, width), arities_);

  for (auto& column : columns_) column.resize(rows_ + added);
  for (auto& page : pages_) page.resize(rows_ + added);
  for (size_t start = 0; start < added; start += kTileRows) {
    const size_t stop = std::min(added, start + kTileRows);
    for (size_t f = 0; f < width; ++f) {
      Code* column = columns_[f].data() + rows_;
      for (size_t r = start; r < stop; ++r) column[r] = codes[r * width + f];
      set_planes(f, rows_ + start, rows_ + stop);
    }
  }
  rows_ += added;
}

void Table::keep_values(int feature, Strided<double> values) {
  require_features({feature}, features());
  require(values.size == rows_, "each row needs one value");
  values_[feature] = values;
}

void Table::keep_levels(int feature, std::vector<double> levels) {
  require_features({feature}, features());
  levels_[feature] = std::move(levels);
}

std::span<const double> Table::levels(int feature) const {
  const auto found = levels_.find(feature);
  return found == levels_.end() ? std::span<const double>() : found->second;
}

std::optional<Strided<double>> Table::values(int feature) const {
  require_features({feature}, features());
  const auto found = values_.find(feature);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::int64_t> contingency(const Table& table, const Subset& features,
                                      double memory_budget) {
  require_features(features, table.features());
  const double cells = cell_count(features, table.arities());
  require_memory(cells * sizeof(std::int64_t), memory_budget, "the contingency table");
  std::vector<std::int64_t> counts(static_cast<size_t>(cells));
  for (size_t r = 0; r < table.rows(); ++r) {
    ++counts[cell_of(features, table.arities(), table.row(r))];
  }
  return counts;
}

}  // namespace fsee
