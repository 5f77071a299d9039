// Tables updated online: the visits to each cell, and running sums of values such as rewards.
#pragma once

#include <limits>

#include "fsee/base/indexing.hpp"

namespace fsee {

// Stands for infinity: the minimum of an empty set of visit counts.
inline constexpr Row kNoVisit = std::numeric_limits<Row>::max();

// One table for each scope (a list of columns), with a cell for each of its joint values. Cells are
// numbered across all the tables. A cell holds its visit count and `width` running sums.
class CellCounts {
 public:
  // A scope lists one table's columns, in any order; the last varies fastest in the cell index.
  CellCounts(std::vector<int> arities, std::vector<Subset> scopes, size_t width);

  static double bytes(double cells, size_t width) {
    return cells * static_cast<double>(sizeof(Row) + width * sizeof(double));
  }

  const std::vector<int>& arities() const { return arities_; }
  const std::vector<Subset>& scopes() const { return scopes_; }
  size_t tables() const { return scopes_.size(); }
  size_t width() const { return width_; }
  size_t cells() const { return visits_.size(); }

  // A table's cells run up to the first cell of the next.
  size_t first_cell(size_t table) const { return first_cell_[table]; }
  size_t table_of(size_t cell) const;
  // The cell of one table into which `row`, indexed by column, falls.
  template <class Columns>
  size_t cell(size_t table, const Columns& row) const {
    return first_cell_[table] + cell_of(scopes_[table], arities_, row);
  }

  Row visit(size_t cell) { return ++visits_[cell]; }
  Row visits(size_t cell) const { return visits_[cell]; }
  std::span<double> sums(size_t cell) { return {sums_.data() + cell * width_, width_}; }
  std::span<const double> sums(size_t cell) const { return {sums_.data() + cell * width_, width_}; }
  // One running sum divided by the cell's visits. The cell must have been visited.
  double mean(size_t cell, size_t sum) const { return sums_[cell * width_ + sum] / visits_[cell]; }

  const std::vector<Row>& all_visits() const { return visits_; }
  const std::vector<double>& all_sums() const { return sums_; }
  // Throws, changing nothing, on arrays of the wrong size or sums that are not finite.
  void restore(std::vector<Row> visits, std::vector<double> sums);

 private:
  std::vector<int> arities_;
  std::vector<Subset> scopes_;
  size_t width_;
  std::vector<size_t> first_cell_{0};
  std::vector<Row> visits_;
  std::vector<double> sums_;
};

}  // namespace fsee
