// Features for what a missing value probably was, going by the step before it.
//
// A gap in a column, such as a counter, hides a value that still decides what follows. What it
// hides depends on the policy, so one coefficient for all gaps would bias a policy's estimated
// gain.
#pragma once

#include "fsee/data/trajectories.hpp"

namespace fsee {

// A spline of the guessed value where `column` is missing, and 0 elsewhere, by function and then by
// point. Empty if no step leads from a value to a gap.
std::vector<std::vector<double>> gap_features(const Trajectories& steps,
                                              std::span<const double> column);

}  // namespace fsee
