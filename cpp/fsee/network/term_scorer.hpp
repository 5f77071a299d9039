// Measures how well the table of a candidate term would fit some residuals.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

// Scores together all terms that add one column to a base term. The pass skips the base's commonest
// cell and each column's commonest value, whose residual totals follow by subtraction.
class TermScorer {
 public:
  struct Explained {
    double squared_error = 0;  // the fall in squared error from fitting the term's table
    double cells = 0;          // the number of the term's cells that hold rows
  };

  // The table must outlive this, and not grow.
  TermScorer(const Table& table, const Subset& columns);

  // The columns by ascending arity, so those that keep a term under some size come first.
  const std::vector<int>& columns() const { return columns_; }
  // Keeps a view of `residuals`, which has one for each row.
  void start(std::span<const double> residuals);
  Explained explained_by(const Subset& term);
  // What `base` explains when joined with each of the first `count` of `columns()`. The first call
  // indexes the table, which takes up to four bytes for each row of each column.
  std::vector<Explained> extensions(const Subset& base, size_t count);

 private:
  struct alignas(16) Total {
    double sum = 0, count = 0;
  };

  void index_rare_values();
  void total_cells(const Subset& term);
  void add_row(size_t row, Row slots, std::vector<Total>& by_slot) const;

  const Table& table_;
  std::vector<int> columns_;
  // Slots number the (column, value) pairs that occur, except each column's commonest value.
  std::vector<Row> first_slot_;  // each column's first slot; last, the number of slots
  std::vector<Row> slots_;       // each row's rarer values as slots, ascending, then a sentinel
  std::vector<size_t> row_starts_;

  std::span<const double> residuals_;
  std::vector<Total> slot_totals_;  // over all rows; empty until it is needed
  std::vector<Code> cells_;         // each row's cell in the term last totalled
  std::vector<Total> cell_totals_;
};

}  // namespace fsee
