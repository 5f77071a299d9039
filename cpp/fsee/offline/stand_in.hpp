// Whether lagged inputs help a regression only by making up for a nonlinearity that it lacks.
//
// In a smooth, nearly deterministic system, the past is almost a function of the present, and so
// can mend a poor fit. But then steps with like present inputs have like residuals.
#pragma once

#include "fsee/data/observations.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {

// Whether model `with` improves on `without` mostly by fixing misfit in the `present` inputs: if
// so, the improvement also shows in the residuals of `without` at each step's nearest neighbour.
bool stands_in(const Observations& seen, const Subset& present, const Regression& with,
               const Regression& without);

}  // namespace fsee
