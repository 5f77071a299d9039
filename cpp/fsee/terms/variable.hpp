// A column as a regression reads it: a few basis functions for each shape that its effect may take.
#pragma once

#include "fsee/data/table.hpp"

namespace fsee {

// Curves are piecewise linear in the rank. Each contains the rank and the curves before it.
enum class Shape : std::uint8_t {
  kLine,
  kParabola,
  kStep,  // at the median
  kRank,
  kCurve2,
  kCurve4,
  kCurve8,
  kCurve16,
  kLevels,  // an indicator for each value but the commonest
};

// Whether `whole` can take every form that `part` can.
bool contains(Shape whole, Shape part);

// A missing number is the median, with an indicator that every shape has as well.
class Variable {
 public:
  Variable() = default;
  // Keeps a view of the table's codes.
  Variable(const Table& table, int feature, size_t most_labels);
  // Keeps a view of `codes`. `levels` is as `Table::levels`, and empty for labels.
  Variable(Outcome codes, std::span<const double> levels, size_t most_labels);
  explicit Variable(std::span<const double> values);

  // Adds rows to a variable that was made from `values`, none missing, and keeps its scales. A rank
  // is interpolated between those of the nearest values, and stays flat past the extremes.
  void append(std::span<const double> values, std::span<const double> more);

  // Labels, and numbers with two values, are not: their only shape is `kLevels`.
  bool ordered() const { return !rank_.empty(); }
  // Whether it has too many values to give each a code.
  bool real() const { return codes_.empty(); }

  size_t rows() const { return real() ? rank_.size() : codes_.size(); }
  // Whether an ordered column has no number in a row.
  bool missing(Row row) const {
    return !missing_.empty() && missing_[real() ? row : codes_[row]] > 0;
  }
  // The number of different values.
  size_t values() const { return values_; }

  // The number of the commonest labels that have a level to themselves.
  size_t own_labels() const { return own_labels_; }
  // Whether labels were pooled that had rows enough for a level.
  bool has_too_many_labels() const { return too_many_labels_ && !ordered(); }

  // The shape that stands for `shape` here. Shapes that would be the same are one.
  Shape resolve(Shape shape) const;
  size_t width(Shape resolved) const;
  // Writes `width` strips for up to 256 rows.
  void expand(Shape resolved, std::span<const Row> rows, Strip* out) const;
  // The first function of a line, a rank or levels, for every row.
  std::vector<double> first_function(Shape resolved) const;

  // For each row, which half or third of an ordered column it is in, or that it is missing. Labels
  // get 2^parts codes, of which the rarest share the last.
  std::vector<Code> coarse(int parts) const;
  // Whether each row is in the upper half, or has a label other than the commonest.
  std::vector<bool> halves(std::span<const Row> rows) const;
  // Whether two real columns rank the rows alike, or in reverse.
  bool same_order(const Variable& other) const;

 private:
  // Entries are rows, or codes with their counts.
  void scale(std::span<const double> values, std::span<const Row> counts);
  void number_levels(std::span<const Row> counts, size_t most_labels);
  void load(const std::vector<float>& entries, std::span<const Row> rows, Strip& out) const;

  std::span<const Code> codes_;  // if there are any, the vectors below are by code, else by row
  std::vector<float> line_;      // standardised
  std::vector<float> rank_;      // from -1 to 1
  std::vector<float> missing_;   // empty if none is
  std::vector<float> level_;     // the commonest is 0
  size_t levels_ = 0, values_ = 0, own_labels_ = 0;
  bool too_many_labels_ = false;
  float median_ = 0;  // ranks above it are the upper half
  std::array<float, 2> thirds_{};
};

// By feature, with a spare one at the end. Those that were not asked for are empty.
using Variables = std::vector<Variable>;

// `equations` is the number that will be fitted.
Variables variables_of(const Table& table, const Subset& features, size_t equations, int threads);

}  // namespace fsee
