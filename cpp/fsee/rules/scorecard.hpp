// Rules with whole-number points. Each class, or a real target, gets `unit` times the sum of its
// base and the points of its rules that hold: log-odds, or the prediction itself.
#pragma once

#include "fsee/math/cholesky.hpp"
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

// Changes the unit and the base, not the points. The base is rounded, and its lowest class is 0.
Scorecard calibrated(Scorecard card, const Calibration& calibration);

// Rounds the scores to whole points of another unit. Rules that round to no points are dropped.
Scorecard in_units(const Scorecard& card, double unit);

// Ten points double the odds. A real target gets the power of ten that suits its rules and its root
// mean squared error.
double readable_unit(const Scorecard& card, double error);

}  // namespace fsee
