// Measures how much more alike a column is in some pairs of rows than in others.
#pragma once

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
  explicit Compared(std::span<const double> values)
      : values_(Strided<double>::of(values)), real_(true) {}

  bool is_ordered() const { return ordered_; }
  bool is_real() const { return real_; }
  // The row's real value, or else its code.
  double operator[](Row row) const { return real_ ? values_[row] : codes_[row]; }
  bool same(Row a, Row b) const;

  // Rows differ by their codes' squared distance or, for labels or if `exactly`, by being unequal.
  // The trios must be in random order.
  Likeness likeness(std::span<const Trio> trios, bool exactly = false) const;

 private:
  std::span<const Code> codes_;
  Strided<double> values_;
  bool real_ = false, ordered_ = false;
};

// For each row, the first row that equals it in all `columns`.
std::vector<Row> first_alike(std::span<const Compared> columns, size_t rows);

}  // namespace fsee
