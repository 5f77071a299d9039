// Rules with integer points. A class's log-odds, or a real target's prediction, is
// unit * (base + the points of the rules that hold).
#pragma once

#include "fsee/tsetlin/clauses.hpp"

namespace fsee {

struct Scorecard {
  WeightedClauses rules;
  std::vector<double> base;
  double unit = 1;
};

// score = slope * old score + shifts[class]
struct Calibration {
  double slope = 1;
  std::vector<double> shifts;
};

// Calibrates `card` by its unit and base points only. Bases are rounded; the lowest class has 0.
Scorecard calibrated(Scorecard card, const Calibration& calibration);

// Converts `card` to integer points that are each worth `unit`. Drops rules that round to 0.
Scorecard in_units(const Scorecard& card, double unit);

// The value of one point. For classes, ten points double the odds. A real target gets a power of
// ten that suits the rules' weights and `error`, the root mean squared error.
double readable_unit(const Scorecard& card, double error);

}  // namespace fsee
