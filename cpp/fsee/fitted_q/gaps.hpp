// Features that impute a column's missing values from the previous step's value and action.
//
// A missing value, as of a counter, still decides what follows. Its distribution depends on the
// policy, so a single missingness indicator would bias a policy's estimated gain.
#pragma once

#include "fsee/data/trajectories.hpp"

namespace fsee {

// A spline of the imputed value where `column` is missing, and 0 elsewhere, by basis function and
// then by state. Empty if no step leads from a known value to a missing one.
std::vector<std::vector<double>> gap_features(const Trajectories& steps,
                                              std::span<const double> column);

}  // namespace fsee
