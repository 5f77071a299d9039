// Integer codes, held as columns for scanning and as bit planes for counting.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "fsee/bits/kernels.hpp"
#include "fsee/data/strided.hpp"

namespace fsee {

// A column to be predicted.
struct Outcome {
  std::span<const Code> codes;
  int classes;
};

void require_outcome(Outcome outcome, size_t rows);

// A narrow feature has one plane for each value but its last, which is counted by subtraction.
// Planes are numbered in feature order. Each row keeps 256 of them in one block of a page, plane p
// in lane p % 8, so that transposing any choice of rows lays 8 neighbouring planes side by side.
class Table {
 public:
  // Past this many values, scanning a column is quicker than counting its planes.
  static constexpr int kMaxNarrowArity = 16;

  struct RowView {
    const Table& table;
    size_t row;
    Code operator[](int feature) const { return table.columns_[feature][row]; }
  };

  explicit Table(std::vector<int> arities);
  // From columns of one length.
  static Table of_columns(std::vector<std::vector<Code>> columns, std::vector<int> arities);

  // Adds whole rows, laid end to end. A bad code adds none.
  void append(std::span<const Code> codes);
  void reserve(size_t rows);

  // Keeps a view of the real values that an ordered column's codes were cut from, one for each
  // row. They must outlive the table, which then takes no more rows.
  void keep_values(int feature, Strided<double> values);
  std::optional<Strided<double>> values(int feature) const;
  // The ascending numbers that an ordered column's codes stand for. Any later code is missing.
  void keep_levels(int feature, std::vector<double> levels);
  std::span<const double> levels(int feature) const;

  size_t rows() const { return rows_; }
  size_t features() const { return arities_.size(); }
  const std::vector<int>& arities() const { return arities_; }
  int arity(int feature) const { return arities_[feature]; }
  std::span<const Code> column(int feature) const { return columns_[feature]; }
  Outcome outcome(int feature) const { return {column(feature), arity(feature)}; }
  RowView row(size_t row) const { return {*this, row}; }

  bool narrow(int feature) const { return arities_[feature] <= kMaxNarrowArity; }
  // The feature's planes run up to the first plane of the next feature.
  size_t first_plane(int feature) const { return first_plane_[feature]; }
  const Block* page(size_t number) const { return pages_[number].data(); }

 private:
  void set_planes(size_t feature, size_t start, size_t stop);

  std::vector<int> arities_;
  std::vector<size_t> first_plane_{0};
  std::vector<std::vector<Code>> columns_;
  std::vector<std::vector<Block>> pages_;
  std::map<int, Strided<double>> values_;
  std::map<int, std::vector<double>> levels_;
  size_t rows_ = 0;
};

// The number of rows with each joint value of `features`, in any order.
std::vector<std::int64_t> contingency(const Table& table, const Subset& features,
                                      double memory_budget);

}  // namespace fsee
