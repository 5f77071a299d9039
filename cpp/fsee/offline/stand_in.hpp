// Whether lagged inputs help a regression only by making up for a nonlinearity that it lacks.
//
// In a smooth, nearly deterministic system, the past is almost a function of the present, and so
// can mend a poor fit. But then steps with like present inputs have like residuals.
#pragma once

#include "fsee/data/observations.hpp"
#include "fsee/terms/regression.hpp"

namespace fsee {

// Whether most of what `with` adds to `without` shows in the residuals of `without` at each step's
// nearest neighbour in the `present` inputs.
bool stands_in(const Observations& seen, const Subset& present, const Regression& with,
               const Regression& without);

}  // namespace fsee
