// A test of adding a term, with a robust (sandwich) variance in place of the model's.
#pragma once

#include "fsee/terms/regression.hpp"

namespace fsee {

// Tests adding `term`, and stays valid under heteroscedastic, heavy-tailed or clustered errors.
// With groups it is a cluster-robust score test. Without, it is a jackknife Wald test for least
// squares only, as the score statistic cannot exceed the number of clusters and so has no power on
// few rows. Call `model.settle()` first.
Significance sandwich_test(const Regression& model, const Term& term);

}  // namespace fsee
