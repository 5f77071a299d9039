// Finds the best next line or hinge of a rule model. Steps follow a smooth effect poorly.
#pragma once

#include <cmath>

#include "fsee/rules/rule_test.hpp"

namespace fsee {

// A column of numbers that may have a line.
struct LineColumn {
  int index;
  std::span<const double> values;  // by row; NaN for a blank
  std::vector<double> knots;       // ascending: the ends of a line, and where a hinge may bend
};

struct ScoredTerm {
  double score = -INFINITY;
  RuleTerm term;
};

class LineSearch {
 public:
  // `rows` are those that the model is fitted to. `columns` must outlive this.
  LineSearch(std::span<const LineColumn> columns, std::span<const Row> rows);

  size_t columns() const { return columns_.size(); }
  // The best by net gain, among whole lines and, if wanted, hinges.
  ScoredTerm best(const RuleTest& test, bool hinges) const;

 private:
  // A ramp between two of a column's knots.
  struct Shape {
    double score;
    size_t column, from, to;
  };
  // A column's fitted rows: each one's stretch between two knots, and its place there from 0 to 1.
  // Blanks are in a last stretch of their own.
  struct Stretches {
    std::vector<std::uint8_t> of_row;
    std::vector<float> places;
  };

  std::vector<Shape> rough_scores(size_t column, const RuleTest& test) const;
  RuleTerm term_of(const Shape& shape) const;

  std::span<const LineColumn> columns_;
  std::vector<Stretches> stretches_;
};

}  // namespace fsee
