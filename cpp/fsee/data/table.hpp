// A table of integer codes, held by column and, for features of few values, also as bitmaps.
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

class Table {
 public:
  // Past this many values, scanning a column is quicker than counting a bitmap for each value.
  static constexpr int kMaxNarrowArity = kMostPlanes + 1;

  struct RowView {
    const Table& table;
    size_t row;
    Code operator[](int feature) const { return table.columns_[feature][row]; }
  };

  explicit Table(std::vector<int> arities);
  // Builds a table from columns of codes, all of one length.
  static Table of_columns(std::vector<std::vector<Code>> columns, std::vector<int> arities,
                          int threads = 1);

  // Appends rows from a flat row-major array. If any code is out of range, throws and adds none.
  void append(std::span<const Code> codes);
  void reserve(size_t rows);

  // Keeps a view of the real values that an ordered column's codes were cut from, one for each
  // row. The values must outlive the table, which then takes no more rows.
  void keep_values(int feature, Strided<double> values);
  std::optional<Strided<double>> values(int feature) const;
  // Stores the ascending values that an ordered column's codes stand for. Codes past them mean NaN.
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
  // For a feature of up to 16 values: bit i of word [w * arity + v] is set if row 32 w + i has v.
  std::span<const Word> bits(int feature) const { return bits_[feature]; }
  // For a feature of up to 16 values, the number of rows with each value.
  std::span<const Row> frequencies(int feature) const { return frequencies_[feature]; }

 private:
  void set_bits(int feature, size_t from_row);

  std::vector<int> arities_;
  std::vector<std::vector<Code>> columns_;
  std::vector<std::vector<Word>> bits_;
  std::vector<std::vector<Row>> frequencies_;
  std::map<int, Strided<double>> values_;
  std::map<int, std::vector<double>> levels_;
  size_t rows_ = 0;
};

// The number of rows with each joint value of `features`, which need not be sorted.
std::vector<std::int64_t> contingency(const Table& table, const Subset& features,
                                      double memory_budget);

}  // namespace fsee
