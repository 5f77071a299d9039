// Rules with integer points. A class's log-odds, or a real target's prediction, is
// unit * (base + the points of the rules that hold + those of the lines).
#pragma once

#include "fsee/tsetlin/clauses.hpp"

namespace fsee {

// A column's value, clipped to a range, less the range's low end. A blank counts as the `mean`.
struct Ramp {
  int column;
  double low, high;
  double mean;  // of the clipped values
};

struct ScoredLine {
  Ramp ramp;
  Code label;
  double points;  // for each unit of the ramp
};

struct Scorecard {
  WeightedClauses rules;
  std::vector<double> base;
  double unit = 1;
  std::vector<ScoredLine> lines;
};

// score = slope * old score + shifts[class]
struct Calibration {
  double slope = 1;
  std::vector<double> shifts;
};

// Calibrates `card` by its unit and base points only. Bases are rounded; the lowest class has 0.
Scorecard calibrated(Scorecard card, const Calibration& calibration);

// Converts `card` to integer points that are each worth `unit`. Drops rules that round to 0. A
// line keeps the decimals that matter over its range.
Scorecard in_units(const Scorecard& card, double unit);

// The value of one point. For classes, ten points double the odds. A real target gets a power of
// ten that suits the rules' weights and `error`, the root mean squared error. On the log scale,
// a point is about 1%.
double readable_unit(const Scorecard& card, double error, bool is_log);

}  // namespace fsee
