// A contingency table held as sorted rows, so that its size follows the data and not the product
// of the arities. The G tests take their counts from here.
#pragma once

#include "fsee/count/entropy.hpp"
#include "fsee/data/table.hpp"

namespace fsee {

// Rows that agree on every feature split by so far form a cell, and a cell's rows of one outcome a
// group; none is empty. A cell's stratum is the cell that held its rows at the last `stratify`.
class Partition {
 public:
  struct Group {
    Row end;  // the index in `rows()` just past the group
    Code outcome;
  };
  struct Cell {
    Row end;  // the index in `groups()` just past the cell
    Row stratum;
  };

  Partition() = default;
  explicit Partition(Outcome outcome);
  Partition(Outcome outcome, std::span<const Row> rows);

  // Splits every cell by a column, and overwrites `into`, reusing its storage.
  void refine(Outcome by, Partition& into) const;
  Partition refined(const Table& table, const Subset& features) const;

  // Makes each current cell a stratum, on which later G tests are conditional.
  void stratify();
  Partition given(const Table& table, const Subset& features) const;

  // The rows of one cell, as a partition with that cell alone.
  Partition cell(size_t cell) const;

  // Drops cells with one outcome. They add nothing to the loss of any refinement.
  void drop_pure_cells();

  // The log loss of predicting each cell's outcomes by their frequencies.
  Loss loss() const;
  // The log loss that splitting every cell by `by` would give, from one scan and no sorting.
  Loss loss_with(Outcome by) const;

  std::span<const Row> rows() const { return rows_; }
  std::span<const Group> groups() const { return groups_; }
  std::span<const Cell> cells() const { return cells_; }
  Row first_group(size_t cell) const { return cell == 0 ? 0 : cells_[cell - 1].end; }
  Row first_row(size_t group) const { return group == 0 ? 0 : groups_[group - 1].end; }
  Row group_size(size_t group) const { return groups_[group].end - first_row(group); }
  Row cell_size(size_t cell) const {
    return first_row(cells_[cell].end) - first_row(first_group(cell));
  }
  std::span<const Row> rows_of(size_t group) const {
    return rows().subspan(first_row(group), group_size(group));
  }

 private:
  friend class Tabulator;

  void sort_by_outcome(Outcome outcome, const auto& rows);
  Loss loss_by_rows(Outcome by) const;
  void refine_in_two(std::span<const Code> by, Partition& into) const;
  void append_cell(const Partition& from, size_t cell, Row stratum);

  std::vector<Row> rows_;
  std::vector<Group> groups_;
  std::vector<Cell> cells_;
};

// Refines one partition by many sets of features, for tests that read only the groups' sizes.
class Tabulator {
 public:
  // Both must outlive this.
  Tabulator(const Table& table, const Partition& partition);

  // As `Partition::refined`, but a small table is counted and not sorted, and so has no `rows()`.
  Partition operator()(const Subset& features) const;

 private:
  const Table& table_;
  const Partition& partition_;
  std::vector<Code> groups_;  // each row's group, or one past the last if it is in none
};

}  // namespace fsee
