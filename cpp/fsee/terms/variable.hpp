// Expands a column into basis functions for regression: linear, quadratic, step, spline or one-hot.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

// `kCurveN` is a linear spline of N pieces in a column's rank; it spans `kRank` and coarser curves.
enum class Shape : std::uint8_t {
  kLine,
  kParabola,
  kStep,  // a step function that jumps at the median
  kRank,
  kCurve2,
  kCurve4,
  kCurve8,
  kCurve16,
  kLevels,  // an indicator for each value but the commonest
};

// Whether the basis functions of shape `whole` span those of shape `part`.
bool contains(Shape whole, Shape part);

// One column's basis functions. A missing number gets the median, plus a missingness indicator.
class Variable {
 public:
  Variable() = default;
  // Keeps a view of the feature's codes, so `table` must outlive this variable.
  Variable(const Table& table, int feature, size_t most_labels);
  // Keeps a view of `codes`. `levels` has each code's number, and is empty for categories.
  Variable(Outcome codes, std::span<const double> levels, size_t most_labels);
  explicit Variable(std::span<const double> values);

  // Appends the rows `more` to a variable built from `values`, none missing, without rescaling. A
  // new rank is interpolated between those of the nearest `values`, and clamped at the extremes.
  void append(std::span<const double> values, std::span<const double> more);

  // Codes a column of two values as -1 and 1, and not 0 and 1. A product of many such columns then
  // keeps its size, and a ridge penalty does not swamp it.
  void use_signs() { signs_ = levels_ == 2; }

  // False for categories and for numbers with two values, whose only shape is `kLevels`.
  bool ordered() const { return !rank_.empty(); }
  // Whether the column is stored as real numbers, having too many values for integer codes.
  bool real() const { return codes_.empty(); }

  size_t rows() const { return real() ? rank_.size() : codes_.size(); }
  bool missing(Row row) const { return !missing_.empty() && missing_[entry_of(row)] > 0; }
  // The number of distinct values that occur in the column.
  size_t values() const { return values_; }

  // The number of categories, commonest first, that are not pooled with other rare ones.
  size_t unpooled_labels() const { return unpooled_; }
  // Whether the cap on indicators pooled a category that had enough rows for a separate indicator.
  bool has_too_many_labels() const { return too_many_labels_ && !ordered(); }

  // The canonical form of `shape`: shapes that coincide on this column resolve to the same one.
  Shape resolve(Shape shape) const;
  size_t width(Shape resolved) const;
  // Evaluates the shape's basis functions on up to 256 sorted rows, one `Strip` of `out` each.
  void expand(Shape resolved, std::span<const Row> rows, Strip* out) const;
  // Every row's value of the first basis function of `kLine`, `kRank` or `kLevels`.
  std::vector<double> first_function(Shape resolved) const;

  // Bins an ordered column into `parts` (2 or 3) quantiles, with code `parts` for missing values.
  // Categories get 2^parts codes, and the rarest share the last.
  std::vector<Code> coarse(int parts) const;
  // Whether each row is above the column's median, or has a category other than the commonest.
  std::vector<bool> halves(std::span<const Row> rows) const;
  // Whether two real columns rank the rows alike, or in reverse.
  bool same_order(const Variable& other) const;

 private:
  size_t entry_of(size_t row) const { return real() ? row : codes_[row]; }
  // Sets the ranks and standardised values. `values` is by row or, if there are `counts`, by code.
  void scale(std::span<const double> values, std::span<const Row> counts);
  void number_levels(std::span<const Row> counts, size_t most_labels);
  void load(const std::vector<float>& entries, std::span<const Row> rows, Strip& out) const;

  std::span<const Code> codes_;  // if not empty, the vectors below are by code, else by row
  std::vector<float> line_;      // the standardised values
  std::vector<float> rank_;      // the ranks, scaled from -1 to 1
  std::vector<float> missing_;   // 1 where the value is missing; empty if none is missing
  std::vector<float> level_;     // each category's rank by frequency; the commonest is 0
  size_t levels_ = 0, values_ = 0, unpooled_ = 0;
  bool too_many_labels_ = false, signs_ = false;
  float median_ = 0;  // the scaled rank above which rows are in the upper half
  std::array<float, 2> thirds_{};
};

// One variable for each table feature, empty unless prepared, followed by any derived variables.
struct Variables : std::vector<Variable> {
  explicit Variables(size_t features = 0) : vector(features + 1) {}

  // Stores a temporary variable, such as a forecast, until the next call. Returns its index.
  int set_scratch(Variable variable) {
    back() = std::move(variable);
    return static_cast<int>(size()) - 1;
  }
  // Stores a derived variable permanently. Returns its index.
  int add(Variable variable) {
    const int number = set_scratch(std::move(variable));
    emplace_back();
    return number;
  }
};

// Prepares `features` for regression. Fitting more `equations` allows fewer category indicators.
Variables variables_of(const Table& table, const Subset& features, size_t equations, int threads);

}  // namespace fsee
