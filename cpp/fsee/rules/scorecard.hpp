// Rules with whole-number points. Each class, or a real target, gets `unit` times the sum of its
// base and the points of its rules that hold: log-odds, or the prediction itself.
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

// Calibrates `card` through its unit and base points only. The base is rounded; its lowest is 0.
Scorecard calibrated(Scorecard card, const Calibration& calibration);

// Rounds the scores to whole points of another unit. Rules that round to no points are dropped.
Scorecard in_units(const Scorecard& card, double unit);

// The value of one point. For classes, ten points double the odds. A real target gets a power of
// ten that suits the rules' weights and `error`, the root mean squared error.
double readable_unit(const Scorecard& card, double error);

}  // namespace fsee
