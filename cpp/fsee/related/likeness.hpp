// Measures how much more alike a column is in some pairs of rows than in others.
#pragma once

#include <cmath>

#include "fsee/related/constants.hpp"
#include "fsee/terms/target.hpp"

namespace fsee {

// A row, one that may be related to it, and a control that is like the second but for that.
struct Trio {
  Row row, near, far;
};

struct Likeness {
  // Whether the near rows are significantly more alike than the far ones.
  bool is_clear() const;

  // How much less the near rows differ than the far ones, as a share of how random rows differ. It
  // is the correlation that the relation adds: 1 for a trait of a subject.
  double share = 0;
  double errors = 0;     // `share`, in standard errors
  double far_share = 0;  // how much the far rows differ, as a share of how random rows do
};

// A view of a table's column, or of its target, for comparing rows.
class Compared {
 public:
  Compared() = default;
  Compared(const Table& table, int feature);
  explicit Compared(const Target& target);
  // Values with no codes, which only `same` and indexing can read.
  explicit Compared(std::span<const double> values) : values_(Strided<double>::of(values)) {}

  bool is_ordered() const { return ordered_; }
  // Whether it holds many numbers, binned or not, so that finding a relation needs no given bins.
  bool is_real() const { return values_.size > 0 || levels_.size() > related::kFewestUnits; }
  // The row's number, which is NaN if missing, or its label's code.
  double operator[](Row row) const {
    if (values_.size > 0) return values_[row];
    return levels_.empty()                ? codes_[row]
           : codes_[row] < levels_.size() ? levels_[codes_[row]]
                                          : NAN;
  }
  bool same(Row a, Row b) const;

  // Rows differ by their codes' squared distance or, for labels or if `exactly`, by being unequal.
  // The trios must be in random order.
  Likeness likeness(std::span<const Trio> trios, bool exactly = false) const;

 private:
  std::span<const Code> codes_;
  Strided<double> values_;
  std::span<const double> levels_;
  bool ordered_ = false;
};

// For each row, the first row that equals it in all `columns`.
std::vector<Row> first_alike(std::span<const Compared> columns, size_t rows);

}  // namespace fsee
